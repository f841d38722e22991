import type { Run } from '../../model/result/schema.js';
import { type Example, needsCluster, type Page, trialsIn } from '../../read/reader/example.js';
import { takeShard } from '../../report/compare/shards.js';
import { basisOf } from './basis.js';
import { requireTargets } from './listing.js';
import type { Project } from './project.js';
import type { Runner } from './runner.js';
import { Site } from './site.js';
import { toRun, withOmissions, withRevision } from './to-run.js';

export interface Shard {
  index: number;
  total: number;
}

/** The pages of a project whose paths and files are all sound. */
export function openSite(project: Project): Site {
  requireTargets(project);
  return new Site(project).validate();
}

/** Tries every example of the project's pages, or one shard of them. */
export async function checkProject(runner: Runner, project: Project, shard?: Shard): Promise<Run> {
  const site = openSite(project);
  return checkPages(runner, site, await runner.read(project, site.pages()), shard);
}

export async function checkPages(runner: Runner, site: Site, pages: Page[], shard?: Shard): Promise<Run> {
  const { project, listing } = site;
  const units = pages.flatMap(({ examples }) => trialsIn(examples));
  const describe = (examples: Example[]): { key: string; weight: number } => ({
    key: examples[0]?.id ?? '',
    weight: examples.filter(needsCluster).length,
  });
  const share = shard && takeShard(units, shard, describe, basisOf([project], pages));
  const ids = new Set(share?.units.flat().map(({ id }) => id));
  // A chain is tried whole by the shard that has its first example.
  const tried = await runner.try(project, pages, share && (([first = '']) => ids.has(first)));
  const untried = listing.strays.filter((path) => site.isLoose(path));
  const run = withOmissions(withRevision(toRun(tried), project, pages), listing.warnings, untried);
  return { ...run, ...(share && { shard: share.shard }) };
}
