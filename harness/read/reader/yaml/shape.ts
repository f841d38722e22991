// What text looks like, before it is parsed.
import { type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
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

/** After a gap, a comment that says where a piece goes. */
const CAPTION = /^\s*# ?(?:or|alternatively|examples?|in|on|option \w+)\b/i;
/** A comment that offers the lines below it in place of those above, so that even two objects need no `---`. */
const ALTERNATIVE = /^# ?(?:or|after|new|correct|good|option \w+)(?: ?[(:,]|\s*$)/i;

/** The parts of a block that opens with a comment, where each later caption starts another. */
export function captionedPieces(snippet: Snippet): Snippet[] {
  const { lines } = snippet;
  if (!/^\s*#/.test(lines[0] ?? '')) return [snippet];
  const isPiece = !OBJECT_KEYS.some((key) => key.test(textOf(snippet)));
  const isCaption = (line: string, row: number): boolean =>
    ALTERNATIVE.test(line) || (isPiece && !lines[row - 1]?.trim() && CAPTION.test(line));
  const starts = lines.flatMap((line, row) => (row === 0 || isCaption(line, row) ? [row] : []));
  return starts.map((start, index) => sliceLines(snippet, start, starts[index + 1]));
}

/** kubectl takes JSON objects that follow one another with nothing between them. Any other text is one part. */
export function jsonStreamIn(snippet: Snippet): Snippet[] {
  const { lines } = snippet;
  if (!lines[0]?.startsWith('{')) return [snippet];
  const isStart = (line: string, row: number): boolean => line.startsWith('{') && /\}\s*$/.test(lines[row - 1] ?? '}');
  const starts = lines.flatMap((line, row) => (isStart(line, row) ? [row] : []));
  return starts.map((start, index) => sliceLines(snippet, start, starts[index + 1]));
}
