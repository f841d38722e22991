// Holds a page's `expect` directives against what happened.

import { isHeldBack, isNamed, type PodState } from '../addons/observer.js';
import { stringAt } from '../base/json.js';
import { labelOf } from '../model/kube/objects.js';
import type { Fault } from '../model/result/fault.js';
import { type Expectation, isEviction } from '../read/page/directives.js';
import type { Observed, StageObservation } from '../run/observation.js';
import { isError, type Verdict } from './verdict.js';

/** The phases of a pod that each outcome means. */
const PHASES: Partial<Record<Expectation['outcome'], PodState['phase'][]>> = {
  running: ['running'],
  pending: ['waiting', 'gated'],
  preempted: ['evicted'],
  evicted: ['evicted'],
  completed: ['running'],
  throttled: ['running'],
  'oom-killed': ['crashed'],
};

/** `own` are the example's objects, each with its verdict. `seen` has those of the whole trial so far. */
export function withExpectations(
  verdict: Verdict,
  expectations: Expectation[],
  own: Map<Observed, Verdict>,
  seen: StageObservation,
): Verdict {
  if (expectations.length === 0 || !wasTried(verdict)) return verdict;
  let result = verdict;
  const unmet: Fault[] = [];
  const meantToWait = new Set<Observed>();
  for (const expectation of expectations) {
    const { outcome, of, pods, reason, place } = expectation;
    const objects = of === undefined ? [...own.keys()] : seen.objects.filter((each) => isNamed(each, of));
    const instead = PHASES[outcome]
      ? (againstPods(expectation, objects, verdict) ?? againstNodes(expectation, objects, seen))
      : againstReply(expectation, verdict);
    if (instead) {
      const expected = describeExpectation(expectation);
      unmet.push({
        rule: 'expectation',
        message: `the page expects ${expected}, but ${instead}`,
        brief: `expected ${expected}`,
        place,
      });
    } else if (outcome === 'rejected') {
      result = { outcome, faults: result.faults.filter((fault) => !says(fault, reason) && !isError(fault)) };
    } else if (outcome === 'oom-killed') {
      result = { outcome: 'running', faults: result.faults.filter(({ rule }) => rule !== 'container-failed') };
    } else if (outcome === 'pending' || pods !== undefined) {
      for (const object of objects) meantToWait.add(object);
      if (!objects.some((object) => own.has(object))) continue;
      result = {
        outcome: outcome === 'pending' ? outcome : 'running',
        faults: withoutWaiting(verdict.faults, own, meantToWait),
      };
    }
  }
  return { ...result, faults: [...unmet, ...result.faults] };
}

function wasTried({ skip, faults }: Verdict): boolean {
  if (faults.some(({ rule }) => rule === 'bad-directive')) return false;
  return !skip || skip.code === 'no-answer' || skip.code === 'excerpt' || faults.some(isError);
}

/** The faults, less those that say why the pods of `meantToWait` wait. Another object that waits is still at fault. */
function withoutWaiting(faults: Fault[], own: Map<Observed, Verdict>, meantToWait: Set<Observed>): Fault[] {
  const explained = [...own].flatMap(([object, { outcome, faults: its }]) =>
    meantToWait.has(object) ? its.filter(({ rule }) => outcome === 'pending' || rule === 'partly-running') : [],
  );
  return faults.filter((fault) => !explained.includes(fault));
}

const says = ({ quote = '', message }: Fault, words = ''): boolean =>
  quote.includes(words) || (!quote && message.includes(words));

