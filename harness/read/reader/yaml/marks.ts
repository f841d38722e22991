// What authors write into YAML to say "something goes here". Marks that would stop a parser are blanked first.
import { PLACEHOLDER } from '../placeholders.js';

const DOTS = String.raw`(?:\.{3,6}|…{1,2}|·{3,6}|⋮|\. \. \.)`;
const BRACKETED = String.raw`[<[({] ?(?:${DOTS}|snip|omitted|truncated) ?[>\])}]`;
const DOTS_LINE = new RegExp(`^ *(?:- +)?(?:${DOTS}(?![./])|${BRACKETED}|\\.\\. *$)`);
const DOTS_VALUE = new RegExp(`(?<=: {1,20})(?:${DOTS}|${BRACKETED}|\\*{3,80})(?= {0,80}(?:#|$))`);
/** Comments that say that something is left out. "Longer lines are truncated" only describes a field. */
const OMISSIONS = Object.values({
  '# ...': new RegExp(`^[<[(]?${DOTS}`),
  '# other fields here': new RegExp(
    String.raw`^(?:the )?(?:other|rest|remaining|more|additional)\b.{0,60}(?:${DOTS}|here) ?$`,
    'i',
  ),
  '# for brevity': /\bfor (?:brevity|clarity|simplicity)/i,
  '# containers omitted':
    /^(?!.*\b(?:if|when|unless|be|is|are|gets?|defaults?)\b).{0,80}\b(?:omitted|truncated|snip|left out)\b/i,
  '# the rest is omitted':
    /\b(?:rest|other|remaining|fields|details|spec|sections?)\b.{0,40} (?:is|are) (?:omitted|left out)\W*$/i,
});

/** A number that the text below the block explains. */
const CALLOUT = /(?<=\S {1,40})(?:\[\d{1,2}\]|<\d{1,2}>)(?= {0,80}(?:#|$))/;
const GO_TYPE = /: +(?:\*(?:u?int|bool|string|float|\w{0,40}\.?[A-Z])|\[\][*\w])/;
const BLOCK_SCALAR_START = /(?:^|[:-] )[|>][-+\d]{0,2} *(?:#|$)/;
const TEMPLATE_LINE = /^\s*(?:- )?(?:\{\{.*\}\}|\{%.*%\}|\{!.*!\}|-+8<-.*\S)\s*$/;
/** `{{ name }}`, `@NAME@`, `%NAME%` and `[NAME]@host`, none of which can start a YAML value. */
const BARE_TEMPLATE_VALUE =
  /(?<=(?::|^ {0,200}-) {1,20})(?:\{\{.{0,200}?\}\}|([@%])[A-Za-z]\w{1,80}\1|\[[A-Z][\w-]{1,80}\](?=[^\s,\]}]))/;

export interface Unmarked {
  /** Of the same lengths as before, so that positions hold. */
  lines: string[];
  elided: boolean;
  /** Whether a mark was taken out of the YAML itself, which may have broken its syntax. A comment cannot. */
  hasDots: boolean;
  /** Whether a line holds nothing but a template's directive. */
  templated: boolean;
}

/** In a file, unlike on a page, three dots at the margin are YAML's own end of document. */
export function unmark(lines: string[], inFile: boolean): Unmarked {
  const found = { elided: false, hasDots: false, templated: false };
  let scalarIndent = Number.POSITIVE_INFINITY;
  // After a key, `[1]` may be a list. After a value, it cannot.
  const hasCallouts =
    !inFile && lines.filter((line) => /^[^#]*: +[\w"'][^\s#]* +[[<]\d{1,2}[\]>] *$/.test(line)).length > 1;
  found.hasDots = hasCallouts;
  const unmarked = lines.map((written) => {
    const line = hasCallouts ? written.replace(CALLOUT, (mark) => ' '.repeat(mark.length)) : written;
    const indent = line.search(/\S/);
    if (indent < 0 || indent > scalarIndent || (inFile && line === '...')) return line;
    scalarIndent = BLOCK_SCALAR_START.test(line) ? ownerColumn(line) : Number.POSITIVE_INFINITY;
    found.templated ||= TEMPLATE_LINE.test(line);
    const comment = /(?:^|\s)# ?(.{0,200})/.exec(line)?.[1] ?? '';
    found.hasDots ||= isDotsLine(line) || DOTS_VALUE.test(line);
    found.elided ||= OMISSIONS.some((pattern) => pattern.test(comment));
    if (DOTS_LINE.test(line)) return ' '.repeat(line.length);
    return line
      .replace(DOTS_VALUE, (dots) => ' '.repeat(dots.length))
      .replace(BARE_TEMPLATE_VALUE, (template) => `<${'x'.repeat(template.length - 2)}>`);
  });
  return { lines: unmarked, ...found, elided: found.elided || found.hasDots };
}

/** The column of the key or the dash that a line's value belongs to. */
function ownerColumn(line: string): number {
  const start = line.search(/[^\s-]/);
  return /[|>]/.test(line.charAt(start)) ? Math.max(line.lastIndexOf('-', start), 0) : start;
}

const GO_TYPE_VALUE = new RegExp(`${GO_TYPE.source}.*`);
const ANY_MARK = new RegExp(String.raw`${PLACEHOLDER.source}|\{\{.{0,200}\}\}|\{\{|\.{3}|…`, 'g');

/** The line with a plain word for each mark. A line that is only marks, and no entry of a map or list, is emptied. */
export function withoutMarks(line: string): string {
  const plain = line.replace(GO_TYPE_VALUE, ': x').replace(ANY_MARK, 'x');
  return plain === line || /^\s*- |:(?:\s|$)/.test(plain) ? plain : '';
}

export const isDotsLine = (line: string): boolean => DOTS_LINE.test(line) || /^\s*# ?(?:\.{3}|…)/.test(line);
