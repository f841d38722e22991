// What an example's `expect` directives ask of the run: time to come true, and the labels of the nodes.
import type { Fields } from '../base/json.js';
import type { Skip } from '../model/result/fault.js';
import { LIMITS } from '../model/source/limits.js';
import { type Expectation, isEviction } from '../read/page/directives.js';
import type { ClusterSnapshot, Watch } from './trial.js';

/** Times in the API are rounded to the second, and an eviction takes a cycle or two. */
const SLACK_MS = 10_000;

/** The kubelet renews its counters every 10 to 20 s. */
const CONTAINER_SECONDS = 60;

export function watchFor(
  expect: Expectation[],
  world: Fields[],
  { addons }: ClusterSnapshot,
): { watch?: Watch; skip?: Skip } {
  const delayMs = Math.max(0, ...addons.planning.map((each) => each.evictionDelayMs?.(world) ?? 0));
  const deadlines = expect.flatMap(({ outcome, of, pods, within, lasts }): Watch['deadlines'] => {
    if (outcome === 'completed' || outcome === 'oom-killed' || outcome === 'throttled')
      return [{ phase: outcome, of, pods, ms: (within ?? CONTAINER_SECONDS) * 1000 }];
    const phase = outcome === 'running' ? outcome : 'evicted';
    if (lasts !== undefined) return [{ phase: 'stays', of, pods, ms: lasts * 1000 }];
    if (within !== undefined) return [{ phase, of, pods, ms: within * 1000 }];
    return isEviction(outcome) && delayMs > 0 ? [{ phase, of, pods, ms: delayMs + SLACK_MS }] : [];
  });
  if (deadlines.some(({ ms }) => ms > LIMITS.waitSeconds * 1000)) {
    return { skip: { code: 'too-long', message: `what it expects may take more than ${LIMITS.waitSeconds} s` } };
  }
  const readsNodes = expect.some(({ same }) => same !== undefined);
  return deadlines.length > 0 || readsNodes ? { watch: { deadlines, readsNodes } } : {};
}
