// Adds prerequisites, stubs, probes and nodes to one example's steps.

import { type Fields, withValue } from '../base/json.js';
import { findKind, isCrd, refOf } from '../model/kube/discovery.js';
import { apiVersionOf, keyOf, kindOf, labelOf, namespaceOf } from '../model/kube/objects.js';
import type { Skip } from '../model/result/fault.js';
import { withCommand } from './commands/stage.js';
import { emptyKeysIn, unprintableFields } from './dropped-fields.js';
import { embeddedConfigSteps } from './embedded-files.js';
import { withSuspicions, withUsableStorage } from './links/links.js';
import { lint } from './lint.js';
import { adaptedToCluster, stepsDespiteSkip, withoutNeedlessStoring, withoutPods } from './modes.js';
import { nodesFor } from './nodes/nodes.js';
import { hasOwnNodes, replacingInstalled } from './nodes/own-nodes.js';
import { orderFaults } from './order/faults.js';
import type { PageIndex } from './page-index.js';
import { looseTemplatesOf, templateSteps } from './pod-templates.js';
import { type Prerequisites, prerequisitesFor } from './prerequisites/prerequisites.js';
import { stubStep } from './prerequisites/stubs.js';
import { withVolumes } from './prerequisites/volumes.js';
import { withProbes } from './probes.js';
import { referencesOf } from './references.js';
import { hiddenLevelSteps } from './subjects/hidden-levels.js';
import type { Earlier } from './trial.js';
import { type ClusterSnapshot, isWorkloadStep, objectsOf, type Stage, type Step } from './trial.js';
import { watchFor } from './watch.js';

export function planStage(position: number, trial: Earlier, page: PageIndex): Stage {
  const { snapshot } = page;
  const { steps: earlier, order } = trial;
  const stage = withCommand(position, trial, page);
  if (stage.faults.length > 0) return { ...stage, steps: [] };

  // What the example sends, and what must be there first.
  const adapt = (step: Step): Step =>
    withUsableStorage(adaptedToCluster(step, stage.steps, earlier, page), position, page);
  const subjects = replacingInstalled(controllersLast(stage.steps).map(adapt), earlier, position, page);
  const prerequisites: Prerequisites =
    subjects.length > 0 ? prerequisitesFor(subjects, earlier, position, page) : { steps: [], faults: [] };
  const before = prerequisites.steps.map(adapt);
  const world = [...snapshot.objects, ...objectsOf([...earlier, ...before, ...subjects])];

  // What is wrong with no program to say so.
  const loose = looseTemplatesOf(stage);
  const unoperated = loose.filter(({ manifest }) => !snapshot.addons.workloadKindOf(manifest.value));
  const faults = [
    ...orderFaults(stage, position, order, page),
    ...lint(stage.steps, unoperated, world, page),
    ...stage.steps.flatMap(emptyKeysIn),
    ...unprintableFields(stage.example.printedObjects ?? [], snapshot),
  ];
  if (faults.some(({ severity }) => !severity)) return { ...stage, faults, steps: [] };

  // What shows whether it works: probes, the nodes and volumes for its pods, and checks of what it holds or renders.
  const own = withProbes(
    subjects,
    world,
    page,
    page.isPasted || hasOwnNodes([...earlier, ...subjects], position, page),
  );
  const { watch, skip: tooLong } = watchFor(stage.example.directives.expect, world, snapshot);
  const skip = stage.skip ?? firstSkip(own, before) ?? prerequisites.skip ?? tooLong;
  const planned = own.length > 0 ? withSurroundings({ ...stage, skip }, { before, own }, trial, position, page) : stage;
  const inner = [
    ...loose.flatMap((each) => templateSteps(each, snapshot)),
    ...subjects.flatMap((step) => [...embeddedConfigSteps(step, snapshot), ...hiddenLevelSteps(step, snapshot)]),
    ...(page.journal.operations[position] ?? []).flatMap((each) =>
      each.is === 'install' ? renderedSteps(each.rendered, snapshot) : [],
    ),
  ];
  const steps = [
    ...planned.steps,
    ...inner.map((step): Step => ({ ...step, mode: 'dry-run', skip: undefined, isSideCheck: true })),
  ];
  const watched = steps.map((step, index) =>
    watch && !planned.skip && index === steps.length - 1 ? { ...step, watch } : step,
  );
  const limit = limitOn(subjects, world, snapshot);
  return withSuspicions(
    { ...planned, limit, faults: [...faults, ...prerequisites.faults], steps: watched },
    prerequisites.suspicions,
  );
}

/** A chart's own CRDs may differ from the cluster's, so only its built-in objects are validated. */
function renderedSteps(objects: Fields[], { discovery }: ClusterSnapshot): Step[] {
  return objects
    .filter((object) => !isCrd(object) && !findKind(discovery, apiVersionOf(object), kindOf(object))?.crd)
    .map((object) =>
      withValue(
        object,
        ['metadata', 'namespace'],
        findKind(discovery, apiVersionOf(object), kindOf(object))?.namespaced ? 'default' : undefined,
      ),
    )
    .flatMap((object) => stubStep(object, discovery, `${labelOf(object)}, as helm renders it`))
    .map((step) => ({ ...step, role: 'subject' }));
}

/** The stage with its nodes and volumes, and with each step in its final mode. */
function withSurroundings(
  stage: Stage,
  { before, own }: Record<'before' | 'own', Step[]>,
  { steps: earlier, order }: Earlier,
  position: number,
  page: PageIndex,
): Stage {
  const stored = stage.skip ? [...before, ...own].map(withoutPods) : [...before, ...own];
  const steps = [...nodesFor(stored, earlier, position, page), ...before, ...own];
  if (stage.skip) return { ...stage, steps: stepsDespiteSkip(steps, own, order) };
  const withStorage = steps.some(isWorkloadStep) ? withVolumes(steps, earlier, page) : steps;
  if (order) return { ...stage, steps: withStorage };
  return { ...stage, steps: withoutNeedlessStoring(withStorage, own, page) };
}

/** What could stop the pods of a workload that lie past the cap: a quota, a queue, or the config's own nodes. */
function limitOn(subjects: Step[], world: Fields[], snapshot: ClusterSnapshot): string | undefined {
  const workloads = subjects.filter(isWorkloadStep);
  const namespaces = objectsOf(workloads).map(namespaceOf);
  const referred = new Set(workloads.flatMap((step) => referencesOf(step, snapshot)).map(keyOf));
  const limit = world.find((each) =>
    kindOf(each) === 'ResourceQuota'
      ? namespaces.includes(namespaceOf(each))
      : snapshot.addons.owns(each) && referred.has(keyOf(refOf(each))),
  );
  return limit ? labelOf(limit) : snapshot.hasOwnNodes ? "the config's nodes" : undefined;
}

/** A controller retries until what it needs is there, so its place in the block is no fault. */
function controllersLast(steps: Step[]): Step[] {
  const isController = (step: Step): boolean => isWorkloadStep(step) && kindOf(objectsOf([step])[0]) !== 'Pod';
  return [...steps.filter((step) => !isController(step)), ...steps.filter(isController)];
}

/** The first skip among the example's own steps, or among prerequisites that get only a dry run. */
function firstSkip(own: Step[], before: Step[]): Skip | undefined {
  return [...own, ...before.filter(({ mode }) => mode === 'dry-run')].find(({ skip }) => skip)?.skip;
}
