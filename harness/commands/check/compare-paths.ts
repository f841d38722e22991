import { posix } from 'node:path';
import { InputError } from '../../base/errors.js';
import type { Comparison, Run } from '../../model/result/schema.js';
import type { Page } from '../../read/reader/example.js';
import { STDIN } from '../../read/workspace/stdin.js';
import { compare } from '../../report/compare/compare.js';
import { requireWhole } from '../../report/compare/merge.js';
import { checkPages, openSite } from './check.js';
import { requireDifference } from './idle-options.js';
import { clusterOptionsOf, type Options, openProject, type Project } from './project.js';
import { withRemnants } from './remnants.js';
import type { Runner } from './runner.js';
import { isSavedReport, readSavedRun } from './saved.js';
import { Site } from './site.js';

/** The table of two pages, folders or saved runs. */
export async function comparePaths(runner: Runner, paths: [string, string], options: Options): Promise<Comparison> {
  if (paths.every((path) => path === STDIN)) throw new InputError('USAGE', 'only one side can be `-`. Name a file.');
  const isChosen = (value: unknown): boolean =>
    typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value !== undefined;
  if (paths.every(isSavedReport) && Object.values({ ...options, root: undefined }).some(isChosen))
    throw new InputError(
      'USAGE',
      'both sides are saved runs, so no flag for a project or a cluster has an effect. Drop those.',
    );
  const open = async (path: string): Promise<Site | Run> =>
    isSavedReport(path)
      ? requireWhole(await readSavedRun(path), path)
      : openSite(await openProject([path], options, runner.task));
  return compareSides(runner, await open(paths[0]), await open(paths[1]));
}

/** The table of the same pages under two versions of an add-on, or of Kubernetes. */
export function compareVersions(
  runner: Runner,
  project: Project,
  given: string,
  [old, next]: [string, string],
): Promise<Comparison> {
  const [{ options }, cluster] = [project, clusterOptionsOf(project)];
  const name = given === 'kubernetes' && cluster.env === 'k3s' ? 'k3s' : given;
  if (options.versions?.[name]) throw new InputError('USAGE', `another flag gives ${name} a third version. Drop it.`);
  requireDifference(name, [old, next], cluster);
  const under = (version: string): Site =>
    openSite({ ...project, options: { ...options, versions: { ...options.versions, [name]: version } } });
  return compareSides(runner, under(old), under(next));
}

async function compareSides(runner: Runner, before: Site | Run, after: Site | Run): Promise<Comparison> {
  const read = async (side: Site | Run): Promise<Page[]> =>
    side instanceof Site ? runner.read(side.project, side.pages()) : [];
  const [oldPages, newPages] = [await read(before), await read(after)];
  const runOf = async (side: Site | Run, pages: Page[]): Promise<Run> =>
    side instanceof Site ? checkPages(runner, side, pages) : side;
  const renames = before instanceof Site && after instanceof Site ? renamesOf(before, after, oldPages) : undefined;
  const comparison = compare(await runOf(before, oldPages), await runOf(after, newPages), renames);

  const byPath = new Map(newPages.map((page) => [page.path, page]));
  const pairs = oldPages.map((page) => ({ before: page, after: byPath.get(renames?.get(page.path) ?? page.path) }));
  return withRemnants(comparison, pairs);
}

/** A page of one folder is paired with the page at the same place in the other, and a file with the other file. */
function renamesOf(
  { project: before }: Site,
  { project: after }: Site,
  pages: Page[],
): Map<string, string> | undefined {
  const [[from = '.'], [to = '.']] = [before.targets, after.targets];
  const type = before.workspace.resolve(from).type;
  if (!type || type !== after.workspace.resolve(to).type) return undefined;
  return new Map(pages.map(({ path }) => [path, posix.join(to, posix.relative(from, path))]));
}
