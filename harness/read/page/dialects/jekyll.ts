import type { Dialect } from './dialect.js';

const HIGHLIGHT = /^(\s{0,80})\{%-? ?(?:highlight +(\w{1,20})[^%]{0,80}|endhighlight ?)-?%\}\s*$/;
const INCLUDE = /^\s*\{%-? *include(_relative)? +([\w./-]+) *-?%\}\s*$/;

export const jekyll: Dialect = {
  mask: (line) => line.replace(HIGHLIGHT, '$1```$2'),

  // Jinja has the same tags.
  shown: (line) => line.replace(/\{%-? ?(?:end)?raw ?-?%\}/g, ''),

  includes: () => (line) => {
    const [, isRelative, path] = INCLUDE.exec(line) ?? [];
    return path ? { path, folders: [isRelative ? '.' : '_includes'] } : undefined;
  },
};
