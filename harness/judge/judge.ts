import type { Fault, Skip } from '../extract/example.js';
import type { Fields } from '../json.js';
import { demandOf, templateOf } from '../kube/workloads.js';
import { isEdit, type Stage, type Step } from '../plan/trial.js';
import type { StageObservation, StepResult, WorkloadState } from '../run/observation.js';
import { type Context, faultOf } from './blame.js';
import { withExpectations } from './expectations.js';
import { judgeWorkload } from './pods.js';
import { judgeRefusal } from './refusals.js';
import { isError, type Outcome, type Verdict } from './verdict.js';

/** The outcome of the whole is that of its worst part. */
const WORST_FIRST: Outcome[] = ['rejected', 'pending', 'running', 'accepted'];

/** Faults that kubectl reports itself, from what the server says that it serves. */
const REJECTIONS = ['kind-not-served', 'apply-needs-name'];

/** The verdict on stage `index` of a trial. `shown` is every object of its page. */
export function judgeStage(stages: Stage[], index: number, seen: StageObservation, shown: Fields[]): Verdict {
  const stage = stages[index] as Stage;
  const steps = stages.slice(0, index + 1).flatMap((each) => each.steps);
  const context = { steps, fallback: stage.example.place, shown };
  const workloads = seen.workloads.filter(
    (each) => each.stage === index && stage.steps[each.step]?.role !== 'prerequisite',
  );
  const own = workloads.filter(({ step }) => stage.steps[step]?.role !== 'stand-in');
  const doubt = stage.skip ?? failedGroundwork(stage, seen, index);
  const fates = new Map(own.map((each) => [each, doubt ? { faults: [] } : judgePods(each, stage, seen, context)]));

  const parts: Verdict[] = [
    {
      faults: stage.faults,
      outcome: stage.faults.some(({ rule }) => REJECTIONS.includes(rule)) ? 'rejected' : undefined,
    },
    ...stage.steps.map((step, position) => judgeStep(step, seen.steps[position] ?? {}, doubt !== undefined, context)),
    ...fates.values(),
  ];
  const faults = distinct(parts.flatMap((part) => part.faults));
  const skip = doubt ?? parts.find((part) => part.skip)?.skip;
  const hasFailed = faults.some(isError);
  const deciding = hasFailed ? parts.filter((part) => part.faults.some(isError)) : skip ? [] : parts;
  const outcome = WORST_FIRST.find((each) => deciding.some((part) => part.outcome === each));
  const ownFaults = new Map([...fates].map(([workload, fate]) => [workload, fate.faults]));
  return withExpectations({ outcome, faults, skip }, stage.example.directives.expect, ownFaults, seen.workloads);
}

/** Why the example did not get what it needs, if it did not. */
function failedGroundwork({ steps }: Stage, seen: StageObservation, index: number): Skip | undefined {
  for (const [position, { role, label, call, exampleId: needs }] of steps.entries()) {
    const { refusal, isAbsent } = seen.steps[position] ?? {};
    if (role === 'subject') continue;
    if (isAbsent && !isEdit(call))
      return { code: 'not-in-environment', message: 'this environment cannot start a second scheduler' };
    if (refusal)
      return { code: 'prerequisite', message: `it needs ${label}, which is refused: ${refusal.message}`, needs };
    const pods = seen.workloads.find((each) => each.stage === index && each.step === position)?.pods ?? [];
    if (
      role === 'prerequisite' &&
      pods.some(({ phase, message }) => phase === 'waiting' && message) &&
      steps.some((each) => isEdit(each.call) && each.role === 'subject' && templateOf(each.call.resource))
    ) {
      return { code: 'prerequisite', message: `it needs ${label}, which does not run`, needs };
    }
  }
  return undefined;
}

function judgeStep(
  step: Step,
  { refusal, veto, isAbsent, isGuarded }: StepResult,
  isInDoubt: boolean,
  context: Context,
): Verdict {
  if (veto) return faultOf(veto, '', step, context);
  if (step.role !== 'subject') return { faults: [] };
  if (isAbsent) {
    const skip: Skip = isEdit(step.call)
      ? { code: 'no-target', message: `${step.label} is neither installed nor made by the page` }
      : { code: 'not-in-environment', message: 'this environment has no scheduler program to load the file' };
    return { faults: [], skip };
  }
  if (!refusal) {
    const isUnrun =
      isGuarded &&
      step.call.verb !== 'remove' &&
      step.mode === 'follow' &&
      !isEdit(step.call) &&
      'resource' in step.call &&
      templateOf(step.call.resource);
    return isUnrun
      ? { faults: [], skip: { code: 'pod-cap', message: `${step.label} was accepted, but could not be run safely` } }
      : { outcome: 'accepted', faults: [] };
  }
  return judgeRefusal(refusal, step, isInDoubt, context);
}

function judgePods(workload: WorkloadState, { steps }: Stage, seen: StageObservation, context: Context): Verdict {
  const step = steps[workload.step] as Step;
  const running = seen.workloads.flatMap(({ pods }) => pods).filter(({ phase }) => phase === 'running');
  const verdict = judgeWorkload(workload, step, running, context);
  if (seen.steps[workload.step]?.isCapped && verdict.faults.some(({ rule }) => rule === 'gang-incomplete')) {
    return { faults: [], skip: { code: 'pod-cap', message: 'its gang is larger than the cap on pods' } };
  }
  const asksNothing =
    step.role === 'probe' && Object.keys(demandOf(templateOf(workload.object)?.spec ?? {})).length === 1;
  return asksNothing && verdict.outcome === 'running' ? { ...verdict, outcome: 'accepted' } : verdict;
}

/** A CronJob and its Job draw the same complaint, under two names for the field. */
function distinct(faults: Fault[]): Fault[] {
  const keys = faults.map(({ place, message }) => JSON.stringify([place, message.replaceAll('spec.jobTemplate.', '')]));
  return faults.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);
}
