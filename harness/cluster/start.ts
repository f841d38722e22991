import { clearStaleScratch } from '../base/scratch.js';
import type { Task } from '../base/task.js';
import type { Cluster, ClusterOptions } from './cluster.js';
import type { WarmCluster } from './local/kept.js';

/** `trials` may borrow the warm cluster, and `more-trials` leaves it to those. `person` gets one paced for use by hand. */
export type Purpose = 'trials' | 'more-trials' | 'person';

/** A function that starts a cluster of the chosen environment, and later its replacements. */
export function starterOf(options: ClusterOptions, purpose: Purpose): (task: Task) => Promise<Cluster> {
  let warm: WarmCluster | undefined;
  return async (task) => {
    await clearStaleScratch();
    if (options.env === 'k3s') return (await import('./k3s/k3s.js')).startK3s(options, task);
    const { borrowWarm, startKeepable, startWarm } = await import('./local/kept.js');
    const { startLocal } = await import('./local/local.js');
    if (purpose === 'person') return startKeepable(options, task);
    if (purpose === 'more-trials') return startLocal(options, task);
    // A warm cluster that broke is replaced by another, but not one that `down` stopped.
    warm = warm && !warm.wasTakenDown ? await startWarm(options, task) : await borrowWarm(options, task);
    return warm ?? startLocal(options, task);
  };
}
