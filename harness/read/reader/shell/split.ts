// Tells a block's commands from its prompts, output and comments, which no shell parser can do.

import type { Fault } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import { type Snippet, sliceLines, stripPrefix, textOf } from '../../../model/source/snippet.js';
import { mistakeIn } from './mistakes.js';
import { delimitersIn } from './parse.js';
import { isPlainOutput, PROMPT, ROOT_COMMAND, ROOT_HEREDOC } from './prompts.js';

/** A line that may talk to a cluster, make a file, or go on below. */
const ACTS =
  /\bkubectl\b|^\s*kub\w+ |\bhelm3? +[a-z-]|^\s*--set|<<|[|\\]\s*$|\.(?:ya?ml|json)\b|\.sh\b|^\s*(?:k|oc|kubens|kubectx|make)\s/;
/** A line that changes the shell's state, or the cluster that it points at. */
const SETS =
  /(?:^|; |&& |\|\| )\s*(?:(?:cd|pushd|popd|echo|export|declare|local|readonly|set|unset|read|git clone|kind create|minikube start|k3d cluster)(?:\s|$)|[A-Za-z_]\w* ?=)/;
/** A function, a group after `||` or `&&`, or a `case`. Only a block with one has lines that close them. */
const OPENS_BODY = /(?:^\s*function +[\w-]+|\(\)|\|\||&&) *\{\s*$|^\s*case .* in\s*$/;
const CLOSES_BODY = /^\s*(?:\}|esac)\s*$/;
const IN_CASE = /^\s*[^\s()]+\)|;;\s*$/;
const OPENS = /(?:^|;|&&|\bdo |\bthen |\belse )\s*(?:if|for|while|until)\s/g;
const CLOSES = /(?:^|;)\s*(?:fi|done)(?![\w-])/gm;
const KEYWORD = /^\s*(?:if|then|elif|else|fi|for|while|until|do|done)(?![\w-])/;
const MAX_QUOTED_LINES = 200;

/** A command as it would be typed. */
export interface Typed {
  source: Snippet;
  /** How many of its lines come before any heredoc. */
  headLines: number;
  /** Why the shell would not read it as it is shown. */
  fault?: Fault;
}

/** One command, or those of a loop or a condition that spans lines. */
export type Script = [Typed, ...Typed[]];

export const headOf = ({ source, headLines }: Typed): Snippet => sliceLines(source, 0, headLines);

export function* scriptsIn(block: Snippet): Generator<Script> {
  let [open, depth]: [Typed[], number] = [[], 0];
  for (const typed of splitCommands(block)) {
    const head = textOf(headOf(typed));
    open.push(typed);
    depth += (head.match(OPENS)?.length ?? 0) - (head.match(CLOSES)?.length ?? 0);
    depth += Number(OPENS_BODY.test(head)) - Number(CLOSES_BODY.test(head));
    if (depth > 0) continue;
    yield open as Script;
    [open, depth] = [[], 0];
  }
  // What opens and never closes is prose.
  yield* open.map((typed): Script => [typed]);
}

/** The lines between two commands do nothing, and so each line keeps its number. */
export function joinTyped([first, ...rest]: Script): Snippet {
  const whole = { ...first.source, lines: [...first.source.lines], margins: [...first.source.margins] };
  for (const { source } of rest) {
    while (whole.line + whole.lines.length < source.line) whole.lines.push(':');
    whole.margins.length = whole.lines.length;
    whole.lines.push(...source.lines);
    whole.margins.push(...source.margins);
  }
  return whole;
}

/** The commands of a block that could matter. */
function* splitCommands(block: Snippet): Generator<Typed> {
  // Spaces after a heredoc's closing word or a backslash would make the lines after it read as something else.
  const lines = block.lines.map((line) => (/^\s*\w+ +$|\\ +$/.test(line) ? line.trimEnd() : line));
  const usual = isTypedAsRoot(lines) ? ROOT_COMMAND : PROMPT;
  const promptColumn = lines.find((line) => /^\s*\$ /.test(line))?.indexOf('$');
  const hasBody = lines.some((line) => OPENS_BODY.test(line));
  const isOfBody = (line: string): boolean =>
    hasBody && [OPENS_BODY, CLOSES_BODY, IN_CASE].some((each) => each.test(line));
  let isInOutput = false;
  for (let row = 0; row < lines.length; row++) {
    const isRoot = ROOT_HEREDOC.test(lines[row] ?? '') && /^\s*[^\s#]/.test(lines[row + 1] ?? '');
    const prompt = isRoot ? ROOT_HEREDOC : usual;
    const line = (lines[row] ?? '').replace(prompt, '');
    const hasPrompt = line !== lines[row];
    // Among prompts, `NAME=value` with none is what a command printed.
    const isSetting = SETS.test(line) && (hasPrompt || promptColumn === undefined);
    const matters = ACTS.test(line) || KEYWORD.test(line) || isOfBody(line) || isSetting;
    if (/^\s*(?:#|$)/.test(line)) continue;
    // So is a command that is indented within output, as in a chart's notes.
    isInOutput = !hasPrompt && (!matters || (isInOutput && line.search(/\S/) > (promptColumn ?? line.length)));
    if (!matters || isInOutput) continue;
    const headEnd = endOfHead(lines, row, line);
    const delimiters = delimitersIn(lines.slice(row, headEnd).join('\n'));
    const end = endOfHeredocs(lines, headEnd, delimiters);
    yield {
      source: withoutPrompts(sliceLines({ ...block, lines }, row, end), prompt),
      headLines: headEnd - row,
      fault: mistakeIn(block, { start: row, headEnd, end, delimiter: delimiters.at(-1), hasPrompt }),
    };
    row = end - 1;
  }
}

/** Whether output follows a command after "#", as it would follow no comment. */
const isTypedAsRoot = (lines: string[]): boolean =>
  !lines.some((line) => PROMPT.test(line)) &&
  lines.some((line, row) => ROOT_COMMAND.test(line) && isPlainOutput(lines[row + 1] ?? ''));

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

function endOfHeredocs(lines: string[], start: number, delimiters: (string | undefined)[]): number {
  let row = start;
  for (const delimiter of delimiters) {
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
