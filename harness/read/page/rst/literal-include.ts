import type { Include } from '../dialects/dialect.js';
import { type Range, rowOf } from '../ranges.js';

const RANGE_OPTIONS = ['lines', 'start-after', 'start-at', 'end-before', 'end-at', 'start-line', 'end-line'];

/** Sphinx's `literalinclude` and `include`. A path with a leading slash is from the site's source folder. */
export function literalInclude(path: string, options: Map<string, string>): Include {
  const isPart = RANGE_OPTIONS.some((name) => options.has(name));
  const [before, after] = ['prepend', 'append'].map((name) => options.get(name)?.split('\n'));
  return { path, folders: ['.'], before, after, select: isPart ? (lines) => rangesOf(lines, options) : undefined };
}

/** Sphinx applies the markers first, and counts `lines` within them. It shows nothing if a marker is not found. */
function rangesOf(lines: string[], options: Map<string, string>): Range[] {
  const find = (name: string, from: number, offset: number): number | undefined => {
    const marker = options.get(name);
    if (!marker) return undefined;
    const row = rowOf(marker, lines, from);
    return row < 0 ? -1 : row + offset;
  };
  // These count from 0, or back from the last line that ends in a newline.
  const numbered = (name: string, otherwise: number): number => {
    const row = Number(options.get(name) ?? otherwise);
    return row < 0 ? lines.length - 1 + row : row;
  };
  const start = find('start-after', 0, 1) ?? find('start-at', 0, 0) ?? numbered('start-line', 0);
  const end = find('end-before', start + 1, 0) ?? find('end-at', start, 1) ?? numbered('end-line', lines.length);
  if (start < 0 || end < 0) return [];
  return (options.get('lines') ?? '').split(',').map((range) => {
    const numbers = range.split('-').map(Number);
    return [start + (numbers[0] || 1) - 1, Math.min(end, start + (numbers.at(-1) || lines.length))];
  });
}
