import type { Dialect, Range } from './dialect.js';

/** What follows the path in braces only highlights lines. */
const SNIPPET = /^\s*<<< +(?:@\/)?([\w./-]+)(?:#([\w-]+))?(?: ?[{[].*)?$/;

/** It styles its line. With `--` the line is shown as removed. */
const MARK = / ?(?:\/\/|#) \[!code ([\w:+-]+)\]\s*$/;

export const vitepress: Dialect = {
  shown: (line) => (MARK.exec(line)?.[1] === '--' ? '' : line.replace(MARK, '')),
  includes: () => (line) => {
    const [, path, region] = SNIPPET.exec(line) ?? [];
    return path
      ? { path, folders: ['.'], select: region ? (lines) => [regionOf(region, lines)] : undefined }
      : undefined;
  },
};

function regionOf(name: string, lines: string[]): Range {
  const start = lines.findIndex((line) => line.trimEnd().endsWith(`#region ${name}`)) + 1;
  return [
    start,
    Math.max(
      lines.findIndex((line, row) => row >= start && line.includes('#endregion')),
      0,
    ),
  ];
}
