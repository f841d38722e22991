import { combine, covers, type ResourceList } from '../kube/quantity.js';
import type { Trial } from '../plan/trial.js';

const MAX_TRIALS = 16;

/** Only the latest batches are tried for room, which keeps the grouping linear. */
const OPEN_BATCHES = 8;

/** Groups trials that cannot affect each other, so that they share a scheduling cycle, a canary and a clean-up. */
export function toBatches(trials: Trial[], room: ResourceList): Trial[][] {
  const alone: Trial[][] = [];
  const shared: { trials: Trial[]; keys: Set<string>; demand: ResourceList }[] = [];
  for (const trial of trials) {
    if (!trial.footprint) {
      alone.push([trial]);
      continue;
    }
    const { keys, demand } = trial.footprint;
    let batch = shared
      .slice(-OPEN_BATCHES)
      .find(
        (each) =>
          each.trials.length < MAX_TRIALS &&
          !keys.some((key) => each.keys.has(key)) &&
          covers(room, combine([each.demand, demand])),
      );
    if (!batch) {
      batch = { trials: [], keys: new Set(), demand: {} };
      shared.push(batch);
    }
    batch.trials.push(trial);
    batch.demand = combine([batch.demand, demand]);
    for (const key of keys) batch.keys.add(key);
  }
  return [...shared.map((batch) => batch.trials), ...alone];
}
