// `compare --base`: the table of a git revision and the work tree.
import { compare } from '../../compare/compare.js';
import { takeShard } from '../../compare/shards.js';
import { needsCluster, type Page } from '../../extract/example.js';
import type { Comparison, Result } from '../../result/schema.js';
import { InputError } from '../../runtime/errors.js';
import { isDocsPage, isManifestFile } from '../../workspace/file-types.js';
import { type Changes, changesSince } from '../../workspace/git/changes.js';
import { filesNotCheckedOut, findBase } from '../../workspace/git/revisions.js';
import { configPath, globMatcher, listMatcher } from '../../workspace/patterns.js';
import type { Shard } from '../check.js';
import { requireTargets } from '../listing.js';
import { findProject, type Options, type Project, sharedInputsOf } from '../project.js';
import { withRemnants } from '../remnants.js';
import type { Runner } from '../runner.js';
import { toRun, withOmissions, withRevision } from '../to-run.js';
import { type Affected, affectedPages } from './affected.js';
import { SearchedSite } from './searched-site.js';
import { readSides } from './sides.js';

export interface GateOptions {
  ref: string;
  all?: boolean;
  shard?: Shard;
}

/** `tip` is the commit that `ref` named, with which the comparison can be repeated. */
export async function compareBase(
  runner: Runner,
  paths: string[],
  { ref, all, shard }: GateOptions,
  options: Options,
): Promise<{ comparison: Comparison; tip: string }> {
  const head = await findProject(paths, options);
  const base = findBase(head.root, ref);
  const changes = changesSince(head.root, base.mergeBase);
  const changed = [...changes.paths.keys()];
  const sides = await readSides(head, base, changes);
  const { willExclude, warnings } = sides;
  requireCheckedOut(sides.after, changes);
  requireTargets(sides.after, sides.before);
  requireSameCharts(sides.before, changed);
  for (const folder of changes.unknown) {
    warnings.push(`This clone lacks the base's commit of the submodule ${folder}, so its files count as new.`);
  }

  const [before, after] = sitesOf(sides.before, sides.after, changes, warnings);
  const affectsAll = [sides.before, sides.after].some((side) => sharedInputsOf(side).includeAny(changed));
  const affected = affectedPages({ before, after, changes, all: all || affectsAll, willExclude, warnings });
  const share = shard && takeShard(unitsOf(affected), shard, describeUnit);
  const pairs = share?.units.flat() ?? affected;
  const [oldPages, newPages] = [pairs.flatMap((pair) => pair.before ?? []), pairs.flatMap((pair) => pair.after ?? [])];

  // What is wrong with the base's CRDs or set-up is not this change's doing, on either side.
  const old = await runner.try({ ...before.project, tolerates: () => true }, oldPages);
  const tolerates = (problem: string): boolean => !affectsAll || old.warnings.includes(problem);
  const next = await runner.try({ ...after.project, tolerates }, newPages);

  const beforeRun = { ...toRun(old), revision: { commit: base.mergeBase, dirty: false } };
  const afterRun = withRevision(toRun(next), after.project, newPages);
  beforeRun.examples.push(...pairs.flatMap((pair) => unreadResults(pair, before.project, afterRun.examples)));
  const untried = after.listing.strays.filter((path) => changes.paths.has(path) && after.isLoose(path));
  // An entry that matches on either side has its use: the change may be moving its folder.
  const idle = after.listing.warnings.filter(
    (line) => !line.includes(' matches no ') || before.listing.warnings.includes(line),
  );
  const extra = share && { shard: share.shard };
  const comparison = compare(
    { ...beforeRun, ...extra },
    { ...withOmissions(afterRun, [...warnings, ...idle], untried), ...extra },
    changes.renames,
  );
  return { comparison: withRemnants(comparison, pairs), tip: base.tip };
}

/** A config whose `pages` match nothing would pass every change, so the whole root is tried in their place. */
function sitesOf(
  before: Project,
  after: Project,
  { links }: Changes,
  warnings: string[],
): [SearchedSite, SearchedSite] {
  const sites: [SearchedSite, SearchedSite] = [new SearchedSite(before, links), new SearchedSite(after, links)];
  const { targets, config } = after;
  if (targets.length > 0 || !config.pages || sites.some(({ listing }) => listing.pages.size > 0)) return sites;
  warnings.push(...sites[1].listing.warnings, 'No page is left by `pages`, so every page of the root is tried.');
  const whole = (side: Project): SearchedSite =>
    new SearchedSite({ ...side, config: { ...side.config, pages: undefined } }, links);
  return [whole(before), whole(after)];
}

function requireCheckedOut(project: Project, changes: Changes): void {
  const { root, workspace, targets, config, isExcluded } = project;
  const absent = filesNotCheckedOut(root);
  if (absent.length === 0) return;
  const isTargeted = targets.length > 0 ? globMatcher(targets) : listMatcher(config.pages ?? ['.'], workspace);
  const shared = sharedInputsOf(project);
  const matters = (path: string): boolean =>
    (isDocsPage(path) && isTargeted(path) && !isExcluded(path)) ||
    (isManifestFile(path) && (isTargeted(path) || changes.paths.has(path) || shared.includeAny([path])));
  const missed = absent.find(matters);
  if (!missed) return;
  const message = `this is a sparse checkout that leaves out ${missed}, so the change cannot be judged`;
  throw new InputError('SPARSE_CHECKOUT', `${message}. Run: git sparse-checkout disable`);
}

function requireSameCharts({ config }: Project, changed: string[]): void {
  if (!changed.some(globMatcher(Object.values(config.charts ?? {}).map(configPath)))) return;
  const advice = 'If you trust it, take `charts` out of the config and name the chart with a flag.';
  throw new InputError('CHART_CHANGED', `the change edits a chart that would run with privileges. ${advice}`);
}

/** What a shard takes whole. Examples may have moved between the pages whose examples differ, so those stay together. */
function unitsOf(affected: Affected[]): Affected[][] {
  const textsOf = (page: Page | undefined): string => JSON.stringify(page?.examples.map(({ text }) => text));
  const isEdited = ({ before, after }: Affected): boolean => textsOf(before) !== textsOf(after);
  const units = [affected.filter(isEdited), ...affected.filter((pair) => !isEdited(pair)).map((pair) => [pair])];
  return units.filter((unit) => unit.length > 0);
}

function describeUnit(unit: Affected[]): { key: string; weight: number } {
  const examples = unit.flatMap(({ before, after }) => [...(before?.examples ?? []), ...(after?.examples ?? [])]);
  return { key: unit.map(({ key }) => key).join('\n'), weight: examples.filter(needsCluster).length };
}

/** For a page that the base could not read, a result for each example that its bytes already held. */
function unreadResults({ after, wasUnreadable }: Affected, { workspace }: Project, results: Result[]): Result[] {
  if (!after || !wasUnreadable) return [];
  const bytes = workspace.read(wasUnreadable, Number.POSITIVE_INFINITY) ?? new Uint8Array();
  const asciiOf = (text: string): string => text.replace(/[^!-~]/g, '');
  const oldText = asciiOf(Buffer.from(bytes).toString('latin1'));
  const wereThere = after.examples.filter(({ source }) =>
    source.lines.every((line) => oldText.includes(asciiOf(line))),
  );
  const reason = { code: 'page-unreadable', message: 'the page could not be read before the change' };
  return results
    .filter(({ id }) => wereThere.some((example) => example.id === id))
    .map(({ id, line, heading, text, expects }) => ({
      id,
      page: wasUnreadable,
      line,
      heading,
      status: 'skipped',
      reason,
      findings: [],
      text,
      expects,
    }));
}
