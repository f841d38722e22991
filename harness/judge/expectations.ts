import type { Expectation } from '../extract/directives.js';
import type { Fault } from '../extract/example.js';
import { listAt, stringAt } from '../json.js';
import { nameOf } from '../kube/objects.js';
import type { PodState, WorkloadState } from '../run/observation.js';
import { isError, type Verdict } from './verdict.js';

/** The faults that a claim of Pending, or of how many pods run, accounts for. */
const ABOUT_WAITING = /^(unschedulable|partly-running|topology|gang-incomplete|pod-group|queue-(?!cycle))/;

/** The verdict once the page's own claims are held against it. `own` are the example's workloads, with their faults. */
export function withExpectations(
  verdict: Verdict,
  claims: Expectation[],
  own: Map<WorkloadState, Fault[]>,
  all: WorkloadState[],
): Verdict {
  const wasTried =
    !verdict.skip ||
    verdict.skip.code === 'no-answer' ||
    verdict.skip.code === 'excerpt' ||
    verdict.faults.some(isError);
  const isUnsent = verdict.faults.some(({ rule }) => rule === 'bad-directive');
  if (claims.length === 0 || !wasTried || isUnsent) return verdict;
  let result = verdict;
  const unmet: Fault[] = [];
  const accounted = new Set<WorkloadState>();
  for (const claim of claims) {
    const isNamed = ({ object, pods }: WorkloadState): boolean =>
      [object, ...pods.map(({ pod }) => pod)].some((each) => nameOf(each) === claim.of);
    const workloads = claim.of === undefined ? [...own.keys()] : all.filter(isNamed);
    const seen =
      claim.outcome === 'accepted' || claim.outcome === 'rejected'
        ? againstReply(claim, verdict)
        : againstPods(claim, workloads, verdict);
    if (seen) {
      unmet.push({
        rule: 'expectation',
        message: `the page expects ${describeExpectation(claim)}, but ${seen}`,
        brief: `expected ${describeExpectation(claim)}`,
        place: claim.place,
      });
    } else if (claim.outcome === 'rejected') {
      result = {
        outcome: 'rejected',
        faults: result.faults.filter((fault) => !says(fault, claim.reason) && !isError(fault)),
      };
    } else if (claim.outcome === 'pending' || claim.pods !== undefined) {
      for (const workload of workloads) accounted.add(workload);
      if (!workloads.some((each) => own.has(each))) continue;
      // Another workload of the example that waits is still at fault.
      const unclaimed = [...own].flatMap(([workload, faults]) => (accounted.has(workload) ? [] : faults));
      const faults = verdict.faults.filter((fault) => !ABOUT_WAITING.test(fault.rule) || unclaimed.includes(fault));
      result = { outcome: claim.outcome === 'pending' ? 'pending' : 'running', faults };
    }
  }
  return { ...result, faults: [...unmet, ...result.faults] };
}

const says = ({ quote = '', message }: Fault, words = ''): boolean =>
  quote.includes(words) || (!quote && message.includes(words));

export function describeExpectation({ outcome, reason, of, node, qos, pods }: Expectation): string {
  const subject = [pods !== undefined && `${pods} pod${pods === 1 ? '' : 's'}`, of].filter(Boolean).join(' of ');
  return [subject, outcome, node && `on ${node}`, qos && `as ${qos}`, reason && `with "${reason}"`]
    .filter(Boolean)
    .join(' ');
}

/** These return what was seen instead, or undefined where the claim holds. */
function againstReply({ outcome, reason }: Expectation, verdict: Verdict): string | undefined {
  const isRejected = verdict.outcome === 'rejected' || verdict.faults.some(({ rule }) => rule === 'yaml-syntax');
  if (outcome === 'accepted') return isRejected ? 'it is rejected' : undefined;
  if (!isRejected) return 'it is accepted';
  return verdict.faults.some((fault) => says(fault, reason)) ? undefined : 'it is rejected for another reason';
}

/** The codes that kubectl shows for a pod, such as SchedulingGated. */
const reasonsOf = ({ pod }: PodState): string[] =>
  listAt(pod, 'status', 'conditions').flatMap((condition) => stringAt(condition, 'reason') ?? []);

function againstPods(claim: Expectation, workloads: WorkloadState[], verdict: Verdict): string | undefined {
  const phases = { running: ['running'], pending: ['waiting', 'gated'], preempted: ['evicted'] }[
    claim.outcome as 'running'
  ];
  const isExact = workloads.some(({ pods }) => pods.some(({ pod }) => nameOf(pod) === claim.of));
  // A controller replaces an evicted pod, so the old one counts only for a claim about eviction.
  const counts = ({ object }: WorkloadState, { phase, pod }: PodState): boolean =>
    (phase !== 'evicted' || claim.outcome === 'preempted' || object.kind === 'Pod') &&
    (!isExact || nameOf(pod) === claim.of);
  const pods = workloads.flatMap((workload) => workload.pods.filter((pod) => counts(workload, pod)));
  if (pods.length === 0) {
    if (claim.of !== undefined) return `no pod or workload that was tried with it is named ${claim.of}`;
    return verdict.outcome === 'rejected' ? 'it is rejected' : 'it makes no pod';
  }
  const wordsOf = ({ message, evidence }: PodState): string => message || (evidence?.words ?? '');
  const [nodeOf, qosOf] = [
    ({ pod }: PodState) => stringAt(pod, 'spec', 'nodeName'),
    ({ pod }: PodState) => stringAt(pod, 'status', 'qosClass'),
  ];
  const fits = (state: PodState): boolean =>
    phases.includes(state.phase) &&
    [wordsOf(state), ...reasonsOf(state)].some((words) => words.includes(claim.reason ?? '')) &&
    (claim.node ?? nodeOf(state)) === nodeOf(state) &&
    (claim.qos ?? qosOf(state)) === qosOf(state);
  const count = pods.filter(fits).length;
  if (claim.pods !== undefined) return count === claim.pods ? undefined : `that is true of ${count}`;
  const odd = claim.outcome === 'preempted' && count > 0 ? undefined : pods.find((state) => !fits(state));
  if (!odd) return undefined;
  const details = [
    nodeOf(odd) && `on ${nodeOf(odd)}`,
    claim.qos && `as ${qosOf(odd)}`,
    wordsOf(odd) && `with "${wordsOf(odd)}"`,
  ];
  return [`pod ${nameOf(odd.pod)} is ${odd.phase === 'waiting' ? 'pending' : odd.phase}`, ...details]
    .filter(Boolean)
    .join(' ');
}
