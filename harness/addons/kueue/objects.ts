// Kueue's kinds, and how they refer to each other.
import { at, type Fields, listAt, type Path, stringAt } from '../../base/json.js';
import {
  apiVersionOf,
  groupOf,
  isKind,
  kindOf,
  nameOf,
  namespaceOf,
  type ObjectRef,
} from '../../model/kube/objects.js';
import { parseQuantity } from '../../model/kube/quantity.js';
import { templateOf } from '../../model/kube/workloads.js';
import { type MetadataEntry, metadataEntriesOf } from '../metadata.js';

export const GROUP = 'kueue.x-k8s.io';
const API_VERSION = `${GROUP}/v1beta2`;

export const QUEUE_LABEL = `${GROUP}/queue-name`;
export const PRIORITY_LABEL = `${GROUP}/priority-class`;
export const HOSTNAME = 'kubernetes.io/hostname';
export const NAME_LABEL = 'kubernetes.io/metadata.name';

/** The annotations that ask for a level of a topology, from the widest level to the narrowest. */
export const LEVEL_KEYS = ['required', 'preferred', 'slice-required'].map((each) => `${GROUP}/podset-${each}-topology`);

const PLURALS = {
  ClusterQueue: 'clusterqueues',
  Cohort: 'cohorts',
  LocalQueue: 'localqueues',
  ResourceFlavor: 'resourceflavors',
  Topology: 'topologies',
  Workload: 'workloads',
  WorkloadPriorityClass: 'workloadpriorityclasses',
};

export type KueueKind = keyof typeof PLURALS;

export const collectionOf = (kind: KueueKind, namespace?: string): string =>
  `/apis/${API_VERSION}${namespace ? `/namespaces/${namespace}` : ''}/${PLURALS[kind]}`;

export const is = (object: unknown, kind: KueueKind): boolean => isKind(object, GROUP, kind);
export const isOfKueue = (object: unknown): boolean => groupOf(apiVersionOf(object)) === GROUP;

export interface KueueRef extends ObjectRef {
  kind: KueueKind;
}

/** `path` is the field that holds the name. */
export interface Reference extends KueueRef {
  path: Path;
}

export const refTo = (kind: KueueKind, name: string, namespace = ''): KueueRef => ({
  group: GROUP,
  kind,
  namespace,
  name,
});

export function objectAt({ kind, name, namespace }: KueueRef, fields: Fields = {}): Fields {
  return { apiVersion: API_VERSION, kind, metadata: { name, namespace: namespace || undefined }, ...fields };
}

/** The last one counts. A page's own text may leave the namespace out. */
export function find({ kind, name, namespace }: KueueRef, among: Fields[]): Fields | undefined {
  return among.findLast(
    (each) => is(each, kind) && nameOf(each) === name && (!namespace || (namespaceOf(each) || 'default') === namespace),
  );
}

export function labelOn(workload: Fields, key: string): MetadataEntry | undefined {
  return metadataEntriesOf(workload).find((entry) => entry.key === key && entry.path.at(-2) === 'labels');
}

export const isQueued = (object: Fields): boolean =>
  templateOf(object) !== undefined && labelOn(object, QUEUE_LABEL) !== undefined;

/** What `object` names of Kueue's kinds. */
export function referencesOf(object: Fields): Reference[] {
  const inField = (kind: KueueKind, ...path: Path): Reference[] => {
    const name = stringAt(object, ...path);
    return name ? [{ ...refTo(kind, name), path }] : [];
  };
  if (!isOfKueue(object)) {
    const [queue, priority] = [QUEUE_LABEL, PRIORITY_LABEL].map((key) => labelOn(object, key));
    if (!queue?.value) return [];
    return [
      { ...refTo('LocalQueue', queue.value, namespaceOf(object) || 'default'), path: queue.path },
      ...(priority ? inField('WorkloadPriorityClass', ...priority.path) : []),
    ];
  }
  if (kindOf(object) === 'LocalQueue') return inField('ClusterQueue', 'spec', 'clusterQueue');
  return [
    ...flavorsOf(object).flatMap(({ path }) => inField('ResourceFlavor', ...path, 'name')),
    // v1beta1 says `cohort`.
    ...['cohortName', 'cohort', 'parentName'].flatMap((key) => inField('Cohort', 'spec', key)),
    ...inField('Topology', 'spec', 'topologyName'),
  ];
}

export const referenceOf = (object: Fields | undefined, kind: KueueKind): Reference | undefined =>
  object && referencesOf(object).find((each) => each.kind === kind);

export function follow(object: Fields | undefined, kind: KueueKind, among: Fields[]): Fields | undefined {
  const reference = referenceOf(object, kind);
  return reference && find(reference, among);
}

/** That of a workload or a LocalQueue, or the ClusterQueue itself. */
export function clusterQueueOf(object: Fields, among: Fields[]): Fields | undefined {
  if (is(object, 'ClusterQueue')) return object;
  return follow(follow(object, 'LocalQueue', among) ?? object, 'ClusterQueue', among);
}

/** One flavor's entry in a ClusterQueue or a Cohort. */
export interface FlavorQuotas {
  name: string;
  /** The index of its resource group. */
  group: number;
  path: Path;
  quotas: { resource: string; nominal: number; path: Path }[];
}

export function flavorsOf(queue: Fields | undefined): FlavorQuotas[] {
  return listAt(queue, 'spec', 'resourceGroups').flatMap((each, group) =>
    listAt(each, 'flavors').map((flavor, index) => {
      const path = ['spec', 'resourceGroups', group, 'flavors', index];
      const quotas = listAt(flavor, 'resources').map((quota, position) => ({
        resource: stringAt(quota, 'name') ?? '',
        nominal: parseQuantity(at(quota, 'nominalQuota')) ?? 0,
        path: [...path, 'resources', position],
      }));
      return { name: stringAt(flavor, 'name') ?? '', group, path, quotas };
    }),
  );
}

/** The Cohorts, and the other ClusterQueues with quotas, in the tree of cohorts that a ClusterQueue is in. */
export function lendersTo(queue: Fields, among: Fields[]): KueueRef[] {
  const rootOf = (member: Fields): string | undefined => {
    const names = new Set<string>();
    for (let next = referenceOf(member, 'Cohort'); next && !names.has(next.name); ) {
      names.add(next.name);
      next = referenceOf(find(next, among), 'Cohort');
    }
    return [...names].at(-1) ?? (is(member, 'Cohort') ? nameOf(member) : undefined);
  };
  const root = rootOf(queue);
  return among
    .filter((each) => root !== undefined && (is(each, 'Cohort') || flavorsOf(each).length > 0) && rootOf(each) === root)
    .map((each) => refTo(kindOf(each) as KueueKind, nameOf(each)))
    .filter((each) => !find(each, [queue]));
}

export const isStopped = (queue: Fields | undefined): boolean =>
  /^Hold/.test(stringAt(queue, 'spec', 'stopPolicy') ?? '');

/** A label to which the two give different values. */
export const clashBetween = (a: Fields, b: Fields): string | undefined =>
  Object.keys(a).find((key) => Object.hasOwn(b, key) && a[key] !== b[key]);
