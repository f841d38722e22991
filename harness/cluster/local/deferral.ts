// Which parts of an add-on start with the cluster, and which wait.

import type { AddonPart } from '../addon-schema.js';
import type { ClusterOptions } from '../cluster.js';

/** A scheduler's process is named after its `schedulerName`. */
export const schedulerOf = ({ processes = [] }: AddonPart): string | undefined =>
  processes.find(({ isScheduler }) => isScheduler)?.name;

export function startsAtBoot(part: AddonPart, { deferredSchedulers = [] }: ClusterOptions): boolean {
  return !part.startsFor && !deferredSchedulers.some((name) => name === schedulerOf(part));
}
