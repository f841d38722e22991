// What Kueue passes over in silence: keys that it does not read, and a cohort that nobody else is in.
import type { Fields } from '../../data/json.js';
import { templateOf } from '../../kube/workloads.js';
import type { Diagnosis } from '../diagnosis.js';
import { diagnoseKey, type Keys, metadataEntriesOf } from '../metadata.js';
import { slipFor } from './names.js';
import { find, GROUP, referenceOf } from './objects.js';

const prefixed = (...names: string[]): string[] => names.map((name) => `${GROUP}/${name}`);

/** The `kueue.x-k8s.io/…` literals of its Go source at v0.17.0. */
const KEYS: Keys = {
  project: 'Kueue',
  release: 'v0.17',
  rule: 'kueue/ignored-key',
  prefix: `${GROUP}/`,
  labels: prefixed('max-exec-time-seconds', 'pod-group-name', 'prebuilt-workload-name', 'priority-class', 'queue-name'),
  annotations: prefixed(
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
  ),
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

export function lint(object: Fields, world: Fields[], shown: Fields[]): Diagnosis[] {
  const entries = templateOf(object) ? metadataEntriesOf(object) : [];
  return [
    ...entries.flatMap((entry) => diagnoseKey(entry, entries, KEYS) ?? []),
    ...ofCohort(object, [...world, ...shown]),
  ];
}

/** A cohort needs no object, so a slip in its name makes a new one, with nothing to lend. */
function ofCohort(object: Fields, known: Fields[]): Diagnosis[] {
  const cohort = referenceOf(object, 'Cohort');
  const guess = cohort && !find(cohort, known) && slipFor(cohort, known);
  if (!guess) return [];
  const message = `there is no Cohort \`${cohort.name}\`, so Kueue makes an empty one; did you mean \`${guess}\`?`;
  return [{ rule: 'kueue/missing', message, brief: `no Cohort ${cohort.name}`, path: cohort.path }];
}

export function metadataFieldOf(keys: string[]): 'labels' | 'annotations' | undefined {
  const holdsAll = (field: 'labels' | 'annotations'): boolean => keys.every((key) => KEYS[field].includes(key));
  return keys.length > 0 ? (['labels', 'annotations'] as const).find(holdsAll) : undefined;
}
