import { LIMITS } from '../../../model/source/limits.js';

export const TOO_MANY_ENTRIES = `more than ${LIMITS.yamlEntries} lines, commas and brackets`;

/** About how many values `text` could hold as YAML. Parsing costs by the value, and this is known without parsing. */
export function entriesIn(text: string): number {
  const starts = /[\n,[\]{}]|[-?] (?=[-?] )/g;
  let count = 0;
  while (starts.test(text)) count++;
  return count;
}
