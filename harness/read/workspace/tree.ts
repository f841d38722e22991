// Links are followed in one place, so that the disk and a git revision agree on where a path leads.
import { posix } from 'node:path';
import { type FolderEntry, inside, type Resolved, Unreadable, type Workspace } from './workspace.js';

/** Linux gives up with ELOOP after as many. */
const MAX_LINKS = 40;

/** Files, folders and links as they are stored. No path given to it passes through a link. */
export interface Tree {
  typeOf(path: string): FolderEntry['type'] | undefined;
  /** The path, from the root, that a link points at. Undefined if that is outside the root. */
  targetOf(link: string): string | undefined;
  /** Undefined for a file that is larger than `maxBytes`. */
  read(file: string, maxBytes: number): Uint8Array | undefined;
  list(folder: string): FolderEntry[];
}

export function workspaceOf(tree: Tree): Workspace {
  return {
    resolve: (path) => resolveIn(tree, path),
    read(path, maxBytes) {
      const { real, type } = resolveIn(tree, path);
      if (type !== 'file') return undefined;
      const bytes = tree.read(real, maxBytes);
      if (!bytes) throw Unreadable.tooLarge(path, maxBytes);
      return bytes;
    },
    list(folder) {
      const { real, type } = resolveIn(tree, folder);
      return type === 'folder' ? tree.list(real) : undefined;
    },
  };
}

function resolveIn(tree: Tree, given: string): Resolved {
  const links: string[] = [];
  const follow = (path: string | undefined): Resolved => {
    // The repository's own folder can hold credentials, and no page has a use for it.
    if (path === undefined || /(^|\/)\.git(\/|$)/i.test(path)) throw Unreadable.outside(given);
    const names = path.split('/');
    for (let count = 1; ; count++) {
      const here = names.slice(0, count).join('/');
      const type = tree.typeOf(here);
      if (type === 'link') {
        if (links.push(here) > MAX_LINKS) return { real: path, links };
        const target = tree.targetOf(here);
        return follow(target && posix.join(target, ...names.slice(count)));
      }
      if (count === names.length) return { real: path, links, type };
      if (type !== 'folder') return { real: path, links };
    }
  };
  return follow(inside(given));
}
