// The one module that knows the shell parser. Shell is only ever parsed.
import { type Command as CommandNode, type HereDoc, parse, type Word } from 'unbash';
import {
  type Place,
  placeOfOffset,
  positionOf,
  type Snippet,
  sliceLines,
  stripPrefix,
  textOf,
} from '../../../model/source/snippet.js';
import { withPlainSpaces } from '../yaml/spaces.js';

export interface Command {
  /** With quotes removed and variables left as written. */
  words: string[];
  place: Place;
  /** Its heredoc or here-string, or the text that it echoes. */
  text?: Snippet;
  /** The file after `<`. */
  input?: string;
  /** The file after `>` or `>>`. */
  output?: string;
  appends?: boolean;
}

const WRAPPERS = ['sudo', 'env', 'time', 'timeout', 'command', 'watch', 'minikube', 'microk8s', 'k3s', 'k0s'];

/** The words from the program's name on, without `sudo` and the like, their flags or their variables. */
export function unwrapped(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPERS.includes(word) && !/^-|^\w+=|^\d+[smh]?$/.test(word));
  return words.slice(Math.max(start, 0));
}

/** The commands of `source`, grouped by pipe. */
export function parsePipelines(source: Snippet): Command[][] {
  const script = parse(maskPlaceholders(withPlainSpaces(textOf(source))));
  return [...pipelinesIn(script)].map((nodes) => nodes.map((node) => commandOf(node, source)));
}

/** A shell reads `<name>` as two redirects and `{{ name }}` or `{your name}` as several words, so each becomes one word of its length. */
function maskPlaceholders(text: string): string {
  return text.replace(
    /\{\{[<%].{0,200}?[>%]\}\}|\{\{ ?[\w.$][\w. -]{0,80}\}\}|(?<= )[{[][a-z][\w-]{0,30}(?: [\w-]{1,30}){1,4}[}\]](?=\s|$)|(?<!<)<[\p{L}\p{N}_.][\p{L}\p{N}_ ./:|-]{0,80}(?<! )>/gu,
    (placeholder) => `‹${placeholder.slice(1, -1).replace(/[^\w.\u00A1-\uFFFF-]/g, '-')}›`,
  );
}

const unmask = (word: string): string =>
  word.replace(/‹([^›]*)›/g, (_, name: string) => `<${name.replace(/^-+|-+$|(?<=-)-+/g, '') || name}>`);

/** The simple commands under a node, grouped by pipe. Loops and conditions are looked into, substitutions are not. */
function* pipelinesIn(node: unknown): Generator<CommandNode[]> {
  if (typeof node !== 'object' || node === null) return;
  const { type, commands, command, body, clause, then } = node as Record<string, unknown>;
  if (type === 'Command') yield [node as CommandNode];
  else if (type === 'Pipeline') yield (commands as CommandNode[]).filter((each) => each.type === 'Command');
  else
    for (const child of Array.isArray(commands) ? commands : [clause, then, command, body]) yield* pipelinesIn(child);
}

function commandOf(node: CommandNode, source: Snippet): Command {
  const nodes = [node.name, ...node.args].flatMap((word) => word ?? []);
  const words = nodes.map((word) => unmask(word.type === 'Word' ? word.value : word.text));
  const command: Command = { words, place: placeOfOffset(source, node.pos) };
  const [, echoed, more] = nodes;
  if (words[0] === 'echo' && echoed?.type === 'Word' && !more) command.text = quotedText(echoed, source);
  for (const redirect of node.redirects) {
    if (redirect.type === 'HereDoc') command.text = bodyOf(redirect, source);
    else if (!redirect.target || redirect.descriptor) continue;
    else if (redirect.type === 'HereString') command.text = quotedText(redirect.target, source);
    else {
      command[redirect.operator === '<' ? 'input' : 'output'] = unmask(redirect.target.value);
      command.appends ||= redirect.operator === '>>';
    }
  }
  return command;
}

/** A line of a heredoc that the shell expands. A command in backticks becomes a placeholder of its length. */
const expanded = (line: string): string =>
  line.replace(/\\([$`\\])|`([^`]{1,200})`/g, (_, escaped, command) => escaped ?? `<${command.replace(/\W/g, '-')}>`);

function bodyOf({ body, closing, operator, delimiter }: HereDoc, source: Snippet): Snippet {
  const first = Math.max(positionOf(source, body.pos)[0], 1);
  const whole = sliceLines(source, first, closing && positionOf(source, closing.pos)[0]);
  const text = operator === '<<-' ? stripPrefix(whole, /^\t*/) : whole;
  return delimiter?.quoted ? text : { ...text, lines: text.lines.map(expanded) };
}

/** What stands between a word's quotes, if the shell would pass on just that. */
function quotedText({ text, value, pos, end }: Word, source: Snippet): Snippet | undefined {
  if (text.slice(1, -1) !== value || /^"\$\S*"$/.test(text)) return undefined;
  const [[first, start], [last, stop]] = [positionOf(source, pos + 1), positionOf(source, end - 1)];
  const rows = sliceLines(source, first, last + 1);
  const lines = rows.lines.map((line, row) =>
    line.slice(row === 0 ? start : 0, row === last - first ? stop : undefined),
  );
  return { ...rows, lines, margins: lines.map((_, row) => (rows.margins[row] ?? 0) + (row === 0 ? start : 0)) };
}
