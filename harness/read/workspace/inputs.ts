import { isManifestFile } from './file-types.js';
import { ancestorsOf, isWithin, type Workspace } from './workspace.js';

/** What some work read of a workspace, by real path. If none of it changes, the work gives the same result. */
export class Inputs {
  /** Each path that was looked for, found or not, and each link on the way to one. */
  readonly paths = new Set<string>();
  /** Each folder that was listed, for the manifests in it or below it. */
  readonly folders = new Set<string>();
  /** Each folder of which every file counts, as a chart's does. */
  readonly trees = new Set<string>();

  /** `workspace`, with each use of it recorded here. */
  record(workspace: Workspace): Workspace {
    const resolve: Workspace['resolve'] = (path) => {
      // Recorded first, since a link that leads out of the root throws.
      this.paths.add(path);
      const resolved = workspace.resolve(path);
      for (const each of [resolved.real, ...resolved.links]) this.paths.add(each);
      return resolved;
    };
    return {
      resolve,
      read(path, maxBytes) {
        resolve(path);
        return workspace.read(path, maxBytes);
      },
      list: (folder) => {
        this.folders.add(resolve(folder).real);
        return workspace.list(folder);
      },
    };
  }

  /** Whether a change to any of these real paths could change what was read. */
  includeAny(changed: Iterable<string>): boolean {
    for (const path of changed) {
      if (this.paths.has(path) || [...this.trees].some((folder) => isWithin(path, folder))) return true;
      if (isManifestFile(path) && ancestorsOf(path).some((folder) => this.folders.has(folder))) return true;
    }
    return false;
  }
}
