// What differs between a commit and the work tree, submodules included.
import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { diskTree } from '../disk.js';
import { fieldsOf, git, tryGit } from './git.js';

const [LINK_MODE, SUBMODULE_MODE, NO_MODE] = ['120000', '160000', '000000'];

/** A file or link of the commit. */
export interface Blob {
  type: 'file' | 'link';
  id: string;
  /** A folder in which git finds it. A submodule has objects of its own. */
  repository: string;
}

export interface Changes {
  /** Each path that differs, untracked ones too, with what the commit has there. */
  paths: Map<string, Blob | undefined>;
  /** From the old path to the new. */
  renames: Map<string, string>;
  /** The links that either side has, changed or not. */
  links: string[];
  /** The submodules that moved on from a commit which this clone lacks. */
  unknown: string[];
}

export function changesSince(root: string, commit: string): Changes {
  const changes: Changes = { paths: new Map(), renames: new Map(), links: [], unknown: [] };
  addWorkTree(changes, root, '.', commit);
  const tracked = fieldsOf(git(root, ['ls-files', '-z', '--stage', '--recurse-submodules']));
  for (const entry of tracked)
    if (entry.startsWith(LINK_MODE)) changes.links.push(entry.slice(entry.indexOf('\t') + 1));
  const disk = diskTree(root);
  for (const [path, old] of changes.paths)
    if (old?.type === 'link' || disk.typeOf(path) === 'link') changes.links.push(path);
  return changes;
}

/** Adds the changes of the repository or submodule at `folder`. With no `commit`, all of its files are new. */
function addWorkTree(changes: Changes, root: string, folder: string, commit: string | undefined): void {
  const repository = join(root, folder);
  const listed = git(repository, ['ls-files', '-z', '--others', '--exclude-standard', ...(commit ? [] : ['--cached'])]);
  // An untracked repository inside this one is listed as a folder. Like an ignored file, it is no part of the change.
  for (const path of fieldsOf(listed)) if (!path.endsWith('/')) changes.paths.set(posix.join(folder, path), undefined);
  if (!commit) return;

  const flags = ['-z', '--raw', '--no-abbrev', '--find-renames', '--relative', '--ignore-submodules=none'];
  const fields = fieldsOf(git(repository, ['diff', ...flags, commit, '--'])).values();
  const nextPath = (): string => posix.join(folder, fields.next().value ?? '');
  for (const header of fields) {
    const [oldMode = '', newMode, id = '', , status = ''] = header.slice(1).split(' ');
    const oldPath = nextPath();
    const newPath = status.startsWith('R') ? nextPath() : oldPath;
    if (newPath !== oldPath) changes.renames.set(oldPath, newPath);
    if (newMode !== NO_MODE && newMode !== SUBMODULE_MODE && !changes.paths.has(newPath))
      changes.paths.set(newPath, undefined);

    const isCheckedOut = newMode === SUBMODULE_MODE && existsSync(join(root, newPath, '.git'));
    if (oldMode !== SUBMODULE_MODE) {
      if (oldMode !== NO_MODE) changes.paths.set(oldPath, blobOf(oldMode, id, repository));
      if (isCheckedOut) addWorkTree(changes, root, newPath, undefined);
    } else if (isCheckedOut && newPath === oldPath && hasCommit(join(root, newPath), id)) {
      addWorkTree(changes, root, newPath, id);
    } else {
      if (isCheckedOut) addWorkTree(changes, root, newPath, undefined);
      addOldSubmodule(changes, root, oldPath, id);
    }
  }
}

/** Adds every file of a submodule that is no longer at `folder`. Git keeps its objects after it is removed. */
function addOldSubmodule(changes: Changes, root: string, folder: string, commit: string): void {
  const modules = git(root, ['rev-parse', '--git-path', 'modules']).toString().trim();
  const repository = resolve(root, modules, folder);
  const tree = existsSync(repository)
    ? tryGit(repository, ['--work-tree=.', 'ls-tree', '-r', '-z', commit])
    : undefined;
  if (!tree) changes.unknown.push(folder);
  for (const entry of tree ? fieldsOf(tree) : []) {
    const [, mode = '', id = '', path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    if (path) changes.paths.set(posix.join(folder, path), blobOf(mode, id, repository));
  }
}

const hasCommit = (repository: string, id: string): boolean => tryGit(repository, ['cat-file', '-e', id]) !== undefined;

const blobOf = (mode: string, id: string, repository: string): Blob => ({
  type: mode === LINK_MODE ? 'link' : 'file',
  id,
  repository,
});
