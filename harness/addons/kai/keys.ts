// The labels and annotations that KAI reads: the quoted `kai.scheduler/…` literals of its Go source at v0.16.9, and
// those without that prefix.

export const PREFIX = 'kai.scheduler/';

const prefixed = (...names: string[]): string[] => names.map((name) => PREFIX + name);

export const LABELS = [
  ...prefixed('node-pool', 'preemptibility', 'queue', 'subgroup-name', 'task-priority'),
  'priorityClassName',
];

export const ANNOTATIONS = [
  ...prefixed(
    'batch-min-member',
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

/** KAI writes these itself, or reads them on other objects. */
export const OTHER_KEYS = prefixed(
  'accounting',
  'last-start-timestamp',
  'numa-placement-observed',
  'numa-placement-predicted',
  'stale-podgroup-timestamp',
  'top-owner-metadata',
  'type',
);

/** What earlier releases called the queue label. */
export const FORMER_QUEUE_LABEL = 'runai/queue';
