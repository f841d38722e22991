import type { Dialect } from './dialect.js';

export const github: Dialect = {
  // A line that opens with a tag would swallow the fence below it, as in <details> with no blank line.
  mask: (line) => line.replace(/^([\s>]*(?:[-*+] +)?)<(?=\/?[A-Za-z])/, '$1_'),
};
