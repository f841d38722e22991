import { covers, type ResourceList } from '../model/kube/quantity.js';
import type { Trial } from '../plan/trial.js';

/** With half or twice as many, a run is no faster. */
const MAX_TRIALS = 32;

/** Only the latest batches are tried, which keeps the grouping linear. */
const OPEN_BATCHES = 8;

/**
 * Groups trials that cannot affect each other, so that they share a scheduling cycle, a canary and a clean-up. Each must
 * fit `room` by itself, since a batch is given as much as it needs.
 */
export function toBatches(trials: Trial[], room: ResourceList): Trial[][] {
  const alone: Trial[][] = [];
  const shared: { trials: Trial[]; keys: Set<string> }[] = [];
  for (const trial of trials) {
    if (!trial.footprint || !covers(room, trial.footprint.demand)) {
      alone.push([trial]);
      continue;
    }
    const { keys } = trial.footprint;
    let batch = shared
      .slice(-OPEN_BATCHES)
      .find((each) => each.trials.length < MAX_TRIALS && !keys.some((key) => each.keys.has(key)));
    if (!batch) {
      batch = { trials: [], keys: new Set() };
      shared.push(batch);
    }
    batch.trials.push(trial);
    for (const key of keys) batch.keys.add(key);
  }
  return [...shared.map((batch) => batch.trials), ...alone];
}
