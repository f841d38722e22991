import { HAS_PLACEHOLDERS } from '../plan/subjects/object.js';
import type { Stage } from '../plan/trial.js';
import type { StageObservation } from '../run/observation.js';
import type { Verdict } from './verdict.js';

/** Whether an example's only gap is a blank or an ellipsis, and the server took all that it shows. */
export function holdsAsShown(
  { skip, faults }: Verdict,
  { steps, example }: Stage,
  seen: StageObservation | undefined,
): boolean {
  if (skip !== HAS_PLACEHOLDERS || faults.length > 0 || example.skip || example.directives.expect.length > 0)
    return false;
  return steps.every(
    (step, index) =>
      (step.role !== 'subject' || seen?.steps[index]?.is === 'done') &&
      (!step.skip || (step.skip === HAS_PLACEHOLDERS && step.role === 'subject' && step.origin?.isAsShown)),
  );
}
