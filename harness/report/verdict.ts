// The words for one result or row. They hold page text, so each format escapes them.
import { ruleOf } from '../addons/rules.js';
import type { Probe, Result, Row } from '../model/result/schema.js';
import { decidingProbes, turnedProbes } from './compare/change.js';

export function titleOf(id: string): string {
  return ruleOf(id)?.title ?? id;
}

/** A table cell, such as `Pending: memory, "Limit is 0 GB"`. */
export function verdictOf(result: Result | undefined): string {
  if (!result) return '—';
  const omitted = [...new Set(decidingProbes(result).flatMap(({ omits = [] }) => omits))];
  const shut =
    omitted.length > 0 && result.status === 'passed' ? ` (${omitted.join(' and ')} shut, and not asked for)` : '';
  return `${statusOf(result)}${shut}${result.end ? `. In the end: ${result.end}` : ''}`;
}

function statusOf(result: Result): string {
  const reason = result.reason && titleOf(result.reason.code);
  switch (result.status) {
    case 'passed':
      return passOf(result);
    case 'failed':
      return result.known ? `${failureOf(result)} (known)` : failureOf(result);
    case 'skipped':
      return explained('Skipped', reason);
    case 'inconclusive':
      return explained('Inconclusive', reason);
  }
}

/** A pass proves the page's `expect` directives, so it repeats those that say more than the outcome does. */
function passOf(result: Result): string {
  if (result.asFarAsShown) return 'Accepted, as far as shown';
  const proved = (result.expects ?? []).filter((expectation) => expectation !== result.outcome);
  const [first = ''] = proved;
  if (proved.length === 1 && first.startsWith(`${result.outcome} `)) {
    return `${outcomeOf(result)}${first.slice(result.outcome?.length)}, as expected`;
  }
  if (proved.length > 0) return `${outcomeOf(result)}; as expected, ${proved.join(' and ')}`;
  return isRefusal(result) ? `${outcomeOf(result)}, as expected` : outcomeOf(result);
}

export function isRefusal({ outcome }: Result): boolean {
  return outcome === 'pending' || outcome === 'rejected';
}

function outcomeOf({ outcome }: Result): string {
  return outcome ? outcome.charAt(0).toUpperCase() + outcome.slice(1) : 'Passed';
}

function failureOf(result: Result): string {
  const error = result.findings.find((finding) => finding.severity === 'error');
  const why = error && (error.brief || titleOf(error.rule));
  if (isRefusal(result)) return explained(outcomeOf(result), why);
  // "Running: wrong scheduler" would read as a pass.
  return explained('Failed', why) + (result.outcome === 'running' ? ', though it ran' : '');
}

function explained(word: string, why: string | undefined): string {
  return why ? `${word}: ${why}` : word;
}

export function changeOf(row: Row): string {
  const flags = [row.blocking && 'blocks', row.probesDiffer && 'probes differ'];
  const [turned] = row.change === 'changed' ? turnedProbes(row.before, row.after) : [];
  const how = turned ? `: ${describeProbe(turned)} now ${turned.outcome === 'running' ? 'runs' : 'waits'}` : '';
  return [row.change.replaceAll('-', ' ') + how, ...flags].filter(Boolean).join(', ');
}

/** Why a comparison's row blocks. Holds no page text. */
export function whyBlocking({ change, before, after }: Row): string {
  if (!before) return 'it is new, and fails';
  if (change === 'still-failing') return 'it failed before, and now has a new fault';
  const was = before.status === 'passed' || before.status === 'failed' ? before.status : `was ${before.status}`;
  return `it ${was} before, and ${after?.status === 'failed' ? 'now fails' : 'is no longer tested'}`;
}

/** Such as "a pod with cpu 100m, memory 32Mi". */
export function describeProbe({ requests: { priorityClassName, pods, ...requests } }: Pick<Probe, 'requests'>): string {
  const amounts = Object.entries(requests).map(([resource, amount]) => `${resource} ${amount}`);
  const what = pods ? `${pods} pods` : priorityClassName ? 'a non-preemptible pod' : 'a pod';
  return `${what} with ${amounts.sort().join(', ') || 'no requests'}`;
}

/** One line for each probe, such as "Queue team-a: a pod with cpu 100m (running)". */
export function probesOf(result: Result | undefined): string[] {
  return (result?.probes ?? []).map(
    (probe) => `${probe.target}: ${describeProbe(probe)}${probe.outcome ? ` (${probe.outcome})` : ''}`,
  );
}

/** A label and its values. */
export type Fact = [label: string, values: string[]];

/** How an example was tried: all that was on the cluster beside the page's own text. */
export function trialOf({ before, after, probesDiffer }: Row): Fact[] {
  const result = after ?? before;
  const facts: Fact[] = [
    ['Probe before', probesDiffer ? probesOf(before) : []],
    [probesDiffer ? 'Probe after' : 'Probe', probesOf(result)],
    ['Prerequisites', result?.prerequisites ?? []],
    ['Supplied', result?.standIns ?? []],
    ['Notes', result?.notes ?? []],
  ];
  return facts.filter(([, values]) => values.length > 0);
}
