import type { Message } from '../../model/kube/messages.js';

/** Recorded from kube-scheduler v1.34.3. Other schedulers use its node filters, and so refuse a node in the same words. */
export const KUBE_SCHEDULER = {
  taint: {
    pattern: /untolerated taint/,
    recorded:
      "0/2 nodes are available: 1 node(s) didn't match Pod's node affinity/selector, 1 node(s) had untolerated taint(s).",
  },
  noRoom: {
    pattern: /Insufficient|didn't have enough|MaxNodePoolResources/,
    recorded: '0/1 nodes are available: 1 Insufficient nvidia.com/gpu.',
  },
  podAffinity: {
    pattern: /pod (anti-)?affinity|topology spread/,
    recorded: "0/1 nodes are available: 1 node(s) didn't match pod affinity rules.",
  },
  nodeAffinity: {
    pattern: /node affinity\/selector/,
    recorded: "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
  },
  unboundClaim: {
    pattern: /unbound immediate PersistentVolumeClaims/,
    recorded: '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
  },
  /** These two are what it prints of a config file. */
  unknownPlugin: {
    pattern: /"([^"]+)" does not exist/,
    recorded:
      'initializing profiles: creating profile for scheduler name gangs: PreFilterPlugin "Coscheduling" does not exist',
  },
  invalidField: {
    pattern: /^\[?([\w.[\]]+): ((?:Invalid|Unsupported|Required|Duplicate) value.*)/s,
    recorded: 'percentageOfNodesToScore: Invalid value: 150: not in valid range [0-100]',
  },
} satisfies Record<string, Message>;
