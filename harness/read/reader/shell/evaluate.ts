// Stands for the reader's shell: it follows a script to the commands that it starts. No shell or program runs.
import type { Assignment, CommandExpansionPart, Command as CommandNode, If, SyntaxNode, Word } from 'unbash';
import type { Fault } from '../../../model/result/fault.js';
import type { Place, Snippet } from '../../../model/source/snippet.js';
import { placeOfOffset, positionOf, sliceLines } from '../../../model/source/snippet.js';
import type { Reach } from '../commands.js';
import { REACHES } from '../commands.js';
import { PLACEHOLDER } from '../placeholders.js';
import type { WorkingFolder } from './folder.js';
import { parseShell, unmask } from './parse.js';
import { unwrapped } from './programs.js';
import type { Filtering, Stream, Text } from './streams.js';
import { operandsIn, outputOf, stringOf, textAt } from './streams.js';
import type { Variables } from './variables.js';
import { Expander } from './words.js';

export interface Command {
  /** After expansion. */
  words: string[];
  place: Place;
  reach: Reach;
  stdin?: Stream;
  /** Its heredoc or here-string, or the text that it echoes. */
  text?: Snippet;
  /** Whether its stdout goes to a file. */
  isRedirected?: boolean;
  /** The placeholder that stands for what it prints, inside `$(…)`. */
  capturedAs?: string;
}

/** What the shell works on. Paths are as the page writes them. */
export interface Machine {
  folder: WorkingFolder;
  open(path: string): Snippet | undefined;
  glob(pattern: string): string[];
  /** `text` is undefined where a program makes the file. */
  write(path: string, text: Snippet | undefined, appends: boolean): void;
  /** Gets each pipeline as it starts, with the faults of its words. Returns whether what it prints can be had later. */
  start(pipeline: Command[], faults: Fault[]): boolean;
}

/** A program is `likely` to succeed, since the page means it to. A test of what we cannot see is `unknown`. */
type Status = boolean | 'likely' | 'unknown';

const TESTS = ['[', 'test', 'grep', 'which', 'type', 'hash'];
const DECLARES = ['export', 'declare', 'local', 'readonly'];
const MAX_DEPTH = 32;

export function evaluate(source: Snippet, variables: Variables, machine: Machine): void {
  new Evaluation(source, variables, machine).run(parseShell(source));
}

class Evaluation {
  private reach: Reach = 'always';
  private depth = 0;
  /** The variable whose value is being expanded. It names what is captured for it, and any other capture has a number. */
  private assigning: string | undefined;
  private captures = 0;
  /** Those of the words that have been expanded for the next pipeline. */
  private faults: Fault[] = [];
  private readonly words: Expander;

  constructor(
    private readonly source: Snippet,
    private readonly variables: Variables,
    private readonly machine: Machine,
  ) {
    const substitute = (part: CommandExpansionPart): string | undefined => this.substitute(part);
    this.words = new Expander({ source, variables, substitute, glob: machine.glob, report: this.report });
  }

  private readonly report = (fault: Fault): void => void this.faults.push(fault);

