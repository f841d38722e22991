// Which parts of an add-on start with the cluster, and which wait.

import type { AddonPart, AddonSpec } from '../addon-schema.js';
import type { ClusterOptions } from '../cluster.js';

/** A scheduler's process is named after its `schedulerName`. */
export const schedulerOf = ({ processes = [] }: AddonPart): string | undefined =>
  processes.find(({ isScheduler }) => isScheduler)?.name;

export function startsAtBoot(part: AddonPart, { deferredSchedulers = [] }: ClusterOptions): boolean {
  return !part.startsFor && !deferredSchedulers.some((name) => name === schedulerOf(part));
}

/** The names of the CRDs that are installed only with their part, since no other part needs them from the start. */
export function deferredCrds(addons: AddonSpec[]): string[] {
  const parts = addons.flatMap(({ local }) => local.parts);
  const needed = parts.flatMap((part) => part.needsCrds ?? []);
  return parts.flatMap((part) => part.crds ?? []).filter((crd) => !needed.includes(crd));
}
