import { posix } from 'node:path';
import { type Resolved, typeAt, Unreadable, type Workspace } from './workspace.js';

/** Which files a page may have docprobe read. */
export interface Readable {
  includes(real: string): boolean;
  /** Completes "… is not read, since". */
  whyNot: string;
}

/** The workspace as a page sees it. What is not readable is in no listing, and a path that leads to it throws. */
export function restricted(workspace: Workspace, readable: Readable): Workspace {
  const isWithheld = ({ real, type }: Resolved): boolean =>
    // git knows no empty folder.
    type !== undefined && !readable.includes(real) && workspace.list(real)?.length !== 0;
  const resolve = (path: string): Resolved => {
    const resolved = workspace.resolve(path);
    if (isWithheld(resolved)) throw Unreadable.withheld(path, readable.whyNot);
    return resolved;
  };
  return {
    resolve,
    read: (path, maxBytes) => (resolve(path).type ? workspace.read(path, maxBytes) : undefined),
    list(folder) {
      const { real } = resolve(folder);
      return workspace.list(folder)?.filter(({ name, type }) => {
        const path = posix.join(real, name);
        if (type !== 'link') return readable.includes(path);
        return !typeAt(workspace, path) || !isWithheld(workspace.resolve(path));
      });
    },
  };
}
