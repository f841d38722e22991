// Which trials can be batched: those that create only isolated objects, such as Queues, and one plain probe for each,
// and chains that only work on ConfigMaps and Secrets by name.

import { fieldsAt } from '../base/json.js';
import { keyOf, kindOf, type ObjectRef } from '../model/kube/objects.js';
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
  const isSingle = stages.length === 1;
  const fits = (step: Step): boolean =>
    !step.watch?.questions &&
    ((isOnPlainData(step) && isUnshared(step, snapshot)) ||
      ((isSingle || step.call.verb === 'check') && isIsolated(step, snapshot)));
  if (!steps.every(fits)) return undefined;
  const referred = steps.flatMap((step) => (step.role === 'probe' ? [] : referencesOf(step, snapshot)));
  // Even a dry run is refused if another trial has stored its object.
  const stored = steps.flatMap((step) =>
    step.mode === 'dry-run' && !isOnPlainData(step) ? [] : (targetOf(step.call) ?? []),
  );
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

/** Nothing acts on these kinds unless a pod refers to them. */
function isOnPlainData({ call }: Step): boolean {
  const { group, kind = '', name } = targetOf(call) ?? {};
  return group === '' && ['ConfigMap', 'Secret'].includes(kind) && name !== '' && !('takes' in call);
}

/** A quota may count the objects of every trial, and anything in the cluster may read an installed one. */
const isUnshared = (step: Step, snapshot: ClusterSnapshot): boolean =>
  !isInstalled(step, snapshot) && !snapshot.objects.some((object) => kindOf(object) === 'ResourceQuota');

function isIsolated(step: Step, snapshot: ClusterSnapshot): boolean {
  const { call, mode } = step;
  if (call.verb === 'probe') return call.isPlain;
  if (!isWrite(call)) return call.verb === 'load' || call.verb === 'check';
  if (mode === 'dry-run') return true;
  if (call.resource.kind === 'Namespace') {
    return ['labels', 'annotations'].every((key) => Object.keys(fieldsAt(call.object, 'metadata', key)).length === 0);
  }
  return !isInstalled(step, snapshot) && snapshot.addons.planning.some((each) => each.isIsolated?.(call.object));
}
