// Expands words and heredocs as bash does. What is unknown stays as it is written, and is a placeholder from then on.
import type { CommandExpansionPart, HereDoc, Word, WordPart } from 'unbash';
import type { Fault } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import type { Snippet } from '../../../model/source/snippet.js';
import { placeOfOffset, positionOf, sliceLines, stripPrefix } from '../../../model/source/snippet.js';
import { unmask } from './parse.js';
import type { Text } from './streams.js';
import { doubtAboutUnset, unsetFault } from './streams.js';
import type { Variables } from './variables.js';

export interface Expanding {
  source: Snippet;
  variables: Variables;
  /** What the script of `$(…)` prints, if that is known. */
  substitute(part: CommandExpansionPart): string | undefined;
  /** The paths that a pattern matches. */
  glob(pattern: string): string[];
  report(fault: Fault): void;
}

/** A stretch of a word. The shell splits only the values of expansions that are not in quotes. */
interface Piece {
  text: string;
  is: 'literal' | 'value' | 'glob' | 'unknown';
}

/** One for each command that is typed, since that has a cap on what its expansions may add. */
export class Expander {
  private room = LIMITS.commandCharacters;

  constructor(private readonly context: Expanding) {}

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const fields: Piece[][] = [[]];
    for (const piece of this.piecesOf(word)) {
      const [first = '', ...rest] = piece.is === 'value' ? piece.text.split(/[ \t\n]+/) : [piece.text];
      if (first !== '' || piece.is !== 'value') fields.at(-1)?.push({ ...piece, text: first });
      fields.push(...rest.map((text) => (text === '' ? [] : [{ ...piece, text }])));
    }
    return fields.flatMap((pieces) => {
      const text = unmask(joined(pieces));
      const matches = pieces.some(({ is }) => is === 'glob') ? this.context.glob(text) : [];
      return matches.length > 0 ? matches : pieces.length > 0 ? [text] : [];
    });
  }

  /** The word as one string, as in an assignment. Undefined if any of it is unknown. */
  value(word: Word): string | undefined {
    const pieces = this.piecesOf(word);
    return pieces.some(({ is }) => is === 'unknown') ? undefined : joined(pieces);
  }

  /** Each line keeps its number, so a value of several lines counts as unknown. */
  heredoc({ body, closing, operator, delimiter }: HereDoc): Text {
    const { source } = this.context;
    const first = Math.max(positionOf(source, body.pos)[0], 1);
    const written = sliceLines(source, first, closing && positionOf(source, closing.pos)[0]);
    const lines = delimiter?.quoted ? written.lines : this.expanded(written, body.parts ?? []);
    const snippet = { ...written, lines };
    const isQuoted = delimiter?.quoted;
    return { snippet: operator === '<<-' ? stripPrefix(snippet, /^\t*/) : snippet, endsLine: true, isQuoted };
  }

  private expanded(body: Snippet, parts: readonly WordPart[]): string[] {
    const { source } = this.context;
    const rows = body.lines.map((line) => ({ line, done: '', from: 0 }));
    for (const part of parts.filter(({ type }) => type !== 'Literal')) {
      const [sourceRow, column] = positionOf(source, part.pos);
      const [row, value] = [rows[sourceRow + source.line - body.line], this.valueOf(part, body)];
      if (!row || value === undefined || `${part.text}${value}`.includes('\n')) continue;
      row.done += unescaped(row.line.slice(row.from, column)) + unmask(value);
      row.from = column + part.end - part.pos;
    }
    const lines = rows.map(({ line, done, from }) => done + unescaped(line.slice(from)));
    // A backslash joins the next line to its own. That one is left empty, and so keeps its number.
    for (let row = lines.length - 2; row >= 0; row--) {
      if (/(?<!\\)\\$/.test(body.lines[row] ?? ''))
        lines.splice(row, 2, `${lines[row]?.slice(0, -1)}${lines[row + 1]}`, '');
    }
    return lines;
  }

  private piecesOf({ parts, value }: Word): Piece[] {
    return parts?.flatMap((part) => this.piecesOfPart(part)) ?? [{ text: value, is: 'literal' }];
  }

  private piecesOfPart(part: WordPart): Piece[] {
    if (part.type === 'Glob') return [{ text: part.value, is: part.kind === 'bracket' ? 'literal' : 'glob' }];
    if (part.type === 'DoubleQuoted') {
      const inner = part.parts.flatMap((each) => this.piecesOfPart(each));
      const quoted = inner.map(({ text, is }): Piece => ({ text, is: is === 'unknown' ? is : 'literal' }));
      return [{ text: '', is: 'literal' }, ...quoted];
    }
    if ('value' in part) return [{ text: part.value, is: 'literal' }];
    const value = this.valueOf(part);
    // In braces, a script's argument is a placeholder too.
    const written = part.text.replace(/^\$([\d@*])$/, '$${$1}');
    return [value === undefined ? { text: written, is: 'unknown' } : { text: value, is: 'value' }];
  }

  /** `body` is the heredoc that holds the part, if one does. */
  private valueOf(part: WordPart, body?: Snippet): string | undefined {
    const value = part.type === 'CommandExpansion' ? this.outputOf(part, body) : this.variableOf(part, body);
    this.room -= value?.length ?? 0;
    return this.room < 0 ? undefined : value;
  }

  private variableOf(part: WordPart, body: Snippet | undefined): string | undefined {
    const { source, variables, report } = this.context;
    const braced = part.type === 'ParameterExpansion' ? part : undefined;
    const name = braced?.parameter ?? (part.type === 'SimpleExpansion' ? part.text.slice(1) : '');
    if (!/^\w+$/.test(name) || braced?.prefix || braced?.index) return undefined;
    const variable = variables.get(name);
    for (const warning of variable?.warnings ?? []) report(warning);
    const operation = braced?.operation;
    if (operation?.type === 'Default' && /^:[-=]$/.test(operation.operator)) {
      if (variable && variable.value !== '') return variable.value;
      const value = this.value(operation.operand);
      if (operation.operator === ':=') variables.set(name, { value });
      return value;
    }
    if (operation) return undefined;
    const [place, slip] = [placeOfOffset(source, part.pos), variables.slipBehind(name)];
    const fault = body
      ? doubtAboutUnset(name, body, place, variables, 'the shell')
      : slip && unsetFault(name, slip, place);
    if (fault) report(fault);
    return variable?.value;
  }

  private outputOf(part: CommandExpansionPart, body: Snippet | undefined): string | undefined {
    const { source, variables, substitute, report } = this.context;
    const name = /^\$\(([A-Z][A-Z\d_]+)\)$/.exec(part.text)?.[1];
    if (!name) return substitute(part)?.replace(/\n+$/, '');
    const place = placeOfOffset(source, part.pos);
    const message = `the shell runs \`${part.text}\` as a command`;
    if (variables.get(name)) report({ rule: 'shell-syntax', message: `${message}; write \`\${${name}}\``, place });
    else if (body?.lines.some((line) => new RegExp(`name: *["']?${name}\\b`).test(line)))
      report({
        rule: 'shell-changes-text',
        severity: 'warning',
        message: `${message}, and stores nothing there`,
        place,
      });
    return undefined;
  }
}

const joined = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');

/** A heredoc's text without its escapes. An unknown command in backticks becomes a placeholder of its length. */
const unescaped = (text: string): string =>
  text.replace(/\\([$`\\])|`([^`]{1,200})`/g, (_, escaped, command) => escaped ?? `<${command.replace(/\W/g, '-')}>`);
