// What a page leaves for its reader to fill in. The surer a mark is, the more places it counts in.
import type { Path } from '../../base/json.js';
import { locate, type Manifest } from '../../model/source/manifest.js';

/** `<name>`, `$VAR`, `${VAR}` and `$(command)`. */
export const PLACEHOLDER = /<[^<>\s=][^<>]{0,200}>|\$\{[^}]{1,200}\}|\$\([^)]{1,200}\)|\$[A-Za-z_]\w*/;

/** Each pattern stands under an example of what it matches. A test holds the two together. */
export const MARKS = {
  /** In any field but those that hold a program's own input. */
  sure: {
    '<a name>': /<[a-z][\w -]*>/,
    YOUR_KEY: /\b(?:YOUR[-_]|REPLACE[-_]|CHANGE_?ME)/,
    'Always | Never': /^[\w-]+(?: \| [\w-]+)+$/,
  },
  /** In a name, a label, or a field that takes no text. */
  likely: {
    '{{ name }}': /\{\{.*\}\}|\{[\w-]+\}/,
    POD_NAME: /\b(?:[A-Z]+_[A-Z_]+|YOUR\w*|REPLACE\w*|CHANGE_?ME|__[A-Z][A-Z_]*)\b/,
    xxx: /\b[xX]{3,}\b|\.\.\.|…/,
    'paste it here': /^(?=.*\b(?:your|here|paste|insert|replace|encoded|base64)\b)[a-z][\w'-]*(?: [\w'.-]+)+$/i,
    '8 / 4 = 2': /^\d\w* [*/+x-] \d.* = /,
    'YYYY-MM-DD': /^YYYY-MM/i,
  },
  /** Only in a value that its field refuses, so these can be wide. */
  possible: {
    your_key:
      /(?<![a-z])(?:your|here|placeholder|insert|replace|paste|redacted|encoded|todo|tbd|x{3,})(?![a-z])|\*{2,}/i,
    'xx.xx.xx.xx': /(?:^|\.)x{1,2}\.x{1,2}(?:\.|$)/i,
    'TWO-WORDS': /^[A-Z][A-Z\d]*(?:[_-][A-Z\d]+)+$/,
    '[name]': /[[{][A-Za-z][\w -]*[\]}]/,
    'this or that': /^[\w-]+(?:(?: or | ?\| ?)[\w-]+)+$/,
  },
  /** No object can have these names, which say what goes in their place. */
  name: {
    NAME: /^[A-Z][A-Z_\d-]*[A-Z\d]$/,
    myPod: /^(?:my|your)[_A-Z]\w+$/,
    pod_name: /^\w+(?:_n|N)ame(?:_?space)?$/,
  },
} satisfies Record<string, Record<string, RegExp>>;

export const hasMark = (level: keyof typeof MARKS, text: string): boolean =>
  Object.values(MARKS[level]).some((pattern) => pattern.test(text));

/**
 * Whether a field has only a comment for a value, or a lone letter for a number, as in `replicas: N`. YAML reads those as
 * null and sometimes as a boolean, so the line decides.
 */
export function isLeftOpen(manifest: Manifest, path: Path, by: 'comment' | 'letter'): boolean {
  const line = manifest.snippet.lines[locate(manifest, path).line - manifest.snippet.line] ?? '';
  return (by === 'comment' ? /\w: +#/ : /\w: [a-z]\s*(?:#|$)/i).test(line);
}
