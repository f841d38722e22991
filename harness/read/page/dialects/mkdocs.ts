import type { Dialect, Include } from './dialect.js';

/** The forms of pymdownx.snippets, markdown-include, and the macros and include-markdown plugins. */
const INCLUDE = /^\s*(?:-+8<-+\s+["'](.+)["']|\{!\s*(\S+?)\s*!\}|\{%-?\s*include\s+["']([^"']+)["'].*%\})\s*$/;

/** MkDocs. Its tabs and admonitions only indent their fences, and fences are found at any depth. */
export const mkdocs: Dialect = {
  includes: () => (line) => {
    const match = INCLUDE.exec(line);
    const reference = match?.slice(1).find(Boolean);
    if (!reference) return undefined;
    const [path = '', ...range] = reference.includes('://') ? [reference] : reference.split(':');
    return { path, folders: ['.', 'docs', 'snippets', 'includes'], select: selector(range) };
  },
};

/** "file:4:9" is a range of lines, and "file:name" a marked section. */
function selector([first, last]: string[]): Include['select'] {
  if (first === undefined) return undefined;
  if (/^\d*$/.test(first)) return (lines) => [[Math.max(Number(first) - 1, 0), Number(last) || lines.length]];
  return (lines) => {
    const find = (edge: string): number => lines.findIndex((line) => line.includes(`[${edge}:${first}]`));
    return [[find('start') + 1, Math.max(find('end'), 0)]];
  };
}
