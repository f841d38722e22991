import { isHeldBack, isNamed } from '../../addons/observer.js';
import type { Watch } from '../../plan/trial.js';
import type { Connection } from '../connection.js';
import type { Observed } from '../observation.js';

const RECHECK_MS = 1000;

/** Reads the objects again until what the page expects of them holds, or its time is over. The judge then says which. */
export async function untilDeadlines(
  deadlines: Watch['deadlines'],
  stage: number,
  read: () => Promise<Observed[]>,
  { pods: informer }: Connection,
): Promise<Observed[]> {
  const start = performance.now();
  for (; ; await informer.changed(RECHECK_MS)) {
    const objects = await read();
    const open = deadlines.filter(({ ms }) => performance.now() - start < ms);
    if (open.every((deadline) => holds(deadline, stage, objects))) return objects;
  }
}

function holds({ phase, of, pods }: Watch['deadlines'][number], stage: number, objects: Observed[]): boolean {
  const meant = objects.filter((each) => (of === undefined ? each.stage === stage : isNamed(each, of)));
  if (phase === 'running' && pods === undefined && meant.some(isHeldBack)) return false;
  const states = meant.flatMap((each) => each.pods);
  const count = states.filter((each) => each.phase === phase).length;
  return count >= (pods ?? (phase === 'evicted' ? 1 : states.filter((each) => each.phase !== 'evicted').length));
}
