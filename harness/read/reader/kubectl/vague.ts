// What authors write in a command for the reader to fill in.

import { hasMark, PLACEHOLDER } from '../placeholders.js';
import type { Kubectl } from './parse.js';

const BLANK = /(?<!\$)\{([A-Za-z_][\w.-]{0,80})\}|\[([A-Za-z_][\w.-]{0,80})\]|`([^`]{1,200})`|%([A-Z_]{2,80})%/g;
/** In these, braces and brackets mean what they say. */
const CODE_FLAGS = ['patch', 'overrides', 'output', 'for', 'sort-by', 'template'];

/** A word in one of these stands for a number or a duration. */
const NUMBER_FLAGS = /^(?:(?:current-)?replicas|tail|since|timeout|port|min|max|value|(?:to-)?revision|grace-period)$/;

/** Dots for more words, a usage line's brackets, a remark, or another shell's way to continue a line. */
const NO_ARGUMENT = /\.{3}|^[[(]|[\])]$|^(?:\/\/|[`^\\]|\s*)$|[^ -~]|\$/;
/** Capitals for both a key and its value, or a word for a taint's effect. */
const SYNOPSIS = /^(?:\.{3}|…)$|^[A-Z][A-Z_\d]+=[A-Z][A-Z_\d]+(?::|$)|:(?:\w+_)?(?:effect|EFFECT)\w*-?$/;

const plain = (word: string): string =>
  word.replace(BLANK, (_, braced, bracketed, quoted, ofCmd) => `<${braced ?? bracketed ?? quoted ?? ofCmd}>`);
const plainName = (word: string): string =>
  word.includes('=')
    ? plain(word)
    : plain(word).replace(/[^/]+/g, (name) => (hasMark('name', name) ? `<${name}>` : name));

/** The command with `{name}`, `[name]`, `NAME` and a command in backticks each written as `<name>`. */
export function withPlainBlanks(kubectl: Kubectl): Kubectl {
  const flags = [...kubectl.flags].map(([name, values]): [string, (string | undefined)[]] => {
    const rewrite = (value: string): string =>
      name === 'namespace'
        ? plainName(value)
        : plain(NUMBER_FLAGS.test(name) ? value.replace(/^[a-z][a-z_-]*$/i, '<$&>') : value);
    return [name, CODE_FLAGS.includes(name) ? values : values.map((value) => value && rewrite(value))];
  });
  return { ...kubectl, operands: kubectl.operands.map(plainName), flags: new Map(flags) };
}

export const isVague = (operand: string): boolean => PLACEHOLDER.test(operand) || NO_ARGUMENT.test(operand);

const isBlankValue = (value = ''): boolean => PLACEHOLDER.test(value) || /^[A-Z][A-Z_\d]*$|\.{3}|…/.test(value);

/** Whether kubectl may object to what a reader would not type. Then only its word on the names of flags counts. */
export const isLoose = ({ isInexact, operands, flags }: Kubectl): boolean =>
  isInexact ||
  operands.some(isVague) ||
  [...flags].some(([name, values]) => !['namespace', 'filename', 'patch'].includes(name) && values.some(isBlankValue));

/** Whether the change itself is left to the reader, and not only the object's name. */
export function hasBlankChange(verb: string, settings: string[], flags: string[]): boolean {
  const isSynopsis = ['label', 'annotate', 'taint'].includes(verb) && settings.some((word) => SYNOPSIS.test(word));
  return isSynopsis || [...settings, ...flags].some((word) => PLACEHOLDER.test(word));
}
