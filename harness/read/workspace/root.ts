import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../base/errors.js';
import { pathFrom } from './disk.js';
import { Unreadable } from './workspace.js';

/** The top of the git work tree that holds `folder`, if one does. */
export function workTreeOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Links are resolved up to the last name, so that a page which is a link is judged where it stands. */
export function realLocation(path: string): string {
  const full = resolve(path);
  if (isFolder(full)) return realpathSync.native(full);
  return dirname(full) === full ? full : join(realLocation(dirname(full)), basename(full));
}

/** The root for `paths`: the one given, else their git work tree, else the folder that holds them all. */
export function findRoot(paths: string[], given: string | undefined): string {
  if (given !== undefined) {
    if (!isFolder(given))
      throw new InputError('NO_ROOT', `--root ${given} is not a folder. Give the repository's root.`);
    return realpathSync.native(given);
  }
  const [first = realLocation('.'), ...others] = paths
    .map(realLocation)
    .map((path) => (isFolder(path) ? path : dirname(path)));
  let common = first;
  while (others.some((other) => pathFrom(common, other) === undefined) && dirname(common) !== common) {
    common = dirname(common);
  }
  return workTreeOf(common) ?? common;
}

/** A path from the command line, as a path of the workspace. */
export function workspacePath(root: string, path: string): string {
  const found = pathFrom(root, realLocation(path));
  if (found === undefined) throw Unreadable.outside(path);
  return found;
}
