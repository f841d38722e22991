import type { Dialect, Include } from './dialect.js';
import { docusaurus } from './docusaurus.js';
import { github } from './github.js';
import { hugo } from './hugo.js';
import { jekyll } from './jekyll.js';
import { mdbook } from './mdbook.js';
import { mkdocs } from './mkdocs.js';
import { myst } from './myst.js';
import { vitepress } from './vitepress.js';

export const DIALECTS: Dialect[] = [github, docusaurus, mkdocs, hugo, myst, jekyll, mdbook, vitepress];

export const asShown = (line: string): string => DIALECTS.reduce((text, each) => each.shown?.(text) ?? text, line);

/** Reads one page's includes, in any dialect. */
export interface Includes {
  on(line: string): Include | undefined;
  /** Going by the words after a fence's language. */
  of(meta: string): Include | undefined;
}

const LONGEST_INCLUDE = 500;

export function includesOf(page: string[]): Includes {
  const readers = DIALECTS.flatMap((dialect) => dialect.includes?.(page) ?? []);
  return {
    on: (line) => (line.length > LONGEST_INCLUDE ? undefined : readers.map((read) => read(line)).find(Boolean)),
    of: (meta) => DIALECTS.map((dialect) => dialect.fenceInclude?.(meta)).find(Boolean),
  };
}
