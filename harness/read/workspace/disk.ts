import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.js';
import { type Tree, workspaceOf } from './tree.js';
import { type FolderEntry, inside, Unreadable, type Workspace } from './workspace.js';

const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];

/** The POSIX path of `path` from `root`, or undefined if it is not under it. */
export function pathFrom(root: string, path: string): string | undefined {
  const between = relative(root, path);
  return isAbsolute(between) ? undefined : inside(between.split(sep).join('/') || '.');
}

/** Undefined for a socket, a device or a pipe, which could block a read for ever. */
function typeOf(entry: Dirent | Stats): FolderEntry['type'] | undefined {
  if (entry.isSymbolicLink()) return 'link';
  if (entry.isDirectory()) return 'folder';
  return entry.isFile() ? 'file' : undefined;
}

/** The files on disk under `root`, which must be a real path. What is where is looked up only once. */
export function diskTree(root: string): Tree {
  function open<T>(path: string, use: (full: string) => T): T | undefined {
    // On Windows a backslash in a name is a separator, and could climb out.
    if (inside(path.replaceAll(sep, '/')) === undefined) throw Unreadable.outside(path);
    try {
      return use(join(root, path));
    } catch (cause) {
      if (cause instanceof Unreadable) throw cause;
      if (ABSENT.includes(codeOf(cause) ?? '')) return undefined;
      throw new Unreadable('UNREADABLE', `cannot read ${path}: ${messageOf(cause)}. Check its permissions.`, { cause });
    }
  }

  const types = new Map<string, FolderEntry['type'] | undefined>();
  const listings = new Map<string, FolderEntry[]>();
  return {
    typeOf(path) {
      if (!types.has(path))
        types.set(
          path,
          open(path, (full) => typeOf(lstatSync(full))),
        );
      return types.get(path);
    },
    targetOf: (link) => open(link, (full) => pathFrom(root, resolve(dirname(full), readlinkSync(full)))),
    read: (file, maxBytes) =>
      open(file, (full) => {
        if (pathFrom(root, realpathSync.native(full)) === undefined) throw Unreadable.outside(file);
        return statSync(full).size > maxBytes ? undefined : readFileSync(full);
      }),
    list(folder) {
      const known = listings.get(folder);
      if (known) return known;
      const entries = (open(folder, (full) => readdirSync(full, { withFileTypes: true })) ?? []).flatMap((entry) => {
        const type = typeOf(entry);
        return type ? [{ name: entry.name, type }] : [];
      });
      listings.set(folder, entries);
      return entries;
    },
  };
}

export const diskWorkspace = (root: string): Workspace => workspaceOf(diskTree(root));
