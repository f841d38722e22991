// The labels and annotations that Kueue reads: the `kueue.x-k8s.io/…` literals of its Go source at v0.17.0.
import type { Keys } from '../metadata.js';
import { GROUP } from './objects.js';

const prefixed = (...names: string[]): string[] => names.map((name) => `${GROUP}/${name}`);

const ANNOTATIONS = prefixed(
  'admission-gated-by',
  'elastic-job',
  'job-completions-equal-parallelism',
  'job-min-parallelism',
  'pod-group-fast-admission',
  'pod-group-pod-index-label',
  'pod-group-serving',
  'pod-group-total-count',
  'podset-group-name',
  'podset-preferred-topology',
  'podset-required-topology',
  'podset-slice-required-topology',
  'podset-slice-required-topology-constraints',
  'podset-slice-size',
  'podset-unconstrained-topology',
  'retriable-in-group',
  'safe-to-forcefully-delete',
);

export const KEYS: Keys = {
  project: 'Kueue',
  release: 'v0.17',
  rule: 'kueue/ignored-key',
  prefix: `${GROUP}/`,
  labels: prefixed('max-exec-time-seconds', 'pod-group-name', 'prebuilt-workload-name', 'priority-class', 'queue-name'),
  annotations: ANNOTATIONS,
  ofPods: ANNOTATIONS.filter((key) => key.includes('/podset-')),
  others: prefixed(
    'cluster-queue-name',
    'component-workload-index',
    'is-group-workload',
    'job-owner-gvk',
    'job-owner-name',
    'job-uid',
    'local-queue-name',
    'managed',
    'multikueue-origin',
    'multikueue-origin-uid',
    'pod-group-pod-index',
    'pod-index-offset',
    'pod-suspending-parent',
    'podset',
    'podset-replica-sizes',
    'priority-boost',
    'raycluster-generation',
    'raycluster-podset-replica-sizes',
    'role-hash',
    'stopping',
    'topology',
    'workload',
    'workload-slice-name',
    'workload-slice-replacement-for',
  ),
};

export function metadataFieldOf(keys: string[]): 'labels' | 'annotations' | undefined {
  const holdsAll = (field: 'labels' | 'annotations'): boolean => keys.every((key) => KEYS[field].includes(key));
  return keys.length > 0 ? (['labels', 'annotations'] as const).find(holdsAll) : undefined;
}
