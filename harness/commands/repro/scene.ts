// From the objects of a cluster as its server has them, to those that put another cluster in the same state.
import type { Addons } from '../../addons/addons.js';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import { refOf } from '../../model/kube/discovery.js';
import { isKind, keyOf, kindOf, nameOf, namespaceOf, OWN_PREFIX } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import { isNode } from '../../plan/nodes/stub-nodes.js';
import { count } from '../../report/text.js';

/** Only what a scheduler reads is kept, so that no secret of the reporter's is. */
const POD_FIELDS = [
  'affinity',
  'nodeName',
  'nodeSelector',
  'priorityClassName',
  'resources',
  'schedulerName',
  'schedulingGates',
  'tolerations',
  'topologySpreadConstraints',
];
/** Admission gives these tolerations to every pod. */
const DEFAULT_TOLERATION = /^node\.kubernetes\.io\/(?:not-ready|unreachable)$/;

const pick = (object: unknown, keys: string[]): Fields =>
  Object.fromEntries(Object.entries(fieldsAt(object)).filter(([key]) => keys.includes(key)));

export const isPod = (object: unknown): boolean => isKind(object, '', 'Pod');
export const nodeOf = (object: unknown): string | undefined =>
  isPod(object) ? stringAt(object, 'spec', 'nodeName') : undefined;
const isClass = (object: unknown): boolean => isKind(object, 'scheduling.k8s.io', 'PriorityClass');

export function sceneOf(all: Fields[], addons: Addons): { objects: Fields[]; warnings: string[] } {
  if (all.length > LIMITS.clusterObjects)
    throw new InputError(
      'DUMP',
      `the cluster has ${all.length} objects, over the limit of ${LIMITS.clusterObjects}. Dump fewer namespaces.`,
    );
  const distinct = [...new Map(withoutOwnNames(all).map((each) => [keyOf(refOf(each)), each])).values()];
  const nodes = new Set(distinct.filter(isNode).map(nameOf));
  const sorted = groupBy(distinct, (object) => {
    if (isPod(object) && ['Succeeded', 'Failed'].includes(stringAt(object, 'status', 'phase') ?? '')) return undefined;
    if (isPod(object)) return nodes.has(nodeOf(object) ?? '') || !nodeOf(object) ? 'kept' : 'astray';
    if (isClass(object) && nameOf(object).startsWith('system-')) return undefined;
    return isNode(object) || isClass(object) || (addons.owns(object) && !addons.workloadKindOf(object))
      ? 'kept'
      : 'unused';
  });
  const kept = (sorted.get('kept') ?? []).toSorted((a, b) => createdAt(a).localeCompare(createdAt(b)));
  const [astray = [], unused = []] = [sorted.get('astray'), sorted.get('unused')];
  return {
    objects: [...absentClasses(kept), ...kept.map((object) => essentialsOf(object, addons))],
    warnings: [
      ...(astray.length > 0
        ? [`Left out, since their nodes are not in the dump: ${count(astray.length, 'pod')}.`]
        : []),
      ...(unused.length > 0
        ? [`These kinds of the dump were not loaded: ${[...new Set(unused.map(kindOf))].join(', ')}.`]
        : []),
      ...(kept.some(hasClaims) ? ["The pods' volumes and device claims were left out."] : []),
    ],
  };
}

/** A dump may be of a cluster that `repro` kept. Its node gets a name that can be loaded, and its canaries' objects go. */
function withoutOwnNames(all: Fields[]): Fields[] {
  const isOwn = (object: Fields): boolean => (namespaceOf(object) || nameOf(object)).startsWith(OWN_PREFIX);
  const nodes = new Set<unknown>(all.filter((each) => isNode(each) && isOwn(each)).map(nameOf));
  if (nodes.size === 0) return all;
  const renamed: Fields[] = JSON.parse(JSON.stringify(all), (_, value) => (nodes.has(value) ? `old-${value}` : value));
  return renamed.filter((each) => !isOwn(each));
}

const createdAt = (object: Fields): string => stringAt(object, 'metadata', 'creationTimestamp') ?? '';

const hasClaims = (pod: Fields): boolean =>
  !nodeOf(pod) &&
  (listAt(pod, 'spec', 'volumes').some((each) => at(each, 'persistentVolumeClaim')) ||
    listAt(pod, 'spec', 'resourceClaims').length > 0);

/** A stored pod has the value of its class. */
function absentClasses(objects: Fields[]): Fields[] {
  const known = new Set(objects.filter(isClass).map(nameOf));
  const byClass = groupBy(objects.filter(isPod), (pod) => stringAt(pod, 'spec', 'priorityClassName'));
  return [...byClass]
    .filter(([name]) => !known.has(name) && !name.startsWith('system-'))
    .map(([name, [pod]]) => ({
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name },
      value: at(pod, 'spec', 'priority') ?? 0,
    }));
}

/** An object as it is sent again, with only what bears on scheduling. */
export function essentialsOf(object: Fields, { planning }: Addons): Fields {
  const isRead = ([key]: [string, unknown]): boolean => planning.some((each) => each.metadataFieldOf?.([key]));
  const annotations = Object.entries(fieldsAt(object, 'metadata', 'annotations')).filter(isRead);
  const metadata = {
    name: nameOf(object),
    namespace: namespaceOf(object) || undefined,
    labels: at(object, 'metadata', 'labels'),
    annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
  };
  const head = { ...pick(object, ['apiVersion', 'kind']), metadata };
  if (isPod(object)) return { ...head, spec: podSpecOf(fieldsAt(object, 'spec')) };
  if (!isNode(object)) return { ...head, ...pick(object, ['spec', 'value', 'globalDefault', 'preemptionPolicy']) };
  const allocatable = at(object, 'status', 'allocatable');
  // KWOK makes every node ready.
  const isDown = listAt(object, 'status', 'conditions').some(
    (each) => at(each, 'type') === 'Ready' && at(each, 'status') !== 'True',
  );
  const taints = listAt(object, 'spec', 'taints').map((taint) => pick(taint, ['key', 'value', 'effect']));
  const spec = {
    taints: taints.length > 0 ? taints : undefined,
    unschedulable: isDown || at(object, 'spec', 'unschedulable') || undefined,
  };
  return { ...head, spec, status: { capacity: allocatable, allocatable } };
}

function podSpecOf(spec: Fields): Fields {
  const containers = (key: string): Fields[] | undefined =>
    spec[key] === undefined
      ? undefined
      : listAt(spec, key).map((each) => {
          const ports = listAt(each, 'ports').filter((port) => at(port, 'hostPort'));
          const resources = pick(at(each, 'resources'), ['requests', 'limits']);
          return {
            ...pick(each, ['name', 'restartPolicy']),
            image: 'example',
            resources,
            ports: ports.length > 0 ? ports : undefined,
          };
        });
  const tolerations = listAt(spec, 'tolerations').filter((each) => !DEFAULT_TOLERATION.test(String(at(each, 'key'))));
  return {
    ...pick(spec, POD_FIELDS),
    tolerations: tolerations.length > 0 ? tolerations : undefined,
    initContainers: containers('initContainers'),
    containers: containers('containers'),
  };
}
