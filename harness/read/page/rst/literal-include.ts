import type { Include } from '../dialects/dialect.js';

const RANGE_OPTIONS = ['lines', 'start-after', 'start-at', 'end-before', 'end-at'];

import type { Range } from '../dialects/dialect.js';

/** Sphinx's `literalinclude` and `include`. A path with a leading slash is from the site's source folder. */
export function literalInclude(path: string, options: Map<string, string>): Include {
  const isPart = RANGE_OPTIONS.some((name) => options.has(name));
  const [before, after] = ['prepend', 'append'].map((name) => options.get(name)?.split('\n'));
  return { path, folders: ['.'], before, after, select: isPart ? (lines) => rangesOf(lines, options) : undefined };
}

/** Sphinx applies the markers first, and counts `lines` within them. */
function rangesOf(lines: string[], options: Map<string, string>): Range[] {
  const find = (name: string, from: number, offset: number): number | undefined => {
    const marker = options.get(name);
    const row = marker ? lines.findIndex((line, index) => index >= from && line.includes(marker)) : -1;
    return row < 0 ? undefined : row + offset;
  };
  const start = find('start-after', 0, 1) ?? find('start-at', 0, 0) ?? 0;
  const end = find('end-before', start, 0) ?? find('end-at', start, 1) ?? lines.length;
  return (options.get('lines') ?? '').split(',').map((range) => {
    const numbers = range.split('-').map(Number);
    return [start + (numbers[0] || 1) - 1, Math.min(end, start + (numbers.at(-1) || lines.length))];
  });
}
