// What the fate of an example's pods says about its lines.

import type { Diagnosis } from '../addons/addon.js';
import type { Addons } from '../addons/addons.js';
import type { ObjectState, PodState } from '../addons/observer.js';
import { at, type Fields, stringAt } from '../data/json.js';
import { labelOf } from '../kube/objects.js';
import type { Pod } from '../kube/types.js';
import { templateOf } from '../kube/workloads.js';
import { isWrite, type Step } from '../plan/trial.js';
import type { Skip } from '../result/fault.js';
import { type BlameContext, faultOf } from './blame.js';
import { deniedField, withoutPreamble } from './field-errors.js';
import type { Verdict } from './verdict.js';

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
  const template = templateOf(sent)?.path ?? [];
  const blame = (diagnosis: Diagnosis, quote: string): Verdict => faultOf(diagnosis, quote, step, context);
  const skip = (code: Skip['code'], message: string): Verdict => ({ faults: [], skip: { code, message } });

  if (failedCreate) {
    const message = `${labelOf(sent)} is accepted, but its pods are refused: ${withoutPreamble(failedCreate)}`;
    const path = deniedField(failedCreate, sent, context.addons) ?? [...template, 'spec'];
    return { outcome: 'rejected', ...blame({ rule: 'pods-refused', message, path, isMissing: true }, failedCreate) };
  }
  const crashed = pods.find(({ phase }) => phase === 'crashed');
  if (crashed) {
    const [message, brief] = ['the pod was placed, but did not stay up', crashed.message.split(':')[0]];
    return blame(
      { rule: 'container-failed', message, brief, path: [...template, 'spec', 'containers', 0, 'image'] },
      crashed.message,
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
      .diagnose({ pod, message, evidence, workload: sent, shown, isProbe: step.role === 'probe' });
    if (!diagnosis) return skip('no-answer', `${schedulerName} neither placed pod ${pod.metadata.name} nor said why`);
    if (diagnosis.isShortOfPods && isCapped) return skip('pod-cap', 'its gang is larger than the cap on pods');
    return { outcome: 'pending', ...blame(diagnosis, message || (evidence.event ?? '')) };
  }

  const placed = pods.find(({ phase }) => phase === 'running');
  if (!placed && waiting.length === 0) {
    if (pods.length === 0) return { outcome: 'accepted', faults: [] };
    const isGated = pods[0]?.phase === 'gated';
    return skip(
      'no-answer',
      isGated
        ? 'its pods wait behind a scheduling gate, which nothing here lifts'
        : 'its pod was removed before it ran',
    );
  }
  const misplaced = placed && wrongScheduler(sent, placed.pod, context.addons);
  if (misplaced) return { outcome: 'running', ...blame(misplaced, '') };
  if (waiting.length === 0) return { outcome: 'running', faults: [] };
  const message = `${waiting.length} of the ${pods.length} pods of ${labelOf(sent)} wait, though enough of them run`;
  const { faults } = blame({ rule: 'partly-running', message, path: ['spec'] }, waiting[0]?.message ?? '');
  return { outcome: 'running', faults: faults.map((fault) => ({ ...fault, severity: 'warning' })) };
}

/** Running is not enough, if the settings that the pod carries are for a scheduler that never saw it. */
function wrongScheduler(workload: Fields, pod: Pod, addons: Addons): Diagnosis | undefined {
  const template = templateOf(workload);
  const actual = pod.spec.schedulerName;
  for (const { name, markOn } of addons.schedulers) {
    const mark = markOn?.(workload);
    if (!mark || !template || name === actual || stringAt(template.spec, 'nodeName')) continue;
    const path = [...template.path, 'spec', 'schedulerName'];
    const isOmitted = at(workload, ...path) === undefined;
    return {
      rule: 'wrong-scheduler',
      message: `\`${mark.at(-1)}\` is for ${name}, but \`schedulerName\` is ${isOmitted ? 'omitted' : 'not that'}, so ${actual} places the pod and ignores it`,
      brief: `placed by ${actual}`,
      path,
      add: isOmitted ? name : undefined,
    };
  }
  return undefined;
}
