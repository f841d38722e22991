// How far each step is taken: a dry run, stored, or stored and observed.
import { at, type Fields, fieldsAt, listAt } from '../base/json.js';
import { isKind, nameOf, namespaceOf, OWN_PREFIX } from '../model/kube/objects.js';
import { templateOf } from '../model/kube/workloads.js';
import type { Skip } from '../model/result/fault.js';
import type { PageIndex } from './page-index.js';
import { unknownScheduler } from './scheduler-names.js';
import type { Order } from './trial.js';
import { isBinding, isWorkloadStep, isWrite, keyOfStep, objectsOf, partsOf, type Step } from './trial.js';

/** The step as this cluster can take it. `subjects` are its example's steps, and `earlier` those of the trial so far. */
export function adaptedToCluster(step: Step, subjects: Step[], earlier: Step[], page: PageIndex): Step {
  return heldForBinding(step, subjects) ?? withSkipReason(overStub(step, earlier), page);
}

/** A Binding does a scheduler's work, so the pod that one of `subjects` binds is kept from every scheduler. */
function heldForBinding(step: Step, subjects: Step[]): Step | undefined {
  const { call } = step;
  if (!isWrite(call) || !isKind(call.object, '', 'Pod') || step.mode === 'dry-run') return undefined;
  const isBound = objectsOf(subjects.filter(isBinding)).some(
    (binding) => nameOf(binding) === nameOf(call.object) && namespaceOf(binding) === call.namespace,
  );
  if (!isBound) return undefined;
  // Pages show `nodeName` and a Binding as two ways to place the same pod.
  const spec = { ...fieldsAt(call.object, 'spec'), nodeName: undefined, schedulerName: `${OWN_PREFIX}nobody` };
  const object = { ...call.object, spec };
  return { ...step, mode: 'store', call: { ...call, object, text: undefined }, label: `${step.label}, left unplaced` };
}

/** If docprobe already made this object for an earlier stage, `create` would get AlreadyExists, which no reader would. */
function overStub(step: Step, earlier: Step[]): Step {
  const key = keyOfStep(step);
  const last = key === undefined ? undefined : earlier.findLast((each) => keyOfStep(each) === key);
  const isOurs = last !== undefined && last.role !== 'subject';
  return isOurs && step.call.verb === 'create'
    ? { ...step, call: { ...step.call, verb: 'apply', kubectl: undefined } }
    : step;
}

/** The step, set not to wait for pods that nothing here would ever run. */
export function withSkipReason(step: Step, page: PageIndex): Step {
  if (step.skip) return step;
  const { addons, capabilities } = page.snapshot;
  const reasons = (step.config ? [] : partsOf(step)).flatMap((object) => [
    missingDriver(object),
    ...addons.planning.map((each) => each.skipReason?.(object, capabilities, page.objects)),
  ]);
  const skip =
    isWrite(step.call) && addons.lacksOperator(step.call.object, capabilities) ? NO_OPERATOR : reasons.find(Boolean);
  if (skip) return { ...step, mode: 'dry-run', skip };
  const name = unknownScheduler(step, page);
  if (!name) return step;
  // The pod is still stored, since a Binding may yet place it.
  return {
    ...step,
    mode: 'store',
    skip: { code: 'unknown-scheduler', message: `no scheduler here answers to ${name}` },
  };
}

const NO_OPERATOR: Skip = {
  code: 'not-in-environment',
  message: 'its operator runs only inside user namespaces, and there are none here',
};

function missingDriver(object: Fields): Skip | undefined {
  const spec = templateOf(object)?.spec;
  const skip = (driver: string): Skip => ({
    code: 'not-in-environment',
    message: `its pods wait for ${driver}, and none is installed`,
  });
  if (listAt(spec, 'resourceClaims').length > 0) return skip('a device driver');
  return listAt(spec, 'volumes').some((volume) => at(volume, 'ephemeral')) ? skip('a storage driver') : undefined;
}

const unobserved = (step: Step): Step => (step.mode === 'observe' ? { ...step, mode: 'store' } : step);

export const withoutPods = (step: Step): Step =>
  isWorkloadStep(step) || step.role === 'probe' ? { ...step, mode: 'dry-run' } : unobserved(step);

/**
 * An example that cannot pass can still fail, so the server sees its objects, but no pod is waited for. In a chain or a
 * walkthrough it is run in full where it can be, since later stages build on it.
 */
export function stepsDespiteSkip(steps: Step[], own: Step[], order: Order | undefined): Step[] {
  if (order && own.every(({ mode }) => mode !== 'dry-run')) return steps;
  return steps
    .filter((step) => step.role !== 'probe' && !(step.role === 'stub' && isWorkloadStep(step)))
    .map((step) => (step.role === 'subject' ? withoutPods(step) : unobserved(step)));
}

/** A lone object that nothing acts on shows no more when it is stored than in a dry run, which needs no clean-up. */
export function withoutNeedlessStoring(steps: Step[], own: Step[], page: PageIndex): Step[] {
  const [lone, other] = own;
  if (!lone || other || !isWrite(lone.call)) return steps;
  const isActedOn = isWorkloadStep(lone) || isBinding(lone) || page.snapshot.addons.owns(lone.call.resource);
  return isActedOn ? steps : steps.with(-1, { ...lone, mode: 'dry-run' });
}
