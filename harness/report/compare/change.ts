// What became of each example, and whether the change is to blame.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/group.js';
import type { Finding, Probe, Result, Row } from '../../model/result/schema.js';
import { byCodeUnit } from './order.js';
import type { Pair } from './pair.js';

type RowChange = Pick<Row, 'change' | 'blocking'>;

interface PairContext {
  /** Whether both sides ran on the same versions, CRDs, set-up and nodes. */
  isSameCluster: boolean;
  /** The rows of the same page. */
  siblings: Pair[];
}

/** Skips that someone chose, where a reviewer can see it. */
const CHOSEN = ['directive', 'waived', 'proposal'];
/** Skips that come after the server has checked the example's fields. */
const VALIDATED = [
  'sketch',
  'excerpt',
  'prerequisite',
  'not-in-environment',
  'unknown-scheduler',
  'no-answer',
  'pod-cap',
];
/** Faults that keep an example from reaching the server at all. */
const UNSENT = ['yaml-syntax', 'non-breaking-space', 'file-missing', 'file-unreadable', 'over-limit', 'bad-directive'];

export function rowsOf(pairs: Pair[], isSameCluster: boolean): Row[] {
  const byPage = groupBy(pairs, ({ before, after }) => (after ?? before)?.page);
  const rows = pairs.map(({ before, after, moved }): Row => {
    const siblings = byPage.get((after ?? before)?.page ?? '') ?? [];
    return {
      heading: (after ?? before)?.heading ?? '',
      ...changeOf(before, after, { isSameCluster, siblings }),
      ...(moved && { moved }),
      ...(probesDiffer(decidingProbes(before), decidingProbes(after)) && { probesDiffer: true }),
      ...(before && { before }),
      ...(after && { after }),
    };
  });
  // An example that waits on another does not block as well, if that one blocks or was skipped on purpose.
  const answered = new Set(
    rows.flatMap(({ after, blocking }) => (after && (blocking || isChosen(after)) ? [after.id] : [])),
  );
  return rows.map((row) => (answered.has(row.after?.reason?.needs ?? '') ? { ...row, blocking: false } : row));
}

function changeOf(before: Result | undefined, after: Result | undefined, context: PairContext): RowChange {
  if (!after) return { change: 'removed', blocking: false };
  if (!before) return { change: 'added', blocking: after.status === 'failed' };
  switch (after.status) {
    case 'inconclusive':
      return { change: 'inconclusive', blocking: false };
    case 'passed':
      // An ellipsis must not hide that an example no longer runs.
      if (after.asFarAsShown && !before.asFarAsShown && before.status !== 'skipped')
        return changeOf(before, { ...after, status: 'skipped', reason: { code: 'sketch', message: '' } }, context);
      if (before.status === 'skipped' && !context.isSameCluster) return { change: 'newly-tested', blocking: false };
      if (before.status === 'failed') return { change: 'fixed', blocking: false };
      return { change: turnedProbes(before, after).length > 0 ? 'changed' : 'unchanged', blocking: false };
    case 'failed':
      if (before.status === 'failed') return { change: 'still-failing', blocking: isWorse(before, after) };
      // An old fault must not turn a page red that `check` passed.
      if (isUncovered(before, after, context))
        return {
          change: 'uncovered',
          blocking: !context.siblings.some(({ before: old }) => old?.page === before.page && old.status === 'failed'),
        };
      return { change: 'broken', blocking: true };
    case 'skipped':
      if (before.status !== 'passed' && before.status !== 'failed') return { change: 'unchanged', blocking: false };
      // A mistyped API group turns a pass into a skip.
      return {
        change: 'no-longer-tested',
        blocking: before.status === 'passed' && !isHarmlessSkip(before, after, context),
      };
  }
}

const isChosen = ({ reason }: Result): boolean => CHOSEN.includes(reason?.code ?? '');
export const errorsOf = ({ findings }: Result): Finding[] => findings.filter(({ severity }) => severity === 'error');

