import picomatch from 'picomatch';
import { globMatcher } from './patterns.js';
import { isWithin, typeAt, type Workspace } from './workspace.js';

export const isSearched = (folder: string): boolean => !folder.startsWith('.') && folder !== 'node_modules';

/** macOS keeps a file's attributes in one such beside it, in archives and on shared drives. */
const isAppleDouble = (name: string): boolean => name.startsWith('._');

/**
 * The files under `top`, sorted, but for hidden folders and dependencies. A link to a folder is followed, unless that
 * folder is already searched. A link to nothing, or out of the root, is listed as a file, for the caller to report.
 */
export function filesUnder(workspace: Workspace, top: string): string[] {
  if (typeAt(workspace, top) !== 'folder') return [];
  const files: string[] = [];
  const searched = [workspace.resolve(top).real];
  const search = (folder: string): void => {
    for (const { name, type } of workspace.list(folder) ?? []) {
      const path = folder === '.' ? name : `${folder}/${name}`;
      if (type === 'folder') {
        if (isSearched(name)) search(path);
      } else if (type === 'file' || typeAt(workspace, path) !== 'folder') {
        if (!isAppleDouble(name)) files.push(path);
      } else if (isSearched(name)) {
        const { real } = workspace.resolve(path);
        if (searched.some((each) => isWithin(real, each) || isWithin(each, real))) continue;
        searched.push(real);
        search(path);
      }
    }
  };
  search(top);
  return files.sort();
}

/** Whether a search of the root lists what is at `path`, and under that name. */
export function isFoundFromRoot(workspace: Workspace, path: string): boolean {
  const isLinked = typeAt(workspace, path) !== undefined && workspace.resolve(path).links.length > 0;
  return path === '.' || (path.split('/').every(isSearched) && !isLinked);
}

/** The folder in which a glob's matches lie. */
export const baseOf = (glob: string): string => picomatch.scan(glob).base || '.';

/** The files that a path of the command line stands for: itself, those in it, or those that it matches as a glob. */
export function filesFor(workspace: Workspace, target: string): string[] {
  const type = typeAt(workspace, target);
  if (type) return type === 'file' ? [target] : filesUnder(workspace, target);
  return filesUnder(workspace, baseOf(target)).filter(globMatcher([target]));
}
