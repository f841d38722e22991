// Adds prerequisites, stubs, probes and nodes to one example's steps.

import { kindOf } from '../kube/objects.js';
import type { Skip } from '../result/fault.js';
import { adaptedToCluster, stepsDespiteSkip, withoutNeedlessStoring, withoutPods } from './modes.js';
import { nodesFor } from './nodes/nodes.js';
import type { PageIndex } from './page-index.js';
import { prerequisitesFor } from './prerequisites/prerequisites.js';
import { withVolumes } from './prerequisites/stubs.js';
import { withProbes } from './probes.js';
import { misspeltScheduler } from './scheduler-names.js';
import { isWorkloadStep, objectsOf, type Stage, type Step } from './trial.js';

/** `earlier` is what the stages before it have left in the cluster, in a walkthrough. */
export function planStage(position: number, earlier: Step[], page: PageIndex): Stage {
  const stage = page.stages[position] as Stage;
  const faults = [...stage.faults, ...stage.steps.flatMap((step) => misspeltScheduler(step, page) ?? [])];
  if (faults.length > 0 || stage.steps.length === 0) return { ...stage, faults, steps: [] };

  const adapt = (step: Step): Step => adaptedToCluster(step, stage.steps, earlier, page);
  const subjects = controllersLast(stage.steps).map(adapt);
  const prerequisites = prerequisitesFor(subjects, earlier, position, page);
  const before = prerequisites.steps.map(adapt);
  const own = withProbes(subjects, [...earlier, ...before], page);

  const skip = stage.skip ?? firstSkip(own, before) ?? prerequisites.skip;
  const stored = skip ? [...before, ...own].map(withoutPods) : [...before, ...own];
  const nodes = nodesFor(stored, earlier, position, page);
  const steps = [...nodes.steps, ...before, ...own];

  const planned = { ...stage, faults: prerequisites.faults, skip: skip ?? nodes.skip };
  if (planned.skip) return { ...planned, steps: stepsDespiteSkip(steps, own, stage, nodes.skip) };
  const withStorage = own.some(isWorkloadStep) ? withVolumes(steps, earlier, page.snapshot) : steps;
  return { ...planned, steps: withoutNeedlessStoring(withStorage, own, stage, page) };
}

/** A controller retries until what it needs is there, so its place in the block is no fault. */
function controllersLast(steps: Step[]): Step[] {
  const isController = (step: Step): boolean => isWorkloadStep(step) && kindOf(objectsOf([step])[0]) !== 'Pod';
  return [...steps.filter((step) => !isController(step)), ...steps.filter(isController)];
}

/** A prerequisite's skip stops the example only if that prerequisite cannot even be stored. */
function firstSkip(own: Step[], before: Step[]): Skip | undefined {
  return [...own, ...before.filter(({ mode }) => mode === 'dry-run')].find(({ skip }) => skip)?.skip;
}
