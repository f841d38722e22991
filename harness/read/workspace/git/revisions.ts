import { InputError } from '../../../base/errors.js';
import type { Run } from '../../../model/result/schema.js';
import { workTreeOf } from '../root.js';
import { fieldsOf, git, tryGit } from './git.js';

export interface Base {
  /** The commit that the revision names. */
  tip: string;
  /** Where HEAD left it. Later commits on the base are not this branch's doing. */
  mergeBase: string;
}

export function findBase(root: string, ref: string): Base {
  const firstLine = (...args: string[]): string | undefined => tryGit(root, args)?.toString().trim();
  const tip = firstLine('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
  const mergeBase = tip && firstLine('merge-base', tip, 'HEAD');
  if (tip && mergeBase) return { tip, mergeBase };

  const branch = ref.replace(/^origin\//, '');
  const isFetchable = /^[\w./-]+$/.test(ref) && !tip;
  const fetch = isFetchable ? `origin ${branch}:${branch === ref ? ref : `refs/remotes/${ref}`}` : 'origin';
  if (firstLine('rev-parse', '--is-shallow-repository') === 'true') {
    const message = `this clone is shallow, and lacks the history back to ${ref}. Run: git fetch --unshallow ${fetch}`;
    throw new InputError('SHALLOW_CLONE', message);
  }
  if (tip) throw new InputError('UNRELATED', `${ref} shares no history with HEAD. Choose one from: git branch --all`);
  throw new InputError('UNKNOWN_REF', `git knows no revision ${ref}. Check the name, or run: git fetch ${fetch}`);
}

/** The tracked files that a sparse checkout keeps off the disk. */
export function filesNotCheckedOut(root: string): string[] {
  if (!tryGit(root, ['config', '--bool', 'core.sparseCheckout'])?.includes('true')) return [];
  return fieldsOf(git(root, ['ls-files', '-z', '-t'])).flatMap((entry) => (entry[0] === 'S' ? [entry.slice(2)] : []));
}

/** The commit that the work tree is on, and which of `files` differ from it. Undefined where git cannot tell. */
export function readHead(
  root: string,
  files: string[],
): (NonNullable<Run['revision']> & { edited: string[] }) | undefined {
  if (!workTreeOf(root)) return undefined;
  try {
    const commit = git(root, ['rev-parse', 'HEAD']).toString().trim();
    if (files.length === 0) return { commit, dirty: false, edited: [] };
    const committed = new Set(fieldsOf(git(root, ['ls-files', '-z', '--recurse-submodules'])));
    const modified = fieldsOf(git(root, ['diff', '-z', '--name-only', '--relative', 'HEAD', '--']));
    // A modified submodule is listed by its folder.
    const isModified = (file: string): boolean => modified.some((path) => `${file}/`.startsWith(`${path}/`));
    const edited = files.filter((file) => !committed.has(file) || isModified(file));
    return { commit, dirty: edited.length > 0, edited };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
