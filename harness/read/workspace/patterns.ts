// The two languages of paths: the config's lists read as .gitignore does, and the command line's as a shell's globs.
import { posix } from 'node:path';
import { expand as expandBraces } from 'brace-expansion';
import ignore from 'ignore';
import picomatch from 'picomatch';
import { InputError } from '../../base/errors.js';
import { typeAt, type Workspace } from './workspace.js';

export type Matcher = (path: string) => boolean;

/** Tests a path against globs. A glob that matches a folder matches all that is in it. */
export function globMatcher(globs: string[]): Matcher {
  const tidy = globs.map((glob) => posix.normalize(glob).replace(/\/$/, '').replace(/^\.$/, '**'));
  const isMatch = picomatch(
    tidy.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  // A second argument, such as the index from `filter`, would make picomatch return an object, which is truthy.
  return (path) => isMatch(path);
}

/** A path of the config in its plain form, however it is spelt: `./docs/`, `/docs` and `.\docs` are all `docs`. */
export function configPath(written: string): string {
  const slashed = written.replace(/\\(?=[\p{L}\p{N}_.]|$)/gu, '/');
  return posix.normalize(slashed.replace(/^\/+/, '')).replace(/(.)\/$/, '$1');
}

/** Whether an entry of the config matches at any depth. */
export const isBareName = (entry: string): boolean => !/^\.?[/\\]/.test(entry) && !configPath(entry).includes('/');

/** Each becomes a pattern that every file is tested against. */
const MOST_EXPANSIONS = 1000;

const withBraces = (path: string): string =>
  path.replace(/@\(([^()]*\|[^()]*)\)/g, (_, choices: string) => `{${choices.replaceAll('|', ',')}}`);

/**
 * The lines of a .gitignore that say what one entry of the config does. Beyond git's own syntax, an entry may start
 * with `./`, hold `{a,b}` or `@(a|b)`, or be a real path with brackets in it.
 */
function linesFor(entry: string, workspace: Workspace): string[] {
  const sign = entry.startsWith('!') ? '!' : '';
  const written = entry.slice(sign.length);
  const path = configPath(written);
  if (path === '.') return [`${sign}*`];
  const anchor = isBareName(written) ? '' : '/';
  const isLiteral = typeAt(workspace, path) !== undefined;
  const patterns = isLiteral
    ? [path.replace(/[[\]*?#]/g, '\\$&')]
    : expandBraces(withBraces(path), { max: MOST_EXPANSIONS + 1 });
  if (patterns.length > MOST_EXPANSIONS)
    throw new InputError(
      'CONFIG',
      `\`${entry}\` in the config stands for more than ${MOST_EXPANSIONS} patterns. Use \`*\`.`,
    );
  return patterns.map((pattern) => `${sign}${anchor}${pattern}${written.endsWith('/') ? '/' : ''}`);
}

/** Tests a file's path against a list of the config. */
export function listMatcher(entries: string[], workspace: Workspace, ignoreCase = false): Matcher {
  const rules = ignore({ ignoreCase, allowRelativePaths: true });
  rules.add(entries.flatMap((entry) => linesFor(entry, workspace)));
  return (path) => rules.ignores(path);
}
