// From what a stage showed to its verdict.

import { isHeldBack, POD_OBSERVER } from '../addons/observer.js';
import { at } from '../base/json.js';
import { templateOf } from '../model/kube/workloads.js';
import type { Fault, Skip } from '../model/result/fault.js';
import { OVER_CAP } from '../model/source/invocation.js';
import { isEdit, isWorkloadStep, isWrite, keyOfStep, type Stage, type Step } from '../plan/trial.js';
import { DONE, doneOf, type Observed, observedAt, type StageObservation, type StepResult } from '../run/observation.js';
import { type BlameContext, faultOf } from './blame.js';
import { judgeAbsence, judgeComplaint, judgeReading } from './commands.js';
import { withExpectations } from './expectations.js';
import { withLinks } from './links.js';
import { withOutput } from './output/output.js';
import { overfullNodes } from './overfull.js';
import { judgePods } from './pods.js';
import { judgeRejection } from './rejections.js';
import { isError, type Outcome, skipped, type Verdict } from './verdict.js';
import { namespaceFaults, warningsOf } from './warnings.js';

/** The outcome of the whole is that of its worst part. */
const WORST_FIRST: Outcome[] = ['rejected', 'pending', 'running', 'accepted', 'rendered'];

/** Faults that kubectl reports itself, from what the server says that it serves. */
const REJECTIONS = ['kind-not-served', 'apply-needs-name', 'kubectl-refuses', 'out-of-order', 'names-nothing'];

/** The verdict on stage `index` of a trial. */
export function judgeStage(
  stages: Stage[],
  index: number,
  seen: StageObservation,
  page: Pick<BlameContext, 'shown' | 'addons' | 'isPasted'>,
): Verdict {
  const stage = stages[index] as Stage;
  const context = {
    ...page,
    steps: stages.slice(0, index + 1).flatMap(({ steps }) => steps),
    fallback: stage.example.place,
  };
  // When something that the example needs is missing, what became of its pods says nothing about it.
  const doubt = stage.skip ?? failedPrerequisite(stage, seen, index) ?? removedWait(stage, seen);
  const own = seen.objects.filter(
    (each) => each.stage === index && ['subject', 'probe'].includes(stage.steps[each.step]?.role ?? ''),
  );
  const byObject = new Map(
    own.map((each): [Observed, Verdict] => [each, doubt ? { faults: [] } : judgeObject(each, stage, seen, context)]),
  );

  const verdict = combined(doubt, [
    {
      faults: [...stage.faults, ...(stage.example.warnings ?? [])],
      outcome: stage.faults.some((fault) => isError(fault) && REJECTIONS.includes(fault.rule)) ? 'rejected' : undefined,
    },
    ...namespaceFaults(stage, seen).map((fault): Verdict => ({ outcome: 'rejected', faults: [fault] })),
    ...(stage.example.helm?.chart ? [{ outcome: 'rendered', faults: [] } satisfies Verdict] : []),
    ...stage.steps.map((step, position) => judgeStep(step, seen.steps[position] ?? DONE, doubt !== undefined, context)),
    ...byObject.values(),
    { faults: overfullNodes(stages, index, seen) },
  ]);
  return withExpectations(
    withLinks(withOutput(verdict, stage, seen), stage, seen),
    stage.example.directives.expect,
    byObject,
    seen,
  );
}

function combined(doubt: Skip | undefined, parts: Verdict[]): Verdict {
  const faults = distinct(parts.flatMap((part) => part.faults));
  const skip = doubt ?? parts.find((part) => part.skip)?.skip;
  const failed = parts.filter((part) => part.faults.some(isError));
  const deciding = failed.length > 0 || skip ? failed : parts;
  return { outcome: WORST_FIRST.find((each) => deciding.some((part) => part.outcome === each)), faults, skip };
}

/** Why the example did not get what it needs, if it did not. */
function failedPrerequisite({ steps }: Stage, seen: StageObservation, index: number): Skip | undefined {
  const edits = steps.filter(({ call, role }) => isEdit(call) && role === 'subject');
  const edited = edits.map(keyOfStep);
  const editsWorkload = edits.some(({ call }) => isEdit(call) && call.verb !== 'read' && templateOf(call.resource));
  const isBlocked =
    edits.length === 0 &&
    seen.objects.some(
      (each) => each.stage === index && each.phase === 'blocked' && !at(steps[each.step], 'call', 'isAdvisory'),
    );
  for (const [position, { role, label, call, patchedAt, exampleId: needs }] of steps.entries()) {
    const result = seen.steps[position] ?? DONE;
    if (role === 'subject') continue;
    if (result.is === 'complaint')
      return { code: 'prerequisite', message: `it needs ${label}, which kubectl refuses: ${result.message}`, needs };
    if (patchedAt && isBlocked) {
      const message = `it waits, but the page first patches ${label} at ${patchedAt}; make them one walkthrough to try that`;
      return { code: 'prerequisite', message };
    }
    const isUnstored = isWrite(call) && (doneOf(result).isGuarded || steps[position]?.mode === 'dry-run');
    if (isUnstored && edited.includes(keyOfStep(steps[position] as Step)))
      return { code: 'not-in-environment', message: `it needs ${label}, which gets only a dry run here` };
    if (result.is === 'absent' && !isEdit(call))
      return { code: 'not-in-environment', message: 'this environment cannot start a second scheduler' };
    if (result.is === 'refused')
      return {
        code: 'prerequisite',
        message: `it needs ${label}, which is refused: ${result.statusError.message}`,
        needs,
      };
    const { pods = [], diagnoses = [], message } = observedAt(seen, index, position)[0] ?? {};
    if (message && diagnoses.some(({ severity }) => !severity) && role !== 'probe')
      return { code: 'prerequisite', message: `it needs ${label}, which fails: ${message}`, needs };
    const isUnschedulable = pods.some(({ phase, message }) => phase === 'waiting' && message);
    if (role === 'prerequisite' && isUnschedulable && editsWorkload) {
      return { code: 'prerequisite', message: `it needs ${label}, which does not run`, needs };
    }
  }
  return undefined;
}

