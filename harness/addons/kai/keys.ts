// The labels and annotations that KAI reads: the quoted `kai.scheduler/…` literals of its Go source, and those without
// that prefix.

import { isBefore } from '../../cluster/environment-data.js';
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

/** What each release added. `*` stands for a container's name. */
const ADDED: [version: string, Partial<Record<'labels' | 'annotations' | 'others', string[]>>][] = [
  ['v0.17.0', { annotations: ['preemption-delay', 'staleness-grace-period'] }],
  [
    'v0.18.0',
    {
      labels: ['background'],
      annotations: ['container.*.gpu-memory.portion.limit'],
      others: [
        'last-eviction-timestamp',
        'migrated-from',
        'numa-memory-groups-observed',
        'numa-memory-groups-predicted',
      ],
    },
  ],
];

export function keysOf(version: string): Keys {
  const added = (field: 'labels' | 'annotations' | 'others'): string[] =>
    ADDED.flatMap(([since, keys]) => (isBefore(version, since) ? [] : prefixed(...(keys[field] ?? []))));
  return {
    project: 'KAI',
    release: version,
    rule: 'kai-ignored-key',
    prefix: PREFIX,
    labels: [...LABELS, ...added('labels')],
    annotations: [...ANNOTATIONS, ...added('annotations')],
    others: [...OTHER_KEYS, ...added('others')],
    ofPods: ANNOTATIONS.filter((key) => key.startsWith('gpu-')),
  };
}

/** What earlier releases called the queue label. */
export const FORMER_QUEUE_LABEL = 'runai/queue';
