// Reads a project's CRDs and set-up manifests.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import { at, type Fields } from '../../base/json.js';
import { withoutDescriptions } from '../../model/kube/crds.js';
import { isCrd } from '../../model/kube/discovery.js';
import { nameOf } from '../../model/kube/objects.js';
import { type Fixtures, fixturesOf, withCluster } from '../../plan/fixtures.js';
import { type Manifests, manifestsAt, requireFiles } from '../../read/config/manifests.js';
import type { Location } from '../../read/workspace/location.js';
import type { Project } from './project.js';

export async function fixturesFor(project: Project): Promise<Fixtures> {
  const crds = await read(project, project.crds, 'CustomResourceDefinition');
  const setup = await read(project, project.setup);
  if (project.options.crds?.length && crds.problems.length === 0 && !crds.objects.some(isCrd) && !project.tolerates)
    throw new InputError('NO_MANIFESTS', `--crds ${project.options.crds.join(', ')} holds no CRD. Check the path.`);
  // Only the gate tolerates problems, and only there can a second copy hide what a change breaks.
  const doubled = project.tolerates ? doubledIn([...crds.objects, ...setup.objects].filter(isCrd)) : [];
  const problems = [...crds.problems, ...setup.problems, ...doubled];
  requireSound(project, problems);
  const fixtures = fixturesOf(
    [...crds.objects.filter(isCrd), ...setup.objects],
    project.config.nodes,
    problems,
    project.pinned?.crds,
  );
  return project.cluster ? withCluster(fixtures, project.cluster) : fixtures;
}

/** A problem for each CRD that has two different schemas, of which the last would win. */
function doubledIn(crds: Fields[]): string[] {
  const versionsOf = (crd: Fields): string => JSON.stringify(at(withoutDescriptions(crd), 'spec', 'versions'));
  return [...groupBy(crds, nameOf)]
    .filter(([, copies]) => copies.length > 1 && new Set(copies.map(versionsOf)).size > 1)
    .map(([name, { length }]) => `the CRD ${name} is given ${length} times, with different schemas. Keep one of them.`);
}

/** Parsing is synchronous, and a cluster that is starting needs turns too. */
async function read(
  { workspace, isInRepository }: Project,
  locations: Location[],
  mentioning?: string,
): Promise<Manifests> {
  const all: Manifests[] = [];
  for (const location of locations) {
    // Naming a folder of the repository does not name the private files in it.
    const isChosen = (path: string): boolean =>
      Boolean(location.outside) ||
      isInRepository(workspace.resolve(path).real) ||
      !isInRepository(workspace.resolve(location.path).real);
    for (const path of requireFiles(workspace, location).filter((each) => each === location.path || isChosen(each))) {
      all.push(manifestsAt(workspace, [{ ...location, path }], mentioning));
      await yieldTurn();
    }
  }
  return { objects: all.flatMap(({ objects }) => objects), problems: all.flatMap(({ problems }) => problems) };
}

export function requireSound({ tolerates }: Project, problems: string[]): void {
  const problem = problems.find((each) => !tolerates?.(each));
  if (problem) throw new InputError('SET_UP', problem);
}
