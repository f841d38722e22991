/** A file that a site's tool puts into the page. */
export interface Include {
  path: string;
  /** Folders to try it in, under each ancestor of the page. */
  folders: string[];
  /** Narrows the file to some ranges of its lines. */
  select?: (lines: string[]) => Range[];
  /** Lines that the tool puts around them. */
  before?: string[];
  after?: string[];
  /** Whether the file is more of the page, with blocks of its own, and not a manifest. */
  isMarkup?: boolean;
}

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

/** The lines between two that hold these marks. A mark that is not given, or not found, stands for that end of the file. */
export function rangeBetween(start: string | undefined, end: string | undefined, lines: string[]): Range {
  const first = start ? lines.findIndex((line) => line.includes(start)) + 1 : 0;
  const last = end ? lines.findIndex((line, row) => row >= first && line.includes(end)) : -1;
  return [first, last < 0 ? lines.length : last];
}

export const isInRanges = (row: number, ranges: Range[]): boolean =>
  ranges.some(([start, end]) => row >= start && row < end);

/** What a docs tool adds to Markdown. All dialects are read at once, so no page needs to say which it is in. */
export interface Dialect {
  /** Rewrites a line so that plain Markdown finds the fences and comments in it. A line must keep its length. */
  mask?(line: string): string;
  /** The same, for syntax that spans lines. It comes first, and may shorten a line that holds no example. */
  maskPage?(lines: string[]): string[];
  /** A line of a fence, less the tool's own marks, which the site does not show. */
  shown?(line: string): string;
  /** For one page, a reader of the file that a line of prose or of a fence stands for. */
  includes?(page: string[]): (line: string) => Include | undefined;
  /** The file that a fence stands for, going by the words after its language. */
  fenceInclude?(meta: string): Include | undefined;
}
