// The pages in test/fixtures whose right verdicts are known.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../harness/base/package.js';
import { openSite } from '../../harness/commands/check/check.js';
import { openUnpinned } from '../../harness/commands/check/project.js';
import { overlay } from '../../harness/read/workspace/workspace.js';

/** test/fixtures/verdicts/README.txt has the form of a label. */
export const LABEL = /^<!-- (passed|failed|skipped|inconclusive)(?: ([a-z/-]+)(?= ))?(.*)-->$/gm;

/** The folders that are tried on one cluster, and its add-ons. Each suite has recordings of its own. */
export const SUITES = {
  kai: { folders: ['cases', 'verdicts'], addons: ['kai'] },
  kueue: { folders: ['kueue'], addons: ['kubeflow', 'kueue', 'lws', 'ray'] },
};
export type Suite = keyof typeof SUITES;

export const fixtureText = (folder: string, path: string): string =>
  readFileSync(packagePath(join('test/fixtures', folder, path)), 'utf8');

export const pagesIn = (folder: string): string[] =>
  readdirSync(packagePath(join('test/fixtures', folder)), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'))
    .sort();

/** A page as its reader would see it: its labels are blanked, and its lines keep their numbers. */
export async function openPage(folder: string, path: string) {
  const root = packagePath(join('test/fixtures', folder));
  const project = await openUnpinned([join(root, path)], { root });
  const text = Buffer.from(fixtureText(folder, path).replace(LABEL, ''));
  const site = openSite({ ...project, workspace: overlay(project.workspace, new Map([[path, text]])) });
  return { project: site.project, page: site.page(path) };
}
