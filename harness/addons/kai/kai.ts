import type { Addon } from '../addon.js';
import { diagnose } from './diagnose.js';
import { diagnoseDenial } from './diagnose-limits.js';
import { keysOf } from './keys.js';
import { KAI_DENIALS } from './messages.js';
import { SCHEDULER_NAME } from './objects.js';
import { markOn, planningFor } from './planning.js';
import { running, scheduling } from './running.js';
import { readSnapshot } from './snapshot.js';

export const kai = (version: string): Omit<Addon, 'name' | 'kinds'> => ({
  planning: planningFor(keysOf(version)),
  readSnapshot,
  running,
  judging: { denials: KAI_DENIALS, diagnoseDenial },
  scheduler: { name: SCHEDULER_NAME, markOn, ...scheduling, diagnose },
});
