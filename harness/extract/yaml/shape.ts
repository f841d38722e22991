// What text looks like, before it is parsed.
import type { Snippet } from '../../source/snippet.js';
import { withPlainSpaces } from './spaces.js';

const keyPattern = (key: string): RegExp =>
  new RegExp(String.raw`^(?:[^\S\n]|\u200B)*["']?${key}["']?:|[{,] ?"${key}":`, 'm');
const OBJECT_KEYS = ['apiVersion', 'kind'].map(keyPattern);

export const hasObject = (text: string): boolean => OBJECT_KEYS.every((key) => key.test(text));

/** The first line that holds data. */
export const openingOf = ({ lines }: Snippet): string =>
  withPlainSpaces(lines.find((line) => !/^\s*(#|---|$)/.test(line)) ?? '');

export const opensAsYaml = (snippet: Snippet): boolean =>
  /^\s*(?:- |[{[]|\.\.\.|…|["'<]?[\p{L}\p{N}_./<>-]+["']?\s?:(?:\s|$))/u.test(openingOf(snippet)) &&
  // "[root@host]# kubectl …" is a prompt.
  !/^\s*\[[^\]]*\] ?[$#] /.test(openingOf(snippet));
