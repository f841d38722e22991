import type { Message } from '../../kube/messages.js';

/** Recorded from Kueue v0.17.0: the message of a Workload's QuotaReserved condition. */
export const KUEUE = {
  notSelected: {
    pattern: /namespace doesn't match/,
    recorded: "Workload namespace doesn't match ClusterQueue selector",
  },
  inactive: {
    pattern: /^\w+Queue \S+ (?:is inactive|is stopped|doesn't exist)/,
    recorded: 'ClusterQueue cq is inactive',
  },
  notCovered: {
    pattern: /resource (\S+) unavailable in ClusterQueue/,
    recorded: "couldn't assign flavors to pod set main: resource memory unavailable in ClusterQueue",
  },
  overCapacity: {
    pattern: /insufficient quota for (\S+) in flavor ([^\s,]+)/,
    recorded: '@@',
  },
  /** Other workloads hold the quota, and on a real cluster they end. */
  inUse: { pattern: /insufficient unused quota/, recorded: '@@' },
  preempting: { pattern: /Pending the preemption|Preempting \d+ workload/, recorded: '@@' },
  taint: { pattern: /untolerated taint .* in flavor ([^\s,]+)/, recorded: '@@' },
  affinity: { pattern: /flavor (\S+) doesn't match node affinity/, recorded: '@@' },
  topology: {
    pattern: /Flavor "(\S+)" (?:does not support|does not contain the requested level|supports only)/,
    recorded: '@@',
  },
} satisfies Record<string, Message>;
