// What the few programs that pages use to make a manifest would write. Any other program writes something unknown.

import type { Fault } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import type { Place, Snippet } from '../../../model/source/snippet.js';
import { placeAt, textOf } from '../../../model/source/snippet.js';
import { isUrl } from '../files.js';
import { PLACEHOLDER } from '../placeholders.js';
import { unmask } from './parse.js';
import { parseSed, substituted } from './sed.js';
import type { Variables } from './variables.js';

export interface Text {
  snippet: Snippet;
  /** Whether a newline follows its last line. */
  endsLine?: boolean;
  /** Whether it is a heredoc in which the shell expands nothing. */
  isQuoted?: boolean;
}

/** Files and URLs stay names until something reads them, so that the reader can say what is wrong with each. */
export type Stream = Text | { paths: string[] };

export interface Filtering {
  stdin?: Stream;
  place: Place;
  variables: Variables;
  /** Undefined for a file that only the reader has. */
  open(path: string): Snippet | undefined;
  report(fault: Fault): void;
}

type Filter = (args: string[], context: Filtering) => Stream | undefined;

export const operandsIn = (args: string[]): string[] => args.filter((word) => !word.startsWith('-'));

export const stringOf = ({ snippet, endsLine }: Text): string => textOf(snippet) + (endsLine ? '\n' : '');

/** Text that the page does not show line by line, so that all of it stands at `place`. */
export const textAt = (text: string, { file, line }: Place, endsLine = false): Text => ({
  snippet: { file, line, lines: text.split('\n'), margins: [] },
  endsLine,
});

function textIn(stream: Stream | undefined, { open }: Filtering): Text | undefined {
  if (!stream || 'snippet' in stream) return stream;
  const [path = '', another] = stream.paths;
  const snippet = another ? undefined : open(path);
  return snippet && { snippet };
}

const inputOf = (files: string[], { stdin }: Filtering): Stream | undefined =>
  files.length > 0 ? { paths: files } : stdin;

const download: Filter = (args) => (args.some(isUrl) ? { paths: args.filter(isUrl) } : undefined);

const FILTERS: Record<string, Filter> = {
  cat: (args, context) => inputOf(operandsIn(args), context),
  tee: (_, { stdin }) => stdin,
  curl: download,
  wget: download,
  echo(args, { place }) {
    const isBare = args[0] === '-n';
    const words = args.slice(Number(isBare));
    return /^-[neE]+$/.test(words[0] ?? '') ? undefined : textAt(words.join(' '), place, !isBare);
  },
  printf([format = '', ...rest], { place }) {
    const text = format === '%s' ? rest.join('') : /[%\\]|^-/.test(format) ? undefined : format;
    return text === undefined ? undefined : textAt(text, place);
  },
  tr(args, context) {
    const input = args.join(' ') === '-d \\n' ? textIn(context.stdin, context) : undefined;
    return input && textAt(input.snippet.lines.join(''), context.place);
  },
  sed(args, context) {
    const sed = parseSed(args);
    const input = sed && textIn(inputOf(sed.files, context), context);
    const snippet = sed && input && substituted(input.snippet, sed);
    return snippet && { snippet, endsLine: input?.endsLine };
  },
  base64,
  envsubst,
};

/** What a program writes to its stdout or, for `sed -i`, to its file. */
export function outputOf([program = '', ...args]: string[], context: Filtering): Stream | undefined {
  return Object.hasOwn(FILTERS, program) ? FILTERS[program]?.(args, context) : undefined;
}

function base64(args: string[], context: Filtering): Stream | undefined {
  const [flags, input] = [args.join(''), textIn(context.stdin, context)];
  if (!input || !/^(?:|-w0|--wrap=0|-d|--decode)$/.test(flags)) return undefined;
  if (stringOf(input).length > LIMITS.commandCharacters || PLACEHOLDER.test(stringOf(input))) return undefined;
  const { place } = context;
  if (/^--?d/.test(flags)) return textAt(Buffer.from(stringOf(input), 'base64').toString(), place);
  if (input.endsLine && /^[^\s{]+$/.test(textOf(input.snippet))) {
    const message = 'the newline that `echo` adds is encoded too, and becomes part of the value; use `echo -n`';
    context.report({ rule: 'shell-changes-text', severity: 'warning', message, place });
  }
  const encoded = Buffer.from(stringOf(input)).toString('base64');
  return flags ? textAt(encoded, place) : textAt(encoded.replace(/.{76}(?!$)/g, '$&\n'), place, encoded !== '');
}

const REFERENCE = /\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/g;

/** A file that cannot be opened goes on by name, and its variables then count as placeholders. */
function envsubst([list]: string[], context: Filtering): Stream | undefined {
  const { stdin, variables, report } = context;
  const input = textIn(stdin, context);
  if (!input) return stdin;
  const { snippet } = input;
  const listed = list?.match(/\w+/g);
  let length = 0;
  const lines = snippet.lines.map((line, row) =>
    line.replace(REFERENCE, (written, braced: string | undefined, bare: string, column: number) => {
      const [name, place] = [braced ?? bare, placeAt(snippet, row, column)];
      if (listed && !listed.includes(name)) return written;
      const { value, isExported } = variables.get(name) ?? {};
      const fault =
        value !== undefined && !isExported && !variables.exportsAll
          ? unsetFault(name, 'the page does not export it, so envsubst does not see it', place)
          : doubtAboutUnset(name, snippet, place, variables, 'envsubst');
      if (fault) report(fault);
      length += value?.length ?? 0;
      const isUsable = value !== undefined && !value.includes('\n') && length < LIMITS.blockCharacters;
      return isUsable ? unmask(value) : written;
    }),
  );
  return { snippet: { ...snippet, lines }, endsLine: input.endsLine };
}

export const unsetFault = (name: string, why: string, place: Place): Fault => ({
  rule: 'variable-unset',
  message: `\`$${name}\` is empty here: ${why}`,
  place,
});

/** For a variable in a manifest's `text`: that it is a slip, or was meant for a container and not for `expander`. */
export function doubtAboutUnset(
  name: string,
  text: Snippet,
  place: Place,
  variables: Variables,
  expander: string,
): Fault | undefined {
  if (variables.get(name)) return undefined;
  // A variable that is all of a field's value, or a part of one word, is a blank for the reader.
  const isBlank = /^\s*(?:- )?(?:[\w./-]+: +)?\S+\s*(?:#|$)/.test(text.lines[place.line - text.line] ?? '');
  const isOwn = new RegExp(String.raw`\b(?:name: *["']?${name}\b|for ${name} |${name}=)`).test(textOf(text));
  if (/^[a-z\d]/.test(name) ? !isBlank : isOwn && !isBlank) {
    const message = `${expander} empties \`$${name}\`, which the page never sets, so the stored text is not the one shown`;
    return { rule: 'shell-changes-text', severity: 'warning', message, place };
  }
  const slip = variables.slipBehind(name);
  return slip ? unsetFault(name, slip, place) : undefined;
}
