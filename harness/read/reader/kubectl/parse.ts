// Splits a kubectl command line into the parts from which it is rebuilt. Whether they make sense is for kubectl to say.

import { unwrapped } from '../shell/programs.js';
import { type Flag, flagsOf, verbBelow } from './table.js';

export interface Kubectl {
  /** Such as "get" or "rollout status". Empty if the first word is none of kubectl's, and then that is an operand. */
  verb: string;
  operands: string[];
  /** The words after `--`. */
  trailing?: string[];
  /** By long name. One that is given no value has `undefined`. */
  flags: Map<string, (string | undefined)[]>;
  /** The flags that the table lacks, without their values. */
  unknownFlags: string[];
  /** Whether the line may be no complete kubectl command: it breaks off, or is for `oc`, which takes more. */
  isInexact: boolean;
  /** Whether its `namespace` flag stands for that of the reader's context. */
  hasContextNamespace?: boolean;
}

const NAMES = /^(?:.*\/|microk8s\.)?(?:kubectl(?:\.exe)?|k|(oc))$/;
const LONG_FLAG = /^--([A-Za-z][\w-]*)(?:=(.*))?$/s;

/** Undefined for any other program. */
export function parseKubectl(words: string[]): Kubectl | undefined {
  const [program = '', ...given] = unwrapped(words);
  const name = NAMES.exec(program);
  if (!name) return undefined;
  // minikube parts its own flags from kubectl's in this way.
  const { verb, rest } = withoutVerb(given[0] === '--' ? given.slice(1) : given, '');
  const parsed: Kubectl = { verb, operands: [], flags: new Map(), unknownFlags: [], isInexact: Boolean(name[1]) };
  const known = flagsOf(verb);
  const remaining = rest.values();
  const add = ({ name, takesValue }: Flag, attached: string | undefined): void => {
    const value = attached ?? (takesValue ? remaining.next().value : undefined);
    if (takesValue && value === undefined) parsed.isInexact = true;
    else parsed.flags.set(name, [...(parsed.flags.get(name) ?? []), value]);
  };

  for (const word of remaining) {
    const [, long, attached] = LONG_FLAG.exec(word) ?? [];
    if (word === '--') parsed.trailing = [...remaining];
    else if (long) {
      const flag = known.find(({ name }) => name === long.replaceAll('_', '-'));
      if (flag) add(flag, attached);
      else parsed.unknownFlags.push(`--${long}`);
    } else if (/^-[A-Za-z]/.test(word)) {
      const { flags, unknown } = shortFlagsIn(word.slice(1), known);
      for (const [flag, value] of flags) add(flag, value);
      if (unknown) parsed.unknownFlags.push(`-${unknown}`);
    } else if (word.startsWith('-')) parsed.isInexact = true;
    else parsed.operands.push(word);
  }
  return parsed;
}

/** Flags may stand before the verb. As kubectl does, we take one that is not known by then to have a value. */
function withoutVerb(words: string[], parent: string): { verb: string; rest: string[] } {
  const switches = flagsOf(parent).flatMap(({ name, short, takesValue }) =>
    takesValue ? [] : [`--${name}`, `-${short}`],
  );
  let index = 0;
  for (let word = words[0]; word?.startsWith('-') && word !== '--'; word = words[index])
    index += /^(?:--[^=]+|-.)$/.test(word) && !switches.includes(word) ? 2 : 1;
  const verb = verbBelow(parent, words[index] ?? '');
  return verb ? withoutVerb(words.toSpliced(index, 1), verb) : { verb: parent, rest: words };
}

/** Reads the letters of `-it`, `-nteam` or `-o=yaml`. */
function shortFlagsIn(letters: string, known: Flag[]): { flags: [Flag, string | undefined][]; unknown?: string } {
  const flags: [Flag, string | undefined][] = [];
  for (const [index, letter] of letters.split('').entries()) {
    const flag = known.find(({ short }) => short === letter);
    if (!flag) return { flags, unknown: /[A-Za-z]/.test(letter) ? letter : undefined };
    const after = letters.slice(index + 1);
    const hasValue = after.startsWith('=') || (flag.takesValue && after !== '');
    flags.push([flag, hasValue ? after.replace(/^=/, '') : undefined]);
    if (hasValue) break;
  }
  return { flags };
}

export const valuesOf = ({ flags }: Kubectl, name: string): string[] =>
  (flags.get(name) ?? []).map((value) => value ?? 'true');

export const flagOf = (kubectl: Kubectl, name: string): string | undefined => valuesOf(kubectl, name).at(-1);

/** "key=value", split at the first sign. */
export function splitPair(pair: string): [string, string] {
  const sign = pair.indexOf('=');
  return sign < 0 ? [pair, ''] : [pair.slice(0, sign), pair.slice(sign + 1)];
}
