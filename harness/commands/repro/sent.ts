import { isWrite, type Step, type Trial } from '../../plan/trial.js';
import { doneOf, type Observation, observedAt } from '../../run/observation.js';

/** A step as it reached the cluster. */
export interface SentStep extends Pick<Step, 'role' | 'label' | 'call'> {
  isDryRun: boolean;
  /** Whether it is a probe that ran, and was then removed to make room. */
  wasRemoved: boolean;
}

export function sentSteps(fixtures: Step[], { stages }: Trial, observation: Observation): SentStep[] {
  const own = stages.flatMap(({ steps }, stage) => {
    const seen = observation.stages[stage];
    return steps.flatMap(({ role, label, call, mode }, index): SentStep[] => {
      const { sent, isGuarded } = doneOf(seen?.steps[index]);
      const pods = seen && observedAt(seen, stage, index).flatMap((each) => each.pods);
      if (call.verb === 'probe' && pods?.length === 0) return [];
      const wasRemoved = call.verb === 'probe' && !pods?.some(({ phase }) => phase === 'waiting');
      const isDryRun = mode === 'dry-run' || Boolean(isGuarded) || seen?.steps[index]?.is === 'harmful';
      return [{ role, label, call: sent && isWrite(call) ? { ...call, object: sent } : call, isDryRun, wasRemoved }];
    });
  });
  return [...fixtures.map((step) => ({ ...step, isDryRun: false, wasRemoved: false })), ...own];
}
