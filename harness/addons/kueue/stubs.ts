// The queues, flavors and namespaces that a page leaves to other pages.

import { groupBy } from '../../base/group.js';
import { type Fields, fieldsAt, listAt, stringAt, walk } from '../../base/json.js';
import { digestOf } from '../../cluster/addon-spec.js';
import { isKind, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { meantBy, STUB } from './names.js';
import {
  clusterQueueOf,
  find,
  HOSTNAME,
  is,
  isOfKueue,
  isQueued,
  type KueueRef,
  LEVEL_KEYS,
  NAME_LABEL,
  objectAt,
  referencesOf,
} from './objects.js';

export function stubs(subjects: Fields[], world: Fields[], shown: Fields[], isReport: boolean): Fields[] {
  const flavors = isReport ? shown.filter((each) => is(each, 'ResourceFlavor')).map(nameOf) : [];
  const own = subjects.filter((each) => isOfKueue(each) || isQueued(each));
  if (own.length === 0) return [];
  const made: Fields[] = [];
  const referrers = [...own, ...world.filter(isOfKueue)];
  // The loop goes on to the stubs that it adds.
  for (const reference of referencesIn(referrers)) {
    const isMissing = !find(reference, [...world, ...made, ...shown]);
    const stub =
      isMissing && !meantBy(reference, shown) && stubAt(reference, [...subjects, ...shown], [...new Set(flavors)]);
    if (!stub) continue;
    made.unshift(stub);
    referrers.push(stub);
  }
  const wanted = own.flatMap((each) => namespaceFor(each, world, shown));
  const namespaces = [...groupBy(wanted, ({ name }) => name)].map(([name, all]) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels: Object.assign({}, ...all.map(({ labels }) => labels)) },
  }));
  return [...namespaces, ...made];
}

function* referencesIn(objects: Fields[]): Generator<KueueRef> {
  for (const object of objects) yield* referencesOf(object);
}

/** It has room for all of `workloads`, since the later stages of a walkthrough use it too. A cohort needs no object. */
function stubAt(reference: KueueRef, workloads: Fields[], flavors: string[]): Fields | undefined {
  const { kind, name } = reference;
  if (kind === 'LocalQueue') return objectAt(reference, { spec: { clusterQueue: STUB } });
  if (kind === 'WorkloadPriorityClass') return objectAt(reference, { value: 0 });
  const entries = [...walk(workloads)];
  if (kind === 'ClusterQueue') {
    const asked = entries
      .filter(([path]) => path.at(-3) === 'resources' && /^(requests|limits)$/.test(String(path.at(-2))))
      .map(([path]) => String(path.at(-1)));
    return objectAt(reference, {
      spec: openQueue([...new Set(['cpu', 'memory', ...asked.filter(isPodResource)])], flavors),
    });
  }
  const levels = LEVEL_KEYS.flatMap((key) =>
    entries.flatMap(([path, value]) => (path.at(-1) === key ? [String(value)] : [])),
  );
  if (kind === 'Topology') {
    const all = new Set([...levels.filter((level) => level !== HOSTNAME), HOSTNAME]);
    return objectAt(reference, { spec: { levels: [...all].map((nodeLabel) => ({ nodeLabel })) } });
  }
  if (kind !== 'ResourceFlavor') return undefined;
  const wantsTopology = name === STUB && entries.some(([path]) => /\/podset-.*topology/.test(String(path.at(-1))));
  return objectAt(
    reference,
    wantsTopology ? { spec: { topologyName: STUB, nodeLabels: { 'kubernetes.io/os': 'linux' } } } : {},
  );
}

/** The spec of a ClusterQueue that admits any amount of these resources, from any namespace. */
export function openQueue(coveredResources: string[], names: string[] = []): Fields {
  const resources = coveredResources.map((name) => ({ name, nominalQuota: '1P' }));
  const flavors = (names.length > 0 ? names : [STUB]).map((name) => ({ name, resources }));
  return { namespaceSelector: {}, resourceGroups: [{ coveredResources, flavors }] };
}

/** Whether a container can ask for it. A queue may also cover `pods`, and what its Configuration makes up. */
export const isPodResource = (name: string): boolean =>
  /^(cpu|memory|ephemeral-storage|hugepages-\w+|[a-z\d.-]+\/[\w.-]+)$/.test(name);

/** Labels that a ClusterQueue's namespaceSelector matches. */
function selectedLabels(queue: Fields | undefined): Fields {
  const selector = fieldsAt(queue, 'spec', 'namespaceSelector');
  // Any value will do for `Exists`, so it gives way.
  const asked = ['Exists', 'In'].flatMap((operator) =>
    listAt(selector, 'matchExpressions')
      .filter((each) => stringAt(each, 'operator') === operator)
      .map((each) => [stringAt(each, 'key'), stringAt(each, 'values', 0) ?? STUB]),
  );
  return { ...Object.fromEntries(asked), ...fieldsAt(selector, 'matchLabels') };
}

/** Where a ClusterQueue is probed. Queues that select different labels get different namespaces. */
export function selectedNamespace(queue: Fields): string {
  const labels = selectedLabels(queue);
  return stringAt(labels, NAME_LABEL) ?? (Object.keys(labels).length > 0 ? `${STUB}-${digestOf(labels)}` : STUB);
}

/**
 * The labels that the queue of `object` selects, for its namespace. One that the page makes or labels gets only those that
 * the page gives it, sooner or later.
 */
function namespaceFor(object: Fields, world: Fields[], shown: Fields[]): { name: string; labels: Fields }[] {
  const { [NAME_LABEL]: _, ...selected } = selectedLabels(clusterQueueOf(object, world));
  const name = is(object, 'ClusterQueue') ? selectedNamespace(object) : namespaceOf(object);
  const versionsIn = (objects: Fields[]): Fields[] =>
    objects
      .filter((each) => isKind(each, '', 'Namespace') && nameOf(each) === name)
      .map((each) => fieldsAt(each, 'metadata', 'labels'));
  const written = versionsIn(shown);
  const labels = Object.entries(selected).flatMap(([key, value]) => {
    if (versionsIn(world).some((each) => Object.hasOwn(each, key))) return [];
    const given = written.length > 0 ? written.findLast((each) => each[key])?.[key] : value;
    return given === undefined ? [] : [[key, given]];
  });
  return labels.length > 0 ? [{ name, labels: Object.fromEntries(labels) }] : [];
}
