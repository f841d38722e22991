// Mistakes of typing, for which a shell does not read a command as it is shown.

import type { Fault } from '../../../model/result/fault.js';
import type { Snippet } from '../../../model/source/snippet.js';
import { placeAt, positionOf, sliceLines, textOf } from '../../../model/source/snippet.js';
import { isDotsLine } from '../yaml/marks.js';
import { ODD_SPACE, oddSpaceFault } from '../yaml/spaces.js';
import { bare } from './parse.js';

/** The rows of a command in its block. */
export interface Rows {
  start: number;
  /** The row after its continued lines. */
  headEnd: number;
  /** The row after its heredocs. */
  end: number;
  /** The word that closes its last heredoc. */
  delimiter?: string;
  hasPrompt: boolean;
}

type Mistake = [row: number, column: number, message: string];

export function mistakeIn(block: Snippet, rows: Rows): Fault | undefined {
  const head = sliceLines(block, rows.start, rows.headEnd);
  const [row, column, message] =
    trailingSpace(block, rows) ?? openHeredoc(block, rows) ?? inHead(head, rows) ?? lostBackslash(block, rows) ?? [];
  return message ? { rule: 'shell-syntax', message, place: placeAt(block, row ?? 0, column) } : undefined;
}

function trailingSpace({ lines }: Snippet, { start, headEnd, end }: Rows): Mistake | undefined {
  const isBreaking = (line: string, row: number): boolean =>
    row < headEnd - 1 ? /\\ +$/.test(line) : row >= headEnd && row === end - 1 && /^\s*\w+ +$/.test(line);
  const index = lines.slice(start, end).findIndex((line, offset) => isBreaking(line, start + offset));
  const message = 'a space ends this line, so the shell does not read the command as it is shown';
  return index < 0 ? undefined : [start + index, lines[start + index]?.trimEnd().length ?? 0, message];
}

/** After a prompt, the lines are a transcript, and may be aligned under the command. */
function openHeredoc({ lines }: Snippet, { start, headEnd, end, delimiter, hasPrompt }: Rows): Mistake | undefined {
  if (delimiter === undefined || hasPrompt) return undefined;
  // The heredoc may open on a continued line.
  const row =
    start +
    Math.max(
      lines.slice(start, headEnd).findLastIndex((line) => line.includes('<<')),
      0,
    );
  const [first = '', opener = '', last = ''] = [lines[start], lines[row], lines[end - 1]];
  if (last.trim() !== delimiter) {
    const message = `no line \`${delimiter}\` closes this heredoc, so the shell keeps waiting`;
    return isDotsLine(last) ? undefined : [row, Math.max(opener.lastIndexOf('<<'), 0), message];
  }
  const isIndented = last.search(/\S/) > first.search(/\S/) && !(opener.includes('<<-') && /^\t+\S/.test(last));
  return isIndented
    ? [end - 1, 0, `\`${delimiter}\` is indented, so it closes nothing and the shell keeps waiting`]
    : undefined;
}

function inHead(head: Snippet, { start }: Rows): Mistake | undefined {
  const text = bare(textOf(head));
  const found = (pattern: RegExp, message: string): Mistake | undefined => {
    const offset = text.search(pattern);
    const [row, column] = positionOf(head, offset);
    return offset < 0 ? undefined : [start + row, column, message];
  };
  // An apostrophe is prose, and dots stand for the rest of the command.
  const isProse = /[a-z]'[a-z]{1,2} |\.{3}|…/.test(text);
  return (
    found(/(?<=\s)-?[–—−]-?(?=[a-z])/, 'a dash stands for the hyphen of a flag') ??
    found(/(?<=\s)-{3}(?=[a-z]{2})/, 'a flag has two hyphens, and this has three') ??
    found(/(?<=^\W*kubectl +)kubectl /, '`kubectl` stands twice') ??
    (isProse ? undefined : found(/['"]/, 'this quote is never closed, so the shell keeps waiting'))
  );
}

function lostBackslash({ lines }: Snippet, { headEnd, end }: Rows): Mistake | undefined {
  const [last = '', next = ''] = [lines[headEnd - 1], lines[headEnd]];
  const isFlag = /^\s*--[a-z][\w-]+(?:=|\s*\\?$| \S)|^\s+-[a-zA-Z] \S/.test(next);
  if (end > headEnd || !isFlag || /[`^]$|\.{3}\s*$|\s(?:--help|-h)\b/.test(last)) return undefined;
  return [
    headEnd - 1,
    last.length,
    'no backslash continues this line, so the shell runs the flag below it as a command',
  ];
}

export function oddSpaceIn(head: Snippet): Fault | undefined {
  const offset = bare(textOf(head)).search(ODD_SPACE);
  return offset < 0 ? undefined : oddSpaceFault(head, ...positionOf(head, offset));
}