/** The lines that a reader's kubectl acts on. */
function linesOf({ text = '' }: Result): string {
  return text
    .replace(/^\s*#.*$|[ \t]+$/gm, '')
    .replace(/\n+/g, '\n')
    .trim();
}

export function isUnedited(before: Result, after: Result): boolean {
  return (
    before.text !== undefined && linesOf(before) === linesOf(after) && isDeepStrictEqual(before.expects, after.expects)
  );
}

/** Whether only the prose changed, and with it whether `kubectl apply -f FILE` means a block of the page. */
function isRetied(untied: Result, tied: Result, { siblings }: PairContext): boolean {
  const block = linesOf(tied).slice(linesOf(untied).length + 1);
  const isSameCommand = untied.reason?.code === 'readers-file' && linesOf(tied).startsWith(`${linesOf(untied)}\n`);
  return isSameCommand && siblings.some(({ before, after }) => before && after && linesOf(after) === block);
}

/** Which kind a fragment is tried in depends on the kinds that the prose mentions. */
function isRewrapped(before: Result, after: Result, { isSameCluster }: PairContext): boolean {
  return isSameCluster && isUnedited(before, after) && before.wrapper !== after.wrapper;
}

/** Whether the fault was there all along, behind something that kept the example from being tried. */
function isUncovered(before: Result, after: Result, context: PairContext): boolean {
  if (errorsOf(after).some(({ rule }) => rule === 'bad-directive') || isChosen(before)) return false;
  if (isRewrapped(before, after, context) || isRetied(before, after, context)) return true;
  if (before.status !== 'skipped' || !isUnedited(before, after)) return false;
  // Fields that the server took before, and refuses now, were changed by the CRDs or the version.
  return context.isSameCluster || after.outcome !== 'rejected' || !VALIDATED.includes(before.reason?.code ?? '');
}

function isHarmlessSkip(before: Result, after: Result, context: PairContext): boolean {
  const code = after.reason?.code;
  if (isChosen(after) || (before.proposal && after.proposal) || code === 'newer-crd') return true;
  if (code === 'helm-values' && isUnedited(before, after)) return true;
  // At a release, the version that a page pins and the chart's own do not move together.
  if (after.reason?.pinned !== undefined) return true;
  return isRewrapped(before, after, context) || isRetied(after, before, context);
}

/** An example that failed already blocks if it now gets less far, or has gained a fault and lost none. */
function isWorse(before: Result, after: Result): boolean {
  const stageOf = (result: Result): number =>
    errorsOf(result).some(({ rule }) => UNSENT.includes(rule)) ? 0 : result.outcome === 'rejected' ? 1 : 2;
  if (stageOf(after) < stageOf(before)) return true;
  const [old = [], next = []] = [before, after].map((result) => errorsOf(result).map(({ message }) => message));
  const hasGained = old.every((each) => next.includes(each)) && next.some((each) => !old.includes(each));
  return hasGained && stageOf(after) === stageOf(before) && !isUnedited(before, after);
}

export const decidingProbes = (result: Result | undefined): Probe[] =>
  result?.probes?.filter(({ advisory }) => !advisory) ?? [];

/** The probes of `after` that fared otherwise than the same probe did before. */
export function turnedProbes(before: Result | undefined, after: Result | undefined): Probe[] {
  const earlier = groupBy(before?.probes ?? [], (probe) => requestsOf([probe]));
  return (after?.probes ?? []).filter((probe) => {
    const old = earlier.get(requestsOf([probe]))?.shift()?.outcome;
    return old !== undefined && probe.outcome !== undefined && old !== probe.outcome;
  });
}

/** Targets are left out: renaming a Queue does not make its probe another experiment. */
function probesDiffer(before: Probe[], after: Probe[]): boolean {
  return before.length > 0 && after.length > 0 && requestsOf(before) !== requestsOf(after);
}

function requestsOf(probes: Probe[]): string {
  const each = probes.map(({ requests }) =>
    JSON.stringify(Object.entries(requests).sort(([a], [b]) => byCodeUnit(a, b))),
  );
  return [...new Set(each)].sort().join();
}
