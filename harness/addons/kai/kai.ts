import type { Addon } from '../addon.js';
import { diagnose } from './diagnose.js';
import { diagnoseDenial } from './diagnose-limits.js';
import { KAI_DENIALS } from './messages.js';
import { SCHEDULER_NAME } from './objects.js';
import { markOn, planning } from './planning.js';
import { running, scheduling } from './running.js';

export const kai: Omit<Addon, 'name' | 'kinds'> = {
  planning,
  running,
  judging: { denials: KAI_DENIALS, diagnoseDenial },
  scheduler: { name: SCHEDULER_NAME, markOn, ...scheduling, diagnose },
};
