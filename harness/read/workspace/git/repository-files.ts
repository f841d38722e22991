// Which files belong to a repository. They are listed, and not matched against .gitignore, so that no other spelling
// of a name gets past on a disk that ignores letter case.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { workTreeOf } from '../root.js';
import { ancestorsOf } from '../workspace.js';
import { fieldsOf, git, tryGit } from './git.js';

/** Tests the real path of a file or a folder. */
export type Membership = (real: string) => boolean;

/** What git tracks, or would with `git add`. Outside git, and in a root that is itself ignored, that is everything. */
export function unignoredIn(root: string): Membership {
  const top = workTreeOf(root);
  const isListed = listedIn(root, ['--cached', '--others', '--exclude-standard']);
  let isWhole: boolean | undefined;
  return (real) => {
    isWhole ??= !top || (top !== root && tryGit(root, ['check-ignore', '--quiet', '.']) !== undefined);
    return isWhole || isListed(real);
  };
}

/** What git tracks. Outside git, that is nothing. */
export const trackedIn = (root: string): Membership => (workTreeOf(root) ? listedIn(root, ['--cached']) : () => false);

/** git is asked only when the first path is tested. */
function listedIn(repository: string, flags: string[]): Membership {
  let listed: Set<string> | undefined;
  const nested = new Map<string, Membership>();
  return (real) => {
    listed ??= withFolders(fieldsOf(git(repository, ['ls-files', '-z', ...flags])));
    if (listed.has(real.normalize())) return true;
    // git lists a submodule, or another repository inside this one, as one entry.
    const inner = ancestorsOf(real).find((folder) => listed?.has(folder.normalize())) ?? '.';
    if (inner === '.' || !existsSync(join(repository, inner, '.git'))) return false;
    const isInInner = nested.get(inner) ?? listedIn(join(repository, inner), flags);
    nested.set(inner, isInInner);
    return isInInner(real.slice(inner.length + 1));
  };
}

function withFolders(files: string[]): Set<string> {
  const paths = new Set(['.']);
  for (const file of files) {
    for (let path = file.normalize().replace(/\/$/, ''); !paths.has(path); path = posix.dirname(path)) paths.add(path);
  }
  return paths;
}
