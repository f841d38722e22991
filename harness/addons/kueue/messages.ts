import type { Message } from '../../model/kube/messages.js';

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
    recorded:
      "couldn't assign flavors to pod set main: insufficient quota for cpu in flavor default-flavor, previously considered podsets requests (0) + current podset request (5) > maximum capacity (4)",
  },
  /** Other workloads hold the quota, and on a real cluster they end. */
  inUse: {
    pattern: /insufficient unused quota/,
    recorded:
      "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor default-flavor, 2 more needed",
  },
  /** It passes in a moment, so this sample is from Kueue's source. */
  preempting: {
    pattern: /Pending the preemption|Preempting \d+ workload/,
    recorded: '. Pending the preemption of 1 workload(s)',
  },
  taint: {
    pattern: /untolerated taint .* in flavor ([^\s,]+)/,
    recorded:
      "couldn't assign flavors to pod set main: untolerated taint {cheap true NoSchedule <nil>} in flavor cheap",
  },
  affinity: {
    pattern: /flavor (\S+) doesn't match node affinity/,
    recorded: "couldn't assign flavors to pod set main: flavor cheap doesn't match node affinity",
  },
  topology: {
    pattern: /Flavor "(\S+)" (?:does not support|does not contain the requested level|supports only)/,
    recorded: 'couldn\'t assign flavors to pod set main: Flavor "cheap" does not support TopologyAwareScheduling',
  },
} satisfies Record<string, Message>;
