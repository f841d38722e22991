// Who runs where, who waits and why, and who was preempted by whom, once the whole report has been sent.
import { isHeldBack, type PodState } from '../../addons/observer.js';
import { labelOf } from '../../model/kube/objects.js';
import type { Result } from '../../model/result/schema.js';
import type { Trial } from '../../plan/trial.js';
import { clip } from '../../report/text.js';
import type { Observation, Observed } from '../../run/observation.js';

const MOST_NODES = 3;
const WORDS = 160;

/** The report's own workloads, as they were after the last stage that had any. */
export function finalStates({ stages }: Trial, observation: Observation): Observed[] {
  const last = observation.stages.findLast(({ objects }) => objects.length > 0)?.objects ?? [];
  return last.filter(
    (each) => (each.pods.length > 0 || isHeldBack(each)) && stages[each.stage]?.steps[each.step]?.role !== 'stub',
  );
}

export function withEndStates(results: Result[], trial: Trial, states: Observed[]): Result[] {
  return results.map((result) => {
    const own = states.filter(({ stage }) => trial.stages[stage]?.example.id === result.id);
    const told = own.map(
      (state) => `${own.length > 1 ? `${labelOf(state.object)} ` : ''}${describe(state, states, result)}`,
    );
    return own.length > 0 ? { ...result, end: told.join('. ') } : result;
  });
}

function describe(state: Observed, all: Observed[], result: Result): string {
  const [running = [], waiting = [], evicted = []] = [['running'], ['waiting', 'gated'], ['evicted']].map((phases) =>
    state.pods.filter(({ phase }) => phases.includes(phase)),
  );
  const nodes = [...new Set(running.map(({ pod }) => pod.spec.nodeName))];
  const where = nodes.length > MOST_NODES ? `${nodes.length} nodes` : nodes.join(', ');
  const total = running.length + waiting.length;
  const share = (pods: PodState[], one: string, many: string): string =>
    total === 1 ? one : `${pods.length} of ${total} pods ${pods.length === 1 ? one : many}`;
  // A row that failed has the words beside it already.
  const why = (words = ''): string =>
    words && result.status !== 'failed' ? `: "${clip(words.replace(/\s+/g, ' '), WORDS)}"` : '';
  const isEnded = running.every(({ pod }) => pod.status?.phase === 'Succeeded');
  const eviction = state.eviction ?? evicted[0]?.message;
  return [
    eviction !== undefined &&
      evictionOf(
        eviction,
        all.filter((each) => each !== state),
      ),
    running.length > 0 &&
      `${isEnded ? share(running, 'has ended', 'have ended') : share(running, 'runs', 'run')} on ${where}`,
    waiting.length > 0 && share(waiting, 'waits', 'wait') + why(waiting[0]?.message),
    total === 0 && isHeldBack(state) && `has no pod, and is held back${why(state.message)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Each scheduler names the preemptor in its own way, but always by a uid or by its gang. */
function evictionOf(words: string, others: Observed[]): string {
  const marksOf = ({ object, pods }: Observed): string[] => [
    object.metadata.uid,
    ...pods.flatMap(({ pod, gang }) => [pod.metadata.uid, gang ?? pod.metadata.uid]),
  ];
  const named = others.find((each) => marksOf(each).some((mark) => words.includes(mark)));
  if (named) return `was preempted by ${labelOf(named.object)}`;
  return words ? `was evicted: "${clip(words, WORDS)}"` : 'was evicted';
}
