// What the fate of an example's pods says about its lines.

import type { Diagnosis } from '../addons/diagnosis.js';
import type { ObjectState, PodState } from '../addons/observer.js';
import { at, type Fields, walk } from '../base/json.js';
import { labelOf } from '../model/kube/objects.js';
import type { Pod } from '../model/kube/types.js';
import { podSetOf, schedulerNameOf, templateOf } from '../model/kube/workloads.js';
import { wrongScheduler } from '../plan/scheduler-names.js';
import { isWrite, type Step } from '../plan/trial.js';
import { type BlameContext, faultOf } from './blame.js';
import { deniedField, withoutPreamble } from './field-errors.js';
import { skipped, type Verdict } from './verdict.js';

interface Surrounding {
  /** Every pod of the trial that runs, since a gang spans workloads. */
  running: PodState[];
  /** Whether the workload made fewer pods than it asked for. */
  isCapped: boolean;
}

export function judgePods(
  state: ObjectState,
  step: Step,
  { running, isCapped }: Surrounding,
  context: BlameContext,
): Verdict {
  const { failedCreate, pods } = state;
  const sent = isWrite(step.call) && templateOf(step.call.object) ? step.call.object : state.object;
  const workloadOf = (pod: Pod | undefined): Fields => podSetFor(pod, step, pods.length) ?? sent;
  const template = templateOf(workloadOf(pods[0]?.pod))?.path ?? [];
  const blame = (diagnosis: Diagnosis, quote: string): Verdict => faultOf(diagnosis, quote, step, context);

  if (failedCreate) {
    const message = `${labelOf(sent)} is accepted, but its pods are refused: ${withoutPreamble(failedCreate)}`;
    const path = deniedField(failedCreate, sent, context.addons) ?? [...template, 'spec'];
    return { outcome: 'rejected', ...blame({ rule: 'pods-refused', message, path, isMissing: true }, failedCreate) };
  }
  const crashed = pods.find(({ phase }) => phase === 'crashed');
  if (crashed) {
    const quote = crashed.log ? `${crashed.message}\nIts last log lines:\n${crashed.log}` : crashed.message;
    const hasShare = Object.keys(crashed.pod.metadata.annotations ?? {}).some((key) => key.startsWith('gpu-'));
    if (hasShare && /nvidia-smi.*not found/.test(quote))
      return skipped('not-in-environment', 'fake-gpu-operator gives nvidia-smi only to a pod with a whole GPU');
    const [message, brief] = ['the pod was placed, but did not stay up', crashed.message.split(':')[0]];
    return blame(
      { rule: 'container-failed', message, brief, path: [...template, 'spec', 'containers', 0, 'image'] },
      quote,
    );
  }

  const waiting = pods.filter(({ phase }) => phase === 'waiting');
  const stuck = waiting.find(({ gang }) => !gang || !running.some((each) => each.gang === gang));
  if (stuck) {
    const { pod, message, evidence = { objects: [] } } = stuck;
    const { schedulerName } = pod.spec;
    const { addons, shown } = context;
    const diagnosis = addons
      .schedulerNamed(schedulerName)
      .diagnose({ pod, message, evidence, workload: workloadOf(pod), shown, isProbe: step.role === 'probe' });
    if (!diagnosis)
      return skipped('no-answer', `${schedulerName} neither placed pod ${pod.metadata.name} nor said why`);
    if (diagnosis.isShortOfPods && isCapped) return skipped('pod-cap', 'its gang is larger than the cap on pods');
    return { outcome: 'pending', ...blame(diagnosis, message || (evidence.event ?? '')) };
  }

  const placed = pods.find(({ phase }) => phase === 'running');
  if (!placed && waiting.length === 0) {
    if (pods.length === 0) return { outcome: 'accepted', faults: [] };
    const isGated = pods[0]?.phase === 'gated';
    return skipped(
      'no-answer',
      isGated
        ? 'its pods wait behind a scheduling gate, which nothing here lifts'
        : 'its pod was removed before it ran',
    );
  }
  const misplaced = pods
    .filter(({ phase }) => phase === 'running')
    .map(({ pod }) => wrongScheduler(workloadOf(pod), pod.spec.schedulerName, context.addons))
    .find(Boolean);
  if (misplaced) return { outcome: 'running', ...blame(misplaced, '') };
  if (waiting.length === 0) return { outcome: 'running', faults: [] };
  const message = `${waiting.length} of the ${pods.length} pods of ${labelOf(sent)} wait, though enough of them run`;
  const { faults } = blame({ rule: 'partly-running', message, path: ['spec'] }, waiting[0]?.message ?? '');
  return { outcome: 'running', faults: faults.map((fault) => ({ ...fault, severity: 'warning' })) };
}

/** The template of an operator's workload that a pod is most like, read as the whole gang of `count` pods. */
function podSetFor(pod: Pod | undefined, { podSets = [] }: Step, count: number): Fields | undefined {
  const likeness = (podSet: Fields): number => {
    const { metadata, spec } = templateOf(podSet) ?? {};
    const traits = { metadata, spec: { schedulerName: schedulerNameOf(spec), containers: spec?.containers } };
    const written = [...walk(traits)].filter(([, value]) => typeof value === 'string');
    const shared = written.filter(([path, value]) => at(pod, ...path) === value).length;
    // Of two templates that the pod fits wholly, the one that says more is its own.
    return shared === written.length ? shared : shared - written.length;
  };
  const [best] = podSets.toSorted((a, b) => likeness(b) - likeness(a));
  return best && podSetOf(best, templateOf(best)?.path ?? [], count);
}
