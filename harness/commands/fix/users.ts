import { posix } from 'node:path';
import { InputError } from '../../base/errors.js';
import type { Page } from '../../read/reader/example.js';
import { isManifestFile } from '../../read/workspace/file-types.js';
import type { Project } from '../check/project.js';
import { attempt, Site } from '../check/site.js';

/** Finds the pages that read a file. Every page of the root counts, whether or not the command or the config names it. */
export function userFinder(project: Project, named: Page[]): (files: Set<string>) => Page[] {
  // The config may name a hidden folder, which a search of the root leaves out.
  const sites = (project.config.pages ? [['.'], []] : [['.']]).map(
    (targets) => new Site({ ...project, targets, isExcluded: () => false }),
  );
  return (files) => {
    const folders = new Set([...files].filter(isManifestFile).map((file) => posix.dirname(file)));
    const others = sites.flatMap((site) => {
      const { pages, manifests } = site.listing;
      // A manifest that is tried by itself reads only the files beside it.
      const beside = [...pages, ...manifests].filter(
        (path) => isManifestFile(path) && folders.has(posix.dirname(path)) && site.isTried(path),
      );
      const read = beside.map((path) => attempt(() => site.page(path)));
      return [...site.pagesWhere(() => true), ...read.flatMap((page) => (page instanceof InputError ? [] : [page]))];
    });
    const byPath = new Map([...others, ...named].map((page) => [page.path, page]));
    return [...byPath.values()].filter(({ inputs }) => inputs.includeAny(files));
  };
}
