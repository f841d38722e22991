import { rangeOf } from '../ranges.js';
import type { Dialect } from './dialect.js';

const RAW_IMPORT = /^import (\w+) from ['"]!{0,2}raw-loader!(?:@site\/)?([^'"]+)/;

const MAGIC_COMMENT = /^\s{0,200}(?:\/\/|\{?\/\*|<!--) ?highlight-(?:next-line|start|end) ?(?:\*\/\}?|-->)?\s*$/;

/** MDX and Docusaurus. Their tags need no more than GitHub's do. */
export const docusaurus: Dialect = {
  mask: (line) => line.replace(/^(\s*)\{\/\*.?/, '$1<!--').replace(/\*\/\}(?=\s*$)/, '-->'),

  shown: (line) => (MAGIC_COMMENT.test(line) ? '' : line),

  includes(page) {
    const imports = new Map(page.map((line) => RAW_IMPORT.exec(line) ?? []).map(([, name, path]) => [name, path]));
    return (line) => {
      const path = imports.get(/(?:^|>)\s*\{(\w+)\}\s*(?:<|$)/.exec(line)?.[1] ?? '');
      return path ? { path, folders: ['.'] } : undefined;
    };
  },

  fenceInclude(meta) {
    const [, path, first, dash, last = ''] =
      /\bfile=["']?(?:<rootDir>\/)?([^\s"'#]+)(?:#L(\d+)(-)?(?:L(\d+))?)?/.exec(meta) ?? [];
    if (!path) return undefined;
    return {
      path,
      folders: ['.'],
      select: first ? (lines) => [rangeOf(`${first}:${dash ? last : first}`, lines)] : undefined,
    };
  },
};