  run(node: SyntaxNode): Status {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.reduce<Status>((_, each) => this.run(each), true);
      case 'Statement':
      case 'Redirected':
        return this.run(node.command);
      case 'BraceGroup':
        return this.run(node.body);
      case 'Subshell':
        return this.inSubshell(() => this.run(node.body));
      case 'Command':
        return this.runPipeline([node]).status;
      case 'Pipeline': {
        const pipe = (): Status => this.runPipeline(node.commands).status;
        if (!node.prefixes.some(({ type }) => type === 'Negation')) return pipe();
        const status = this.reaching('tested', pipe);
        return typeof status === 'boolean' ? !status : 'unknown';
      }
      case 'AndOr':
        return node.commands.reduce<Status>((status, each, index) => {
          const reach = index === 0 ? 'always' : reachAfter(status, node.operators[index - 1] === '&&');
          const isTolerated = reach === 'always' && node.operators[index] === '||';
          const next = this.reaching(isTolerated ? 'tolerated' : reach, () => this.run(each));
          return reach === 'never' ? status : reach === 'always' ? next : 'unknown';
        }, true);
      case 'If':
        return this.runIf([node, ...node.elif], node.else);
      case 'For': {
        const [first] = node.wordlist?.flatMap((word) => this.words.fields(word)) ?? [];
        return this.reaching('maybe', () => {
          this.variables.set(node.name.value, { value: /[${`*]/.test(first ?? '$') ? undefined : first });
          return this.run(node.body);
        });
      }
      case 'While':
        this.reaching('tested', () => this.run(node.clause));
        return this.reaching('maybe', () => this.run(node.body));
      case 'Case':
        for (const { body } of node.items) this.reaching('maybe', () => this.run(body));
        return 'unknown';
      default:
        return 'body' in node && typeof node.body === 'object'
          ? this.reaching('maybe', () => this.run(node.body as SyntaxNode))
          : 'unknown';
    }
  }

  private runIf([branch, ...others]: Pick<If, 'clause' | 'then'>[], otherwise: If['else']): Status {
    if (!branch) return otherwise ? this.run(otherwise) : true;
    const tested = this.reaching('tested', () => this.run(branch.clause));
    const status = tested === 'likely' ? 'unknown' : tested;
    const first = this.reaching(reachAfter(status, true), () => this.run(branch.then));
    const second = this.reaching(reachAfter(status, false), () => this.runIf(others, otherwise));
    return status === 'unknown' ? status : status ? first : second;
  }

  /** A branch that is not taken is still followed, so that its commands are checked. */
  private reaching(reach: Reach, work: () => Status): Status {
    const outer = this.reach;
    if (REACHES.indexOf(reach) > REACHES.indexOf(outer)) this.reach = reach;
    const status =
      reach === 'never' ? this.inSubshell(work) : reach === 'maybe' ? this.variables.within(true, work) : work();
    this.reach = outer;
    return status;
  }

  private inSubshell<T>(work: () => T): T {
    return this.variables.within(false, () => this.machine.folder.within(work));
  }

  private substitute({ script }: CommandExpansionPart): string | undefined {
    // In a script with a source of its own, as between escaped backticks, the offsets are not the page's.
    if (!script || script.source !== undefined || this.depth >= MAX_DEPTH) return undefined;
    const [{ command } = { command: undefined }, more] = script.commands;
    const nodes = command?.type === 'Pipeline' ? command.commands : command?.type === 'Command' && [command];
    const outer = this.faults;
    [this.faults, this.depth] = [[], this.depth + 1];
    const result = this.inSubshell(() => (nodes && !more ? this.runPipeline(nodes, true) : void this.run(script)));
    [this.faults, this.depth] = [[...outer, ...(result?.unreported ?? [])], this.depth - 1];
    return result?.stdout && 'snippet' in result.stdout ? stringOf(result.stdout) : undefined;
  }

  private runPipeline(
    nodes: readonly SyntaxNode[],
    isCaptured = false,
  ): { status: Status; stdout?: Stream; unreported: Fault[] } {
    const commands: Command[] = [];
    let stdout: Stream | undefined;
    for (const node of nodes) {
      if (node.type === 'Command') stdout = this.runCommand(node, stdout, commands);
      else stdout = void this.inSubshell(() => this.run(node));
    }
    const [last, faults] = [commands.at(-1), this.faults.splice(0)];
    if (!last) return { status: true, unreported: [] };
    if (isCaptured) last.capturedAs = `$(${this.assigning ?? `output-${++this.captures}`}-of-line-${last.place.line})`;
    const isRead = this.machine.start(commands, faults);
    if (isRead && last.capturedAs) stdout = textAt(last.capturedAs, last.place);
    return { status: statusOf(last.words), stdout, unreported: isRead ? [] : faults };
  }

  /** Adds the command to `commands`, and gives what it passes down the pipe. */
  private runCommand(node: CommandNode, piped: Stream | undefined, commands: Command[]): Stream | undefined {
    const place = placeOfOffset(this.source, node.pos);
    const assignments = node.prefix.filter((each) => each.type === 'Assignment');
    if (!node.name) {
      for (const each of assignments) this.assign(each);
      return undefined;
    }
    const words = DECLARES.includes(node.name.value)
      ? this.declare(node)
      : [node.name, ...node.args].flatMap((each) =>
          each.type === 'Word' ? this.words.fields(each) : unmask(each.text),
        );
    const { own, stdin = piped, output } = this.redirectsOf(node);
    const [program = '', ...args] = unwrapped(words);
    const { variables, machine } = this;
    // The shell empties the file after `>` before the program can read it.
    const open = (path: string): Snippet | undefined => (path === output?.path ? undefined : machine.open(path));
    const written = variables.within(false, () => {
      for (const each of assignments) this.assign(each, true);
      const context = { stdin, place, variables, open, report: this.report };
      return editsInPlace(words)
        ? this.editInPlace([program, ...args], context)
        : outputOf([program, ...args], context);
    });
    const echoed = program === 'echo' && node.args.length === 1 ? this.inPlace(written, node.args[0]) : undefined;
    const stdout = echoed ?? written;
    commands.push({
      words,
      place,
      reach: this.reach,
      stdin,
      text: (own ?? echoed)?.snippet,
      isRedirected: Boolean(output),
    });
    if (!output) followBuiltin(words, place, variables, machine.folder);
    if (this.reach !== 'never') this.noteWrites([program, ...args], stdout, output);
    return output ? undefined : stdout;
  }

  private assign({ name, value, append, index }: Assignment, isExported?: boolean): void {
    const known = this.faults.length;
    // A page leaves a value empty for its reader to fill in.
    const isPlain = value.type === 'Word' && !append && !index && !/^(?:|""|'')$/.test(value.text);
    this.assigning = isPlain && value.text.split('$(').length === 2 ? name.slice(0, 20) : undefined;
    const expanded = isPlain ? this.words.value(value) : undefined;
    this.assigning = undefined;
    const warnings = this.faults.splice(known).filter(({ severity }) => severity);
    this.variables.set(name, { value: expanded, warnings, ...(isExported && { isExported }) });
  }

  /** `export` and its like. */
  private declare({ name, args }: CommandNode): string[] {
    const isExported = name?.value === 'export' || args[0]?.text === '-x';
    for (const each of args) {
      if (each.type === 'Assignment') this.assign(each, isExported);
      else if (isExported && /^\w+$/.test(each.value)) this.variables.set(each.value, { isExported });
    }
    const [first, second] = args;
    const isInvalid = /^[A-Z][A-Z\d_]*(?::$|[-.][\w.-]+=)/.test(first?.text ?? '') || second?.text === '=';
    if (isExported && first?.type === 'Word' && isInvalid) {
      const message = 'bash refuses this as "not a valid identifier"; write `export NAME=value`';
      this.report({ rule: 'shell-syntax', message, place: placeOfOffset(this.source, first.pos) });
    }
    return [name?.value ?? ''];
  }

  private redirectsOf({ redirects }: CommandNode): { own?: Text; stdin?: Stream; output?: Output } {
    const found: { own?: Text; stdin?: Stream; output?: Output } = {};
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') found.stdin = found.own = this.words.heredoc(redirect);
      if (redirect.type === 'HereDoc' || !redirect.target || redirect.descriptor) continue;
      const { target, operator } = redirect;
      const word = this.words.fields(target).join(' ');
      const text = textAt(word, placeOfOffset(this.source, target.pos), true);
      if (operator === '<<<') found.stdin = found.own = /^\$\S*$/.test(word) ? undefined : this.inPlace(text, target);
      else if (operator === '<') found.stdin = { paths: [word] };
      else found.output = { path: word, appends: operator === '>>' };
    }
    return found;
  }

  /** The text of a quoted word, with the margin that its first line has on the page. */
  private inPlace(text: Stream | undefined, word: Word | Assignment | undefined): Text | undefined {
    if (!text || !('snippet' in text) || !word) return undefined;
    const [row, column] = positionOf(this.source, word.pos + 1);
    const { line, margins } = sliceLines(this.source, row);
    return { ...text, snippet: { ...text.snippet, line, margins: [(margins[0] ?? 0) + column, ...margins.slice(1)] } };
  }

  /** `sed -i` and its like edit each of their files by itself, and print nothing. */
  private editInPlace(words: string[], context: Filtering): undefined {
    const files = words.filter((word, index) => index === words.length - 1 || /^[\w./-]+\.(?:ya?ml|json)$/.test(word));
    for (const file of this.reach === 'never' ? [] : files) {
      const edited = outputOf([...words.filter((word) => !files.includes(word)), file], context);
      this.machine.write(file, edited && 'snippet' in edited ? edited.snippet : undefined, false);
    }
  }

  private noteWrites(words: string[], stdout: Stream | undefined, output: Output | undefined): void {
    const [program, ...args] = words;
    const text = stdout && 'snippet' in stdout ? stdout.snippet : undefined;
    const appends = args.some((word) => ['-a', '--append'].includes(word));
    if (program === 'tee') for (const path of operandsIn(args)) this.machine.write(path, text, appends);
    else if (output) this.machine.write(output.path, text, output.appends);
  }
}

interface Output {
  path: string;
  appends: boolean;
}

const editsInPlace = (words: string[]): boolean =>
  ['sed', 'yq', 'perl'].includes(unwrapped(words)[0] ?? '') && words.some((word) => /^(?:-p?i|--in-?place)/.test(word));

/** Whether a command runs that needs the one before it to succeed or, without `onSuccess`, to fail. */
function reachAfter(status: Status, onSuccess: boolean): Reach {
  if (typeof status === 'boolean') return status === onSuccess ? 'always' : 'never';
  return status === 'likely' && onSuccess ? 'always' : 'maybe';
}

function statusOf([program = '', ...args]: string[]): Status {
  if (['true', ':', 'false', 'echo', 'export'].includes(program)) return program !== 'false';
  if (!TESTS.includes(program)) return 'likely';
  const [first = '', second = '', third, more] = program === '[' ? args.slice(0, -1) : args;
  if (!['[', 'test'].includes(program) || more !== undefined || PLACEHOLDER.test(args.join(' '))) return 'unknown';
  if (third === undefined) return /^-[zn]$/.test(first) ? (second === '') === (first === '-z') : 'unknown';
  return /^[=!]?=$/.test(second) ? (first === third) === (second !== '!=') : 'unknown';
}

/** What a command that prints to the terminal does to the shell's own state. */
function followBuiltin(words: string[], { line }: Place, variables: Variables, folder: WorkingFolder): void {
  const [program = '', first = '', ...rest] = words;
  folder.follow(words);
  if (program === 'set') variables.exportsAll ||= /^-\w*a/.test(first) || rest.includes('allexport');
  if (program === 'unset') for (const name of [first, ...rest]) variables.unset(name);
  if (program === 'read') for (const name of [first, ...rest]) variables.set(name, { value: undefined });
  const echoed = program === 'echo' && rest.length === 0 ? /^(\w+)=[^$<]+$/.exec(first)?.[1] : undefined;
  if (echoed) variables.noteNearlySet(echoed, `line ${line} only prints an assignment`);
  if (first === '=') variables.noteNearlySet(program, `line ${line} has spaces around its \`=\``);
}