export function describeExpectation({
  outcome,
  reason,
  of,
  node,
  same,
  qos,
  pods,
  within,
  lasts,
}: Expectation): string {
  const subject = [pods !== undefined && `${pods} pod${pods === 1 ? '' : 's'}`, of].filter(Boolean).join(' of ');
  return [
    subject,
    outcome,
    node && `on ${node}`,
    same && `on nodes with one ${same}`,
    qos && `as ${qos}`,
    reason && `with "${reason}"`,
    within && `within ${within} s`,
    lasts && `for ${lasts} s`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** This returns what was seen instead, or undefined where the expectation holds. */
function againstReply({ outcome, reason }: Expectation, verdict: Verdict): string | undefined {
  const isRejected = verdict.outcome === 'rejected' || verdict.faults.some(({ rule }) => rule === 'yaml-syntax');
  if (outcome === 'accepted') return isRejected ? 'it is rejected' : undefined;
  if (!isRejected) return 'it is accepted';
  return verdict.faults.some((fault) => says(fault, reason)) ? undefined : 'it is rejected for another reason';
}

/** This returns what was seen instead, or undefined where the expectation holds. */
function againstPods(expectation: Expectation, objects: Observed[], verdict: Verdict): string | undefined {
  const { outcome, of } = expectation;
  const pods = podsMeantBy(expectation, objects);
  const held = objects.filter(isHeldBack);
  const unmet = held.find(({ message }) => outcome !== 'pending' || !message.includes(expectation.reason ?? ''));
  if (unmet && expectation.pods === undefined && !isEviction(outcome))
    return `${labelOf(unmet.object)} is held back${unmet.message && ` with "${unmet.message}"`}`;
  if (pods.length === 0) {
    if (held.length > 0)
      return outcome === 'pending' || expectation.pods === 0 ? undefined : 'it is held back, with no pod';
    if (of !== undefined) return `no pod or workload that was tried with it is named ${of}`;
    return verdict.outcome === 'rejected' ? 'it is rejected' : 'it makes no pod';
  }
  const count = pods.filter((pod) => meets(pod, expectation)).length;
  if (expectation.pods !== undefined) return count === expectation.pods ? undefined : `that is true of ${count}`;
  if (isEviction(outcome) && count > 0) return undefined;
  const odd = pods.find((pod) => !meets(pod, expectation));
  return odd && describePod(odd, expectation);
}

function againstNodes(
  expectation: Expectation,
  objects: Observed[],
  { nodeLabels = {} }: StageObservation,
): string | undefined {
  const { same } = expectation;
  if (same === undefined) return undefined;
  const nodes = podsMeantBy(expectation, objects).flatMap(({ pod }) => pod.spec.nodeName ?? []);
  const valueOn = (node: string): string | undefined => stringAt(nodeLabels, node, same);
  const bare = nodes.find((node) => valueOn(node) === undefined);
  if (bare) return `node ${bare} has no such label`;
  const values = [...new Set(nodes.map(valueOn))].sort();
  return values.length > 1 ? `their nodes have ${values.join(' and ')}` : undefined;
}

function podsMeantBy({ outcome, of, lasts }: Expectation, objects: Observed[]): PodState[] {
  // A controller replaces an evicted pod, so the old one counts only if eviction is what is expected.
  const pods = objects.flatMap(({ object, pods: its }) =>
    its.filter(({ phase }) => phase !== 'evicted' || isEviction(outcome) || lasts || object.kind === 'Pod'),
  );
  const namesAPod = objects.some((each) => each.pods.some(({ pod }) => pod.metadata.name === of));
  return namesAPod ? pods.filter(({ pod }) => pod.metadata.name === of) : pods;
}

const messageOn = ({ message, evidence }: PodState): string => message || (evidence?.event ?? '');

function meets(state: PodState, { outcome, reason = '', node, qos }: Expectation): boolean {
  const { spec, status } = state.pod;
  // These are the codes that kubectl shows for a pod, such as SchedulingGated.
  const codes = status?.conditions?.flatMap((condition) => condition.reason ?? []) ?? [];
  return (
    Boolean(PHASES[outcome]?.includes(state.phase)) &&
    (outcome !== 'completed' || status?.phase === 'Succeeded') &&
    (outcome !== 'throttled' || state.isThrottled === true) &&
    (outcome !== 'oom-killed' || state.message.startsWith('OOMKilled')) &&
    [messageOn(state), ...codes].some((text) => text.includes(reason)) &&
    (node === undefined || node.split(',').includes(spec.nodeName ?? '')) &&
    (qos === undefined || qos === status?.qosClass)
  );
}

function describePod(state: PodState, { qos, outcome }: Expectation): string {
  const { metadata, spec, status } = state.pod;
  const parts = [
    `pod ${metadata.name} is ${state.phase === 'waiting' ? 'pending' : state.phase}`,
    spec.nodeName && `on ${spec.nodeName}`,
    outcome === 'throttled' && 'unthrottled',
    outcome === 'completed' && spec.restartPolicy === 'Always' && 'with `restartPolicy: Always`',
    qos && `as ${status?.qosClass}`,
    messageOn(state) && `with "${messageOn(state)}"`,
  ];
  return parts.filter(Boolean).join(' ');
}
