import { type ParsedScript, parse } from 'unbash';
import { type Snippet, textOf } from '../../../model/source/snippet.js';
import { withPlainSpaces } from '../yaml/spaces.js';

/** Each matches a blank that a shell would read as redirects, or as several words. */
const BLANKS = [
  /<<[\w-]{1,80}>>(?! ?[\w./~$])/,
  /\{\{[<%].{0,200}?[>%]\}\}/,
  /\{\{ ?[\w.$][\w. -]{0,80}\}\}/,
  // A site's macro, subscript or filter. kubectl's own templates start these with a dot, or put a space after the name.
  /\{\{-? ?[A-Za-z_][\w.]{0,80}(?:[([]| ?\|).{0,200}?\}\}/,
  /(?<=[ /=])[{[][a-z][\w-]{0,30}(?: [\w-]{1,30}){1,4}[}\]](?=[\s/]|$)/,
  /(?<!<)<[\p{L}\p{N}_.][\p{L}\p{N}_ ./:|@-]{0,80}(?<! )>/u,
];
const BLANK = new RegExp(BLANKS.map(({ source }) => source).join('|'), 'gu');

/** Each blank becomes one word of its own length, so offsets hold. `unmask` spells it as `<name>`. */
const masked = (text: string): string =>
  text.replace(BLANK, (blank) => `‹${blank.slice(1, -1).replace(/[^\w.\u00A1-\uFFFF-]/g, '-')}›`);

export const parseShell = (source: Snippet): ParsedScript => parse(masked(withPlainSpaces(textOf(source))));

const HARMLESS = /\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|(?<=\s)#[^\n]*|\$\(\([^)]*\)\)/gs;

/** The text with an `x` for each character within quotes, arithmetic or a comment, where nothing upsets the shell. */
export const bare = (text: string): string => text.replace(HARMLESS, (harmless) => harmless.replace(/./g, 'x'));

const HEREDOC = /(?<!<)<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([A-Za-z_!][\w.-]*))/g;

/** The words that close the heredocs of a command. */
export function delimitersIn(head: string): (string | undefined)[] {
  const marks = head.includes('<<') ? bare(masked(head)) : '';
  const opened = [...head.matchAll(HEREDOC)].filter(({ index }) => marks.startsWith('<<', index));
  return opened.map(([, ...forms]) => forms.find(Boolean));
}

export const unmask = (word: string): string =>
  word.replace(/‹([^›]*)›/g, (_, name: string) => `<${name.replace(/^-+|-+$|(?<=-)-+/g, '') || name}>`);
