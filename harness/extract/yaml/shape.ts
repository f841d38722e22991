// What text looks like, before it is parsed.
import { type Snippet, sliceLines, textOf } from '../../source/snippet.js';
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

/** A comment that says where the lines below it go, or offers them in place of those above. */
const CAPTION = /^\s*# ?(?:or|alternatively|examples?|in|on|option \w+)\b/i;

/** The pieces of a block that has no kind and opens with a comment, where each later caption starts another. */
export function captionedPieces(snippet: Snippet): Snippet[] {
  const { lines } = snippet;
  if (!/^\s*#/.test(lines[0] ?? '') || OBJECT_KEYS.some((key) => key.test(textOf(snippet)))) return [snippet];
  const starts = [...lines.keys()].filter(
    (row) => row === 0 || (!lines[row - 1]?.trim() && CAPTION.test(lines[row] ?? '')),
  );
  return starts.map((start, index) => sliceLines(snippet, start, starts[index + 1]));
}
