import type { Range } from '../ranges.js';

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
  isPage?: boolean;
  /** Whether the site builds without the file. */
  isOptional?: boolean;
}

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
