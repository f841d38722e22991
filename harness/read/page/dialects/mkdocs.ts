import { rangeOf, sectionBetween } from '../ranges.js';
import type { Dialect, Include } from './dialect.js';

/** The forms of pymdownx.snippets, markdown-include, and the macros and include-markdown plugins. */
const INCLUDE = /^\s*(?:-+8<-+\s+["'](.+)["']|\{!\s*(\S+?)\s*!\}|\{%-?\s*include\s+["']([^"']+)["'].*%\})\s*$/;

const BLOCK_MARK = /^\s*-+8<-+\s*$/;
const FOLDERS = ['.', 'docs', 'snippets', 'includes'];

/** The paths that stand between two marks. */
function pathsInBlocks(page: string[]): Set<string> {
  let isOpen = false;
  const paths = page.filter((line) => {
    if (BLOCK_MARK.test(line)) isOpen = !isOpen;
    return isOpen && /^\s*[\w./-]+\.(?:ya?ml|json)(?::[\w:,-]+)?\s*$/.test(line);
  });
  return new Set(paths.map((line) => line.trim()));
}

function includeOn(line: string, paths: Set<string>): Include | undefined {
  const reference = INCLUDE.exec(line)?.slice(1).find(Boolean) ?? (paths.has(line.trim()) ? line.trim() : undefined);
  if (!reference) return undefined;
  // A marker may spell out the line breaks around it.
  const [start, end] = ['start', 'end'].map((edge) =>
    new RegExp(`\\s${edge}=(["'])(.+?)\\1`).exec(line)?.[2]?.replaceAll('\\n', ''),
  );
  if (start ?? end) return { path: reference, folders: FOLDERS, select: (lines) => sectionBetween(start, end, lines) };
  const [path = '', ...range] = reference.includes('://') ? [reference] : reference.split(':');
  return { path, folders: FOLDERS, select: selector(range.join(':')) };
}

/** MkDocs. Its tabs and admonitions only indent their fences, and fences are found at any depth. */
export const mkdocs: Dialect = {
  shown: (line) => (BLOCK_MARK.test(line) ? '' : line),
  includes(page) {
    const paths = pathsInBlocks(page);
    return (line) => includeOn(line, paths);
  },
};

/** "4:9,12:14" is ranges of lines, and a name is a marked section. */
function selector(part: string): Include['select'] {
  if (part === '') return undefined;
  if (/^[\d:,-]+$/.test(part)) return (lines) => part.split(',').map((range) => rangeOf(range, lines));
  const mark = (edge: string): RegExp => new RegExp(`\\[ *${edge} *: *${part.replace(/\W/g, '\\$&')} *\\]`);
  return (lines) => sectionBetween(mark('start'), mark('end'), lines);
}
