// An example that does not pass after the earlier ones of its trial is tried again by itself. A reader's Jobs end, and
// a reader may skip a step, so only what the page proves counts against it.

import { isKind } from '../model/kube/objects.js';
import { isOwnNode } from '../plan/nodes/own-nodes.js';
import type { Stage, Trial } from '../plan/trial.js';
import { objectsOf } from '../plan/trial.js';
import type { Page } from '../read/reader/example.js';
import type { Judged } from './result.js';

/** These rest on the page's own order, and say the same when the example is alone. */
const OF_THE_PAGE = ['names-nothing', 'out-of-order', 'never-met'];

/** Whether an earlier stage has left the cluster otherwise than a reader's. One that only reads leaves nothing. */
function isSpoilt({ stages }: Trial, index: number, judged: (Judged | undefined)[]): boolean {
  return stages.slice(0, index).some(({ example }, at) => {
    const { status, reason } = judged[at]?.result ?? {};
    const isHeld = reason?.code === 'prerequisite' || reason?.code === 'no-answer';
    return example.kubectl?.effect !== 'reads' && (status === 'failed' || status === 'inconclusive' || isHeld);
  });
}

/** `judged` has the trial's verdicts by stage, but for those that get no row. */
export function needsTryingAlone(trial: Trial, index: number, judged: (Judged | undefined)[], page: Page): boolean {
  const { stages, order } = trial;
  const [{ example, steps, skip }, own] = [stages[index] as Stage, judged[index]];
  if (!order || !own || page.isPasted || steps.length === 0) return false;
  const { status, outcome } = own.result;
  if (order === 'walkthrough') {
    const earlier = stages.slice(0, index).flatMap((stage) => stage.steps);
    const hasClaims = stages.some((stage) => stage.example.directives.expect.length > 0) || earlier.some(isOwnNode);
    const isBehindJob = objectsOf(earlier).some((object) => isKind(object, 'batch', 'Job'));
    return status === 'failed' && outcome === 'pending' && isBehindJob && !hasClaims;
  }
  if (status === 'inconclusive') return true;
  if (index === 0 || (status === 'passed' && own.faults.length === 0)) return false;
  const isRead = example.kubectl?.effect === 'reads';
  if (isSpoilt(trial, index, judged)) return true;
  return !isRead && !skip && !own.faults.some(({ rule }) => OF_THE_PAGE.includes(rule));
}

/** The verdict by itself, with a warning if a reader who has taken the step before it is refused. */
export function withBothTries(trial: Trial, index: number, judged: (Judged | undefined)[], alone: Judged): Judged {
  const { stages } = trial;
  const [before, { example }] = [stages[index - 1]?.example, stages[index] as Stage];
  const { result, faults = [] } = judged[index] ?? {};
  const refusal = faults.find(({ rule }) => ['kubectl-refuses', 'invalid-field', 'denied'].includes(rule));
  const finding = refusal && result?.findings[faults.indexOf(refusal)];
  const isOfRoom = /quota/i.test(refusal?.message ?? '');
  // Under a new heading a page often starts afresh, unless it says to change what cannot be changed.
  const isSameTask = before?.section === example.section || /immutable/.test(refusal?.message ?? '');
  const isStraightOn =
    isSameTask && (example.isNextStep || before?.blockLine === example.blockLine) && !isSpoilt(trial, index, judged);
  if (!refusal || !finding || isOfRoom || !isStraightOn || alone.result.status !== 'passed') return alone;
  const message = `after line ${before?.place.line} it is refused, though it works by itself: ${refusal.message}`;
  const change = { rule: 'out-of-order', severity: 'warning', message } as const;
  return {
    ...alone,
    faults: [...alone.faults, { ...refusal, ...change, repair: undefined }],
    result: { ...alone.result, findings: [...alone.result.findings, { ...finding, ...change }] },
  };
}
