import { type Range, rangeOf, sectionBetween } from '../ranges.js';
import type { Dialect } from './dialect.js';

const INCLUDE = /^\s*\{\{ ?#include +([^\s:}]+)(?::([\w:-]*))? ?\}\}\s*$/;

export const mdbook: Dialect = {
  includes: () => (line) => {
    const [, path, part] = INCLUDE.exec(line) ?? [];
    return path ? { path, folders: ['.'], select: part ? (lines) => partOf(part, lines) : undefined } : undefined;
  },
};

/** One line, a range of lines, or the name of an anchor. */
function partOf(part: string, lines: string[]): Range[] {
  if (/^[\d:]+$/.test(part)) return [rangeOf(part.includes(':') ? part : `${part}:${part}`, lines)];
  const mark = (edge: string): RegExp => new RegExp(`${edge}: *${part}(?![\\w-])`);
  return sectionBetween(mark('ANCHOR'), mark('ANCHOR_END'), lines);
}
