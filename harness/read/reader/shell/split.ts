// Tells a block's commands from its prompts, output and comments, which no shell parser can do.

import type { Fault } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import { placeAt, type Snippet, sliceLines, stripPrefix } from '../../../model/source/snippet.js';

const PROMPTS = [
  String.raw`(?:\[[^\]]{1,80}\]|[\w.-]{1,40}@[\w.-]{1,80}(?:[: ]\S{1,80}?)?|[~/][\w./~-]{0,80}|(?:ba|z)?sh-[\d.]{1,8}) ?[$#%]`,
  String.raw`➜ +\S{1,80}(?: git:\(\S{1,80}\))?(?: ✗)?(?= +(?:kubectl|k|cat|cd) )`,
  '[$%❯➜λ>]',
  String.raw`(?:PS|[A-Z]:\\)[^>]{0,80}>`,
];
const PROMPT = new RegExp(String.raw`^\s*(?:\([\w.-]{1,40}\) )?(?:${PROMPTS.join('|')})\s+(?=\S)|^\s*\$(?=kubectl )`);
/** "#" is root's prompt, and not a comment, when the heredoc after it is not commented out. */
const ROOT_HEREDOC = /^\s*# (?=(?:cat|kubectl|tee)\b.{0,200}<<)/;
const HEREDOC = /(?<!<)<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([A-Za-z_!][\w.-]*))/g;
const MATTERS = /\bkubectl\b|\bhelm3? +[a-z-]|^\s*--set|<<|^\s*(?:k|oc|cd|echo)\s|[|\\]\s*$|\.(?:ya?ml|json)\b/;

const MAX_QUOTED_LINES = 200;

/** A command as it would be typed. */
export interface Typed {
  source: Snippet;
  /** How many of its lines come before any heredoc. */
  headLines: number;
  /** A space at the end of a line that makes the shell read the command otherwise. */
  fault?: Fault;
}

/** The commands of a block that could matter. */
export function* splitCommands(block: Snippet): Generator<Typed> {
  // Spaces after a heredoc's closing word or a backslash would make the lines after it read as something else.
  const lines = block.lines.map((line) => (/^\s*\w+ +$|\\ +$/.test(line) ? line.trimEnd() : line));
  for (let row = 0; row < lines.length; row++) {
    const isRoot = ROOT_HEREDOC.test(lines[row] ?? '') && /^\s*[^\s#]/.test(lines[row + 1] ?? '');
    const prompt = isRoot ? ROOT_HEREDOC : PROMPT;
    const line = (lines[row] ?? '').replace(prompt, '');
    if (!MATTERS.test(line) || /^\s*#/.test(line)) continue;
    const headEnd = endOfHead(lines, row, line);
    const end = endOfHeredocs(lines, headEnd, lines.slice(row, headEnd).join('\n'));
    const isBreaking = (at: number): boolean =>
      lines[at] !== block.lines[at] &&
      (at < headEnd - 1 ? /\\$/.test(lines[at] ?? '') : at >= headEnd && at === end - 1);
    const spaced = Array.from({ length: end - row }, (_, index) => row + index).find(isBreaking);
    const message = 'a space ends this line, so the shell does not read the command as it is shown';
    const fault =
      spaced === undefined
        ? undefined
        : ({ rule: 'shell-syntax', message, place: placeAt(block, spaced, lines[spaced]?.length) } as const);
    yield {
      source: withoutPrompts(sliceLines({ ...block, lines }, row, end), prompt),
      headLines: headEnd - row,
      fault,
    };
    row = end - 1;
  }
}

/** The row after a command's continued lines and open quotes. */
function endOfHead(lines: string[], start: number, first: string): number {
  let [quote, length, hasHeredoc] = ['', 0, false];
  let continued = start + 1;
  while (continued < lines.length && lines[continued - 1]?.endsWith('\\')) continued++;
  for (let row = start; row < lines.length && row < start + MAX_QUOTED_LINES; row++) {
    const line = row === start ? first : (lines[row] ?? '');
    length += line.length;
    if (length > LIMITS.commandCharacters) return Math.max(continued, quote ? 0 : row + 1);
    for (const [mark] of line.matchAll(/\\[\\"]|['"]|(?<=\s)#/g)) {
      if (quote === '' && mark === '#') break;
      if (quote === '' && /^['"]/.test(mark)) quote = mark;
      else if (mark === quote) quote = '';
    }
    hasHeredoc ||= line.includes('<<');
    if (!quote && !line.endsWith('\\') && (hasHeredoc || !/(?:\||&&)$/.test(line.trimEnd()))) return row + 1;
  }
  // A quote that never closes is prose.
  return continued;
}

function endOfHeredocs(lines: string[], start: number, head: string): number {
  let row = start;
  for (const [, ...forms] of head.matchAll(HEREDOC)) {
    const delimiter = forms.find(Boolean);
    while (row < lines.length && lines[row++]?.replace(/^(?:heredoc)?> /, '').trim() !== delimiter);
  }
  return row;
}

/** Drops the first line's prompt, the "> " of the lines after it, and any indent that all of them share. */
function withoutPrompts(source: Snippet, prompt: RegExp): Snippet {
  const [first = '', ...rest] = source.lines;
  // A heredoc's closing word stands at the margin.
  const indent = (/^([ \t]*)\S+$/.exec(rest.at(-1) ?? '') ?? /^([ \t]*)/.exec(first))?.[1] ?? '';
  const secondary = /^(?:heredoc)?> ?/;
  const shared = new RegExp(`^${indent.includes('\t') ? '\t' : ' '}{0,${indent.length}}`);
  const head = stripPrefix({ ...source, lines: [first] }, prompt);
  const tail = stripPrefix(sliceLines(source, 1), rest.every((line) => secondary.test(line)) ? secondary : shared);
  return { ...source, lines: [...head.lines, ...tail.lines], margins: [...head.margins, ...tail.margins] };
}
