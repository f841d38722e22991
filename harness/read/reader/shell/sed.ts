// sed, as pages use it to fill in a template: plain substitutions. It is never run.
import { LIMITS } from '../../../model/source/limits.js';
import { type Snippet, textOf } from '../../../model/source/snippet.js';

export interface Sed {
  substitutions: Substitution[];
  /** Empty when it reads its stdin. */
  files: string[];
}

interface Substitution {
  from: RegExp;
  to: string;
}

const SCRIPT = /^s([/|#,@:!~])((?:(?!\1).)+)\1((?:(?!\1).)*)\1(g?)$/;

/** These mean the same to every sed and to JavaScript. With one `.*` at most, no pattern can spin. */
const PLAIN_PART = String.raw`(?:[^\\^$*+?|()[\]{}\x60]|\\[./$])*`;
const PLAIN_PATTERN = new RegExp(String.raw`^\^?${PLAIN_PART}(?:\.\*${PLAIN_PART})?\$?$`);
const LONGEST_LINE = 2000;
/** Only the reader's shell knows what a variable holds. */
const PLAIN_REPLACEMENT = /^[^\\&$`]*$/;

const IN_PLACE = ['-i', '--in-place'];

/** Undefined unless the arguments ask for nothing but such substitutions. */
export function parseSed(words: string[]): Sed | undefined {
  const given = words.filter((word) => ![...IN_PLACE, '-E', '-r'].includes(word));
  const scripts = given.includes('-e') ? given.filter((_, index) => given[index - 1] === '-e') : given.slice(0, 1);
  const files = given.filter((word) => word !== '-e' && !scripts.includes(word));
  const substitutions = scripts.flatMap((script) => {
    const [, , from = '', to = '', flags] = SCRIPT.exec(script) ?? [];
    return from !== '' && PLAIN_PATTERN.test(from) && PLAIN_REPLACEMENT.test(to)
      ? [{ from: new RegExp(from, flags), to }]
      : [];
  });
  const isPlain = substitutions.length === scripts.length && !files.some((word) => word.startsWith('-'));
  return isPlain && scripts.length > 0 ? { substitutions, files } : undefined;
}

/** Each line keeps its number, so a fault is shown in the template. Undefined if the text outgrows a block. */
export function substituted(template: Snippet, { substitutions }: Sed): Snippet | undefined {
  let text = template;
  for (const { from, to } of substitutions) {
    const before = textOf(text);
    if (from.source.includes('.*') && text.lines.some(({ length }) => length > LONGEST_LINE)) return undefined;
    if (before.length + before.split(from).length * to.length > LIMITS.blockCharacters) return undefined;
    text = {
      ...text,
      lines: text.lines.map((line) =>
        line.replace(from, (match, offset) => (match === '' && offset > 0 && from.source === '.*' ? '' : to)),
      ),
    };
  }
  return text;
}
