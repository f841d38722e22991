import type { Fault } from '../../../model/result/fault.js';
import { placeAt, type Snippet, textOf } from '../../../model/source/snippet.js';
import { parseYaml } from './parse.js';

/** Spaces that look ordinary, but that neither YAML nor a shell takes for one. */
export const ODD_SPACE = /[\u00A0\u2000-\u200B\u202F\u205F\u2060\u3000\uFEFF]/g;
const NO_WIDTH = /[\u200B\u2060\uFEFF]/g;

export const withPlainSpaces = (text: string): string => text.replace(ODD_SPACE, ' ');

/** The text that a reader takes it for. */
const asSeen = (text: string): string => withPlainSpaces(text.replace(NO_WIDTH, ''));

export function oddSpaceFault(snippet: Snippet, row: number, column: number): Fault {
  const space = snippet.lines[row]?.charAt(column) ?? '';
  const code = `U+${space.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  const what = asSeen(space)
    ? `a non-breaking or wide space (${code}) stands for an ordinary one`
    : `a zero-width space (${code}) hides here`;
  return {
    rule: 'non-breaking-space',
    message: `${what}, and breaks a reader's paste`,
    place: placeAt(snippet, row, column),
  };
}

/** In an indent, beside a key's colon or a dash, at the end of a value, or of no width. */
const STRUCTURAL = new RegExp(
  `${ODD_SPACE.source}(?:(?<=(?:^|[:-]) {0,200}.)|(?= {0,200}(?:[#:]|$)))|${NO_WIDTH.source}`,
);

/** A fault for an odd space that changes what the YAML means. One inside a comment or a text is harmless. */
export function findBreakingSpace(snippet: Snippet): Fault | undefined {
  const text = textOf(snippet);
  if (text.search(ODD_SPACE) < 0) return undefined;
  const meaning = (yaml: string): string | undefined => {
    try {
      const values = parseYaml(yaml).map(({ value }) => value);
      return JSON.stringify(values, (_, value) => (isText(value) ? asSeen(value) : value));
    } catch {
      return undefined;
    }
  };
  const intended = meaning(asSeen(text));
  if (intended === undefined || intended === meaning(text)) return undefined;
  const first = (pattern: RegExp): Fault | undefined => {
    const columns = snippet.lines.map((line) => line.replace(/#.*/, '#').search(pattern));
    const row = columns.findIndex((column) => column >= 0);
    return row < 0 ? undefined : oddSpaceFault(snippet, row, columns[row] ?? 0);
  };
  return first(STRUCTURAL) ?? first(ODD_SPACE);
}

/** Words with spaces between them, and not a name or a quantity. */
const isText = (value: unknown): value is string => typeof value === 'string' && /\s/.test(asSeen(value));
