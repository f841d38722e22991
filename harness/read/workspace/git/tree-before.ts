import { posix } from 'node:path';
import { groupBy } from '../../../base/group.js';
import { isDocsPage, isManifestFile } from '../file-types.js';
import type { Tree } from '../tree.js';
import { ancestorsOf, type FolderEntry, inside, isWithin } from '../workspace.js';
import type { Blob, Changes } from './changes.js';
import { git } from './git.js';

/**
 * The work tree with the changes undone, with no checkout. What git does not report is the same on both sides, so an
 * ignored or generated file is never laid to the change.
 */
export function treeBefore(now: Tree, { paths }: Changes): Tree {
  const oldFiles = [...paths].flatMap(([path, blob]) => (blob ? [path] : []));
  const oldFolders = new Set(oldFiles.flatMap(ancestorsOf));
  const oldEntries = groupBy([...oldFiles, ...oldFolders], (path) => (path === '.' ? undefined : posix.dirname(path)));
  const changedFolders = new Set([...paths.keys()].flatMap(ancestorsOf));
  const replacedFolders = [...oldFolders].filter((folder) => paths.has(folder));
  const contentOf = blobReader(paths);

  function typeOf(path: string): FolderEntry['type'] | undefined {
    if (path === '.' || oldFolders.has(path)) return 'folder';
    if (paths.has(path)) return paths.get(path)?.type;
    // A folder that has become a link or a file holds only what the commit says.
    if (replacedFolders.some((folder) => isWithin(path, folder))) return undefined;
    const isNewFolder = changedFolders.has(path) && list(path).length === 0;
    return isNewFolder ? undefined : now.typeOf(path);
  }

  function list(folder: string): FolderEntry[] {
    if (!changedFolders.has(folder)) return now.list(folder);
    const present = paths.has(folder) ? [] : now.list(folder).map(({ name }) => posix.join(folder, name));
    return [...new Set([...present, ...(oldEntries.get(folder) ?? [])])].sort().flatMap((path) => {
      const type = typeOf(path);
      return type ? [{ name: posix.basename(path), type }] : [];
    });
  }

  return {
    typeOf,
    list,
    targetOf(link) {
      const target = contentOf(link)?.toString();
      if (target === undefined) return now.targetOf(link);
      return target.startsWith('/') ? undefined : inside(posix.join(posix.dirname(link), target));
    },
    read(file, maxBytes) {
      const bytes = contentOf(file);
      if (!bytes) return now.read(file, maxBytes);
      return bytes.length > maxBytes ? undefined : bytes;
    },
  };
}

/** Reads old contents by path. Starting git is what costs, so the first read gets every page and manifest. */
function blobReader(paths: Changes['paths']): (path: string) => Buffer | undefined {
  const contents = new Map<string, Buffer>();
  const likely = [...paths].flatMap(([path, blob]) =>
    blob && (isDocsPage(path) || isManifestFile(path)) ? [blob] : [],
  );
  return (path) => {
    const blob = paths.get(path);
    if (!blob) return undefined;
    if (!contents.has(blob.id)) {
      const wanted = [blob, ...likely.splice(0)];
      for (const [repository, blobs] of groupBy(wanted, (each) => each.repository))
        readBlobs(repository, blobs, contents);
    }
    return contents.get(blob.id);
  };
}

/** `git cat-file --batch` prints each as a line of "ID blob SIZE", its bytes, and a line end. */
function readBlobs(repository: string, blobs: Blob[], into: Map<string, Buffer>): void {
  const output = git(repository, ['--work-tree=.', 'cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
  let offset = 0;
  for (const { id } of blobs) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start - 1).split(' ')[2]);
    // Git answers "ID missing" for a blob that it cannot get, and reading it alone gives the error.
    into.set(id, Number.isNaN(size) ? git(repository, ['cat-file', 'blob', id]) : output.subarray(start, start + size));
    offset = start + size + 1;
  }
}
