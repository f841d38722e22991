// `compare --base`: the table of a git revision and the work tree.

import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../base/errors.js';
import { withScratch } from '../../../base/scratch.js';
import type { Comparison } from '../../../model/result/schema.js';
import { needsCluster, type Page } from '../../../read/reader/example.js';
import { isDocsPage, isManifestFile } from '../../../read/workspace/file-types.js';
import { type Changes, changesSince } from '../../../read/workspace/git/changes.js';
import { type Base, filesNotCheckedOut, findBase } from '../../../read/workspace/git/revisions.js';
import { configPath, globMatcher } from '../../../read/workspace/patterns.js';
import { compare } from '../../../report/compare/compare.js';
import { takeShard } from '../../../report/compare/shards.js';
import { basisOf } from '../basis.js';
import type { Shard } from '../check.js';
import { requireEffect } from '../idle-options.js';
import { requireTargets, targetMatcher } from '../listing.js';
import { clusterOptionsOf, findProject, type Options, type Project, sharedInputsOf } from '../project.js';
import { withRemnants } from '../remnants.js';
import { isFactFile } from '../repository-facts.js';
import type { Runner } from '../runner.js';
import { toRun, withOmissions, withRevision } from '../to-run.js';
import { type Affected, affectedPages } from './affected.js';
import { affectedByCrds } from './changed-crds.js';
import { withOwnConfig } from './own-config.js';
import { SearchedSite } from './searched-site.js';
import { readSides, type Sides } from './sides.js';

export interface GateOptions {
  ref: string;
  all?: boolean;
  shard?: Shard;
}

/** `tip` is the commit that `ref` named, with which the comparison can be repeated. */
export async function compareBase(
  runner: Runner,
  paths: string[],
  gate: GateOptions,
  options: Options,
): Promise<{ comparison: Comparison; tip: string }> {
  const head = await findProject(paths, options);
  const base = findBase(head.root, gate.ref);
  const changes = changesSince(head.root, base.mergeBase);
  return withScratch(async (scratch) => {
    const sides = await readSides(head, base, changes, scratch, runner.task);
    requireJudgeable(sides, changes);
    return { comparison: await compareSides(runner, sides, changes, base, gate), tip: base.tip };
  });
}

function requireJudgeable({ before, after, own }: Sides, changes: Changes): void {
  const chosen = own?.project ?? after;
  requireEffect(chosen.options, clusterOptionsOf(chosen));
  for (const side of new Set([after, chosen])) requireCheckedOut(side, changes);
  requireTargets(after, before);
  requireSameCharts(before, [...changes.paths.keys()]);
}

async function compareSides(
  runner: Runner,
  sides: Sides,
  changes: Changes,
  base: Base,
  { all, shard }: GateOptions,
): Promise<Comparison> {
  const { willExclude, warnings } = sides;
  for (const folder of changes.unknown) {
    warnings.push(`This clone lacks the base's commit of the submodule ${folder}, so its files count as new.`);
  }
  const [before, after] = sitesOf(sides.before, sides.after, changes, warnings);
  const own = sides.own && new SearchedSite(sides.own.project, changes);
  const paths = [...changes.paths.keys()];
  const touchesSetUp = [sides.before, sides.after].some((side) => sharedInputsOf(side).includeAny(paths));
  const affectsAll = own !== undefined || paths.some(isFactFile) || touchesSetUp;
  const isOnlyCrds =
    touchesSetUp &&
    !all &&
    !own &&
    !paths.some(isFactFile) &&
    isDeepStrictEqual(sides.before.config, sides.after.config);
  const usesCrds =
    isOnlyCrds && !paths.includes(sides.after.configFile.path)
      ? await affectedByCrds(sides.before, sides.after)
      : undefined;
  const affected = affectedPages({
    before,
    after,
    own,
    changes,
    all: all || affectsAll,
    usesCrds,
    willExclude,
    warnings,
  });
  const judged = [before, after, own].flatMap((site) => site?.project ?? []);
  const share =
    shard &&
    takeShard(
      unitsOf(affected),
      shard,
      describeUnit,
      basisOf(
        judged,
        affected.flatMap((each) => [each.before, each.after, each.own].flatMap((page) => page ?? [])),
      ),
    );
  const pages = share?.units.flat() ?? affected;
  const extra = share && { shard: share.shard };

  // What is wrong with the base's CRDs or set-up is not this change's doing, on either side.
  const old = await runner.try(
    { ...before.project, tolerates: () => true },
    pages.flatMap((each) => each.before ?? []),
  );
  const beforeRun = { ...toRun(old), revision: { commit: base.mergeBase, dirty: false }, ...extra };
  const tolerates = (problem: string): boolean => !affectsAll || old.warnings.includes(problem);

  const compareWith = async (site: SearchedSite, side: 'after' | 'own'): Promise<Comparison> => {
    const newPages = pages.flatMap((each) => each[side] ?? []);
    const run = withRevision(toRun(await runner.try({ ...site.project, tolerates }, newPages)), site.project, newPages);
    const untried = site.listing.strays.filter((path) => changes.paths.has(path) && site.isLoose(path));
    // An entry that matches on either side has its use: the change may be moving its folder.
    const idle = site.listing.warnings.filter(
      (line) => side === 'own' || !line.includes(' matches no ') || before.listing.warnings.includes(line),
    );
    return compare(beforeRun, { ...withOmissions(run, [...warnings, ...idle], untried), ...extra }, changes.renames);
  };
  const underBase = withRemnants(await compareWith(after, 'after'), pages);
  return own && sides.own ? withOwnConfig(underBase, await compareWith(own, 'own'), sides.own.keys) : underBase;
}

/** A config whose `pages` match nothing would pass every change, so the whole root is tried in their place. */
function sitesOf(before: Project, after: Project, changes: Changes, warnings: string[]): [SearchedSite, SearchedSite] {
  const sites: [SearchedSite, SearchedSite] = [new SearchedSite(before, changes), new SearchedSite(after, changes)];
  const { targets, config } = after;
  if (targets.length > 0 || !config.pages || sites.some(({ listing }) => listing.pages.size > 0)) return sites;
  warnings.push(...sites[1].listing.warnings, 'No page is left by `pages`, so every page of the root is tried.');
  const whole = (side: Project): SearchedSite =>
    new SearchedSite({ ...side, config: { ...side.config, pages: undefined } }, changes);
  return [whole(before), whole(after)];
}

function requireCheckedOut(project: Project, changes: Changes): void {
  const { root, isExcluded } = project;
  const absent = filesNotCheckedOut(root);
  if (absent.length === 0) return;
  const isTargeted = targetMatcher(project);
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
  const examples = unit.flatMap(({ before, after, own }) =>
    [before, after, own].flatMap((page) => page?.examples ?? []),
  );
  return { key: unit.map(({ key }) => key).join('\n'), weight: examples.filter(needsCluster).length };
}