/** A page may expect the very wait that was left out. */
function removedWait({ steps, example }: Stage, seen: StageObservation): Skip | undefined {
  const position = seen.steps.findIndex((each) => doneOf(each).isEased);
  if (position < 0 || !example.directives.expect.some(({ outcome }) => outcome === 'pending')) return undefined;
  const message = `it is meant to wait, and ${steps[position]?.label} ${doneOf(seen.steps[position]).note}`;
  return { code: 'not-in-environment', message };
}

/** What the API server's answer says. */
function judgeStep(step: Step, result: StepResult, isInDoubt: boolean, context: BlameContext): Verdict {
  if (step.role !== 'subject' && result.is !== 'harmful') return { faults: [] };
  const verdict = verdictOnStep(step, result, isInDoubt, context);
  return step.isSideCheck
    ? { faults: verdict.faults, outcome: verdict.outcome === 'rejected' ? 'rejected' : undefined }
    : verdict;
}

function verdictOnStep(step: Step, result: StepResult, isInDoubt: boolean, context: BlameContext): Verdict {
  switch (result.is) {
    case 'harmful':
      return faultOf(result.diagnosis, '', step, context);
    case 'over-cap':
      return { faults: [], skip: OVER_CAP };
    case 'complaint':
      return judgeComplaint(result, step, context);
    case 'absent':
      return step.config
        ? skipped('not-in-environment', 'this environment cannot run the program that loads the file')
        : judgeAbsence(Boolean(result.hasFailed), step, context);
    case 'refused':
      return judgeRejection(result.statusError, step, isInDoubt, context);
    case 'done':
      if (result.isGuarded && step.mode === 'observe' && isWorkloadStep(step))
        return skipped('pod-cap', `${step.label} was accepted, but could not be run safely`);
      if (step.call.verb === 'read') return judgeReading(result, step, context);
      return { outcome: 'accepted', faults: warningsOf(result.warnings ?? [], step, context) };
  }
}

/** What an observer's account says. */
function judgeObject(state: Observed, { steps, limit }: Stage, seen: StageObservation, context: BlameContext): Verdict {
  const step = steps[state.step] as Step;
  const sent = isWrite(step.call) ? step.call.object : state.object;
  const diagnosis = context.addons.judging.map((each) => each.diagnose?.(state, sent, context.shown)).find(Boolean);
  if (diagnosis)
    return {
      outcome: state.phase === 'failed' ? 'rejected' : 'pending',
      ...faultOf(diagnosis, state.message, step, context),
    };
  if (state.diagnoses?.length) {
    const faults = state.diagnoses.flatMap(
      (each) => faultOf(each, each.severity ? '' : state.message, step, context).faults,
    );
    if (faults.length > 0) return { outcome: state.phase === 'failed' ? 'rejected' : 'accepted', faults };
    if (state.phase === 'failed')
      return { faults, skip: { code: 'excerpt', message: `it is an excerpt: ${state.message}` } };
  }
  // On a docs page the cause may lie with what docprobe supplied. In a bug report, the wait is the very point.
  if (context.isPasted && isHeldBack(state) && state.message) {
    const held = {
      rule: 'unschedulable',
      message: `${step.label} is held back`,
      brief: state.message,
      path: ['metadata'],
    } as const;
    return { outcome: 'pending', ...faultOf(held, state.message, step, context) };
  }
  if (state.phase !== 'ready' && state.observer !== POD_OBSERVER) {
    return skipped('no-answer', `${step.label} is ${state.phase}: ${state.message || 'no reason is given'}`);
  }

  const running = seen.objects.flatMap(({ pods }) => pods).filter(({ phase }) => phase === 'running');
  const isCapped = Boolean(doneOf(seen.steps[state.step]).isCapped);
  const verdict = judgePods(state, step, { running, isCapped }, context);
  if (isCapped && limit && verdict.outcome === 'running' && !verdict.faults.some(isError)) {
    const message = `its first pods run, but those past the cap on pods were not held against ${limit}`;
    return { faults: verdict.faults, skip: { code: 'pod-cap', message } };
  }
  if (step.call.verb === 'probe' && step.call.isSilent) return { faults: [] };
  if (step.call.verb === 'probe' && step.call.isAdvisory) {
    return { faults: verdict.faults.map((fault) => ({ ...fault, severity: 'warning' })) };
  }
  // A probe that asks for nothing runs under any limit, so it proves no more than a dry run.
  const asksNothing = step.call.verb === 'probe' && Object.keys(step.call.requests).length === 0;
  return asksNothing && verdict.outcome === 'running' ? { ...verdict, outcome: 'accepted' } : verdict;
}

/** A CronJob and its Job draw the same error, under two names for the field. */
function distinct(faults: Fault[]): Fault[] {
  const keys = faults.map(({ place, message }) => JSON.stringify([place, message.replaceAll('spec.jobTemplate.', '')]));
  return faults.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);
}
