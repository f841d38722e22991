import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { diskWorkspace, pathFrom } from './disk.js';
import { realLocation } from './root.js';
import type { Workspace } from './workspace.js';

/** A file or folder that an option names. Unlike a page's, it may be outside the root, in a workspace of its own. */
export interface Location {
  path: string;
  outside?: Workspace;
}

/** `given` is tried from the current folder, then from the root. */
export function locationOf(root: string, given: string): Location {
  const real = realLocation(existsSync(given) || !existsSync(join(root, given)) ? given : join(root, given));
  const path = pathFrom(root, real);
  return path === undefined ? { path: basename(real), outside: diskWorkspace(dirname(real)) } : { path };
}
