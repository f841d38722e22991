import { groupBy } from '../../base/group.js';
import { at, type Fields } from '../../base/json.js';
import { digestOf } from '../../cluster/addon-spec.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { ProbePlan } from '../addon.js';
import {
  clusterQueueOf,
  type FlavorQuotas,
  flavorsOf,
  is,
  isStopped,
  objectAt,
  QUEUE_LABEL,
  refTo,
} from './objects.js';
import { isPodResource, selectedNamespace } from './stubs.js';

const PROBE = 'probe';

/** Any other resource is asked for by the piece. */
const AMOUNTS: Record<string, string> = { cpu: '100m', memory: '32Mi' };

export const isProbe = (job: Fields): boolean => at(job, 'metadata', 'generateName') === `${PROBE}-`;

/** A ClusterQueue or a LocalQueue gets a Job of one pod. One that is stopped is meant to admit nothing. */
export function probes(object: Fields, world: Fields[], image: string): ProbePlan[] {
  const isLocal = is(object, 'LocalQueue');
  if (!isLocal && !is(object, 'ClusterQueue')) return [];
  const queue = clusterQueueOf(object, world);
  if (isStopped(object) || isStopped(queue)) return [];
  const namespace = isLocal ? namespaceOf(object) : selectedNamespace(object);
  const own = objectAt(refTo('LocalQueue', `${PROBE}-${digestOf(nameOf(object))}`, namespace), {
    spec: { clusterQueue: nameOf(object) },
  });
  const requests = Object.fromEntries(probedResources(queue).map((name) => [name, AMOUNTS[name] ?? '1']));
  const container = { name: PROBE, image, resources: { requests, limits: requests } };
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { generateName: `${PROBE}-`, namespace, labels: { [QUEUE_LABEL]: nameOf(isLocal ? object : own) } },
    spec: {
      template: { spec: { restartPolicy: 'Never', tolerations: [{ operator: 'Exists' }], containers: [container] } },
    },
  };
  return [{ objects: isLocal ? [job] : [own, job], requests, isPlain: false }];
}

/** A device with no quota is barred on purpose, unless the queue has nothing else. CPU and memory never are. */
function probedResources(queue: Fields | undefined): string[] {
  const isProbed = (name: string): boolean => isPodResource(name) && !name.startsWith('hugepages-');
  const groups = [...groupBy(flavorsOf(queue), ({ group }) => String(group)).values()];
  const covered = flavorsOf(queue).flatMap(({ quotas }) => quotas.map(({ resource }) => resource));
  const chosen = groups.flatMap(resourcesOfGroup).filter(isProbed);
  return chosen.length > 0 ? chosen : covered.filter(isProbed).slice(0, 1);
}

/** One flavor must hold all that a pod takes of a group. */
function resourcesOfGroup(flavors: FlavorQuotas[]): string[] {
  const held = flavors.map(({ quotas }) => quotas.filter(({ nominal }) => nominal > 0).map(({ resource }) => resource));
  const basics = (flavors[0]?.quotas ?? [])
    .map(({ resource }) => resource)
    .filter((name) => Object.hasOwn(AMOUNTS, name));
  return [...new Set([...basics, ...(held.find((names) => basics.every((name) => names.includes(name))) ?? [])])];
}
