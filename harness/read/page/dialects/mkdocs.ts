import type { Dialect, Include } from './dialect.js';
import { rangeOf } from './dialect.js';

/** The forms of pymdownx.snippets, markdown-include, and the macros and include-markdown plugins. */
const INCLUDE = /^\s*(?:-+8<-+\s+["'](.+)["']|\{!\s*(\S+?)\s*!\}|\{%-?\s*include\s+["']([^"']+)["'].*%\})\s*$/;

/** MkDocs. Its tabs and admonitions only indent their fences, and fences are found at any depth. */
export const mkdocs: Dialect = {
  includes: () => (line) => {
    const match = INCLUDE.exec(line);
    const reference = match?.slice(1).find(Boolean);
    if (!reference) return undefined;
    const [path = '', ...range] = reference.includes('://') ? [reference] : reference.split(':');
    return { path, folders: ['.', 'docs', 'snippets', 'includes'], select: selector(range.join(':')) };
  },
};

/** "4:9,12:14" is ranges of lines, and a name is a marked section. */
function selector(part: string): Include['select'] {
  if (part === '') return undefined;
  if (/^[\d:,]+$/.test(part)) return (lines) => part.split(',').map((range) => rangeOf(range, lines));
  return (lines) => {
    const find = (edge: string): number => lines.findIndex((line) => line.includes(`[${edge}:${part}]`));
    return [[find('start') + 1, Math.max(find('end'), 0)]];
  };
}
