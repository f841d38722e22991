import { type ParsedScript, parse } from 'unbash';
import { type Snippet, textOf } from '../../../model/source/snippet.js';
import { withPlainSpaces } from '../yaml/spaces.js';

/** Each matches a blank that a shell would read as redirects, or as several words. */
const BLANKS = [
  /\{\{[<%].{0,200}?[>%]\}\}/,
  /\{\{ ?[\w.$][\w. -]{0,80}\}\}/,
  /(?<=[ /=])[{[][a-z][\w-]{0,30}(?: [\w-]{1,30}){1,4}[}\]](?=[\s/]|$)/,
  /(?<!<)<[\p{L}\p{N}_.][\p{L}\p{N}_ ./:|@-]{0,80}(?<! )>/u,
];
const BLANK = new RegExp(BLANKS.map(({ source }) => source).join('|'), 'gu');

/** In the tree, each blank is one word of its own length, so offsets hold. `unmask` spells it as `<name>`. */
export function parseShell(source: Snippet): ParsedScript {
  const masked = (blank: string): string => `‹${blank.slice(1, -1).replace(/[^\w.\u00A1-\uFFFF-]/g, '-')}›`;
  return parse(withPlainSpaces(textOf(source)).replace(BLANK, masked));
}

export const unmask = (word: string): string =>
  word.replace(/‹([^›]*)›/g, (_, name: string) => `<${name.replace(/^-+|-+$|(?<=-)-+/g, '') || name}>`);
