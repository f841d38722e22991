// Which trials can be batched: those that create only isolated objects, such as Queues, and one plain probe for each.

import { fieldsAt } from '../base/json.js';
import { keyOf, type ObjectRef } from '../model/kube/objects.js';
import { combine } from '../model/kube/quantity.js';
import { demandOf, templateOf } from '../model/kube/workloads.js';
import type { PageIndex } from './page-index.js';
import { referencesOf } from './references.js';
import {
  type ClusterSnapshot,
  isInstalled,
  isWrite,
  objectsOf,
  type Stage,
  type Step,
  type Trial,
  targetOf,
} from './trial.js';

/** Undefined for a trial that needs the cluster to itself. */
export function footprintOf(stages: Stage[], { snapshot }: PageIndex): Trial['footprint'] {
  const steps = stages.flatMap((stage) => stage.steps);
  if (stages.length > 1 || !steps.every((step) => isIsolated(step, snapshot))) return undefined;
  const referred = steps.flatMap((step) => (step.role === 'probe' ? [] : referencesOf(step, snapshot)));
  const stored = steps.flatMap(({ mode, call }) => (mode === 'dry-run' ? [] : (targetOf(call) ?? [])));
  // Namespaces are kept between trials, and a CRD is only read.
  const isShared = ({ kind }: ObjectRef): boolean => kind === 'Namespace' || kind === 'CustomResourceDefinition';
  const probes = objectsOf(steps.filter(({ role }) => role === 'probe'));
  return {
    keys: [...stored, ...referred].filter((ref) => ref.name && !isShared(ref)).map(keyOf),
    demand: combine(
      probes.map((pod) => demandOf(templateOf(pod)?.spec ?? {})),
      Math.max,
    ),
  };
}

function isIsolated(step: Step, snapshot: ClusterSnapshot): boolean {
  const { call, mode } = step;
  if (step.watch?.questions) return false;
  if (call.verb === 'probe') return call.isPlain;
  if (!isWrite(call)) return call.verb === 'load' || call.verb === 'check';
  if (mode === 'dry-run') return true;
  if (call.resource.kind === 'Namespace') {
    return ['labels', 'annotations'].every((key) => Object.keys(fieldsAt(call.object, 'metadata', key)).length === 0);
  }
  return !isInstalled(step, snapshot) && snapshot.addons.planning.some((each) => each.isIsolated?.(call.object));
}
