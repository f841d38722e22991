// The parts of a file that an include can name.

/** From 0, and without `end`. */
export type Range = [start: number, end: number];

/** "4:9", counted from 1 and with both ends. Either may be left out, or be negative and count from the end. */
export function rangeOf(written: string, lines: string[]): Range {
  const [first = 0, last = 0] = written
    .split(':')
    .map(Number)
    .map((number) => (number < 0 ? lines.length + 1 + number : number));
  return [Math.max(first - 1, 0), last || lines.length];
}

type Mark = string | RegExp;

/** The first row, from `start` on, that holds the mark, or -1. */
export const rowOf = (mark: Mark, lines: string[], start = 0): number =>
  lines.findIndex((line, row) => row >= start && (typeof mark === 'string' ? line.includes(mark) : mark.test(line)));

/** The lines between two marks. There are none if the first is not found, and they run to the end if the second is not. */
export function sectionBetween(start: Mark | undefined, end: Mark | undefined, lines: string[]): Range[] {
  const first = start ? rowOf(start, lines) + 1 : 0;
  if (start && first === 0) return [];
  const last = end ? rowOf(end, lines, first) : -1;
  return [[first, last < 0 ? lines.length : last]];
}

export const isInRanges = (row: number, ranges: Range[]): boolean =>
  ranges.some(([start, end]) => row >= start && row < end);
