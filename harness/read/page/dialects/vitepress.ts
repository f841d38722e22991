import { type Range, sectionBetween } from '../ranges.js';
import type { Dialect } from './dialect.js';

/** What follows the path in braces only highlights lines. */
const SNIPPET = /^\s*<<< +(?:@\/)?([\w./-]+)(?:#([\w-]+))?(?: ?[{[].*)?$/;

/** It styles its line. With `--` the line is shown as removed. */
const MARK = / ?(?:\/\/|#) \[!code ([\w:+-]+)\]\s*$/;

export const vitepress: Dialect = {
  shown: (line) => (MARK.exec(line)?.[1] === '--' ? '' : line.replace(MARK, '')),
  includes: () => (line) => {
    const [, path, region] = SNIPPET.exec(line) ?? [];
    return path ? { path, folders: ['.'], select: region ? (lines) => regionOf(region, lines) : undefined } : undefined;
  },
};

/** The site shows the whole file if it has no such region. */
function regionOf(name: string, lines: string[]): Range[] {
  const region = sectionBetween(
    new RegExp(`# ?region ${name}\\s*$`),
    new RegExp(`# ?endregion(?: ${name})?\\s*$`),
    lines,
  );
  return region.length > 0 ? region : [[0, lines.length]];
}
