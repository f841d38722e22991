// The labels and annotations that KAI reads: the quoted `kai.scheduler/…` literals of its Go source at v0.16.9, and
// those without that prefix.
import type { Keys } from '../metadata.js';

const PREFIX = 'kai.scheduler/';

const prefixed = (...names: string[]): string[] => names.map((name) => PREFIX + name);

const LABELS = [
  ...prefixed('node-pool', 'preemptibility', 'queue', 'subgroup-name', 'task-priority'),
  'priorityClassName',
];

const ANNOTATIONS = [
  ...prefixed(
    'batch-min-member',
    // From v0.17.
    'preemption-delay',
    'segment-size',
    'segment-topology-preferred-placement',
    'segment-topology-required-placement',
    'skip-podgrouper',
    'topology',
    'topology-preferred-placement',
    'topology-required-placement',
  ),
  'gpu-fraction',
  'gpu-fraction-container-name',
  'gpu-fraction-num-devices',
  'gpu-memory',
  'pod-group-name',
];

const OTHER_KEYS = prefixed(
  'accounting',
  'last-start-timestamp',
  'numa-placement-observed',
  'numa-placement-predicted',
  'stale-podgroup-timestamp',
  'top-owner-metadata',
  'type',
);

export const KEYS: Keys = {
  project: 'KAI',
  release: 'v0.16',
  rule: 'kai-ignored-key',
  prefix: PREFIX,
  labels: LABELS,
  annotations: ANNOTATIONS,
  others: OTHER_KEYS,
  ofPods: ANNOTATIONS.filter((key) => key.startsWith('gpu-')),
};

/** What earlier releases called the queue label. */
export const FORMER_QUEUE_LABEL = 'runai/queue';
