// Reads a project's CRDs and set-up manifests.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { type Manifests, manifestsAt, requireFiles } from '../config/manifests.js';
import { isCrd } from '../kube/discovery.js';
import { type Fixtures, fixturesOf } from '../plan/fixtures.js';
import { InputError } from '../runtime/errors.js';
import type { Location } from '../workspace/location.js';
import type { Project } from './project.js';

export async function fixturesFor(project: Project): Promise<Fixtures> {
  const crds = await read(project, project.crds, 'CustomResourceDefinition');
  const setup = await read(project, project.setup);
  const problems = [...crds.problems, ...setup.problems];
  requireSound(project, problems);
  return fixturesOf([...crds.objects.filter(isCrd), ...setup.objects], project.config.nodes, problems);
}

/** Parsing is synchronous, and a cluster that is starting needs turns too. */
async function read({ workspace }: Project, locations: Location[], mentioning?: string): Promise<Manifests> {
  const all: Manifests[] = [];
  for (const location of locations) {
    for (const path of requireFiles(workspace, location)) {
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
