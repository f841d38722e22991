// Learns what Kueue would say to a Workload now. It retries a refused one only in batches, so an old answer proves nothing.
import { randomUUID } from 'node:crypto';
import type { Fields } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { deleteNow } from '../../model/kube/delete.js';
import { kindOf, labelOf, nameOf, namespaceOf, OWN_PREFIX } from '../../model/kube/objects.js';
import { type Condition, conditionOf, type KubeObject } from '../../model/kube/types.js';
import { collectionOf, type KueueKind, objectAt, refTo } from './objects.js';

const CANARY = `${OWN_PREFIX}canary`;

const newName = (): string => `${CANARY}-${randomUUID().slice(0, 8)}`;
const collectionFor = (object: Fields): string => collectionOf(kindOf(object) as KueueKind, namespaceOf(object));
const pathTo = (object: Fields): string => `${collectionFor(object)}/${nameOf(object)}`;

/**
 * Shows that Kueue has seen all that was written so far. It watches each kind apart, so the canary is admitted only
 * once a new flavor, cohort and both queues have reached it.
 */
export function passCanary(api: Api): Promise<unknown> {
  const name = newName();
  const groupsWith = (nominalQuota: number): Fields[] => [
    { coveredResources: ['cpu'], flavors: [{ name, resources: [{ name: 'cpu', nominalQuota }] }] },
  ];
  const queue = objectAt(refTo('LocalQueue', name, CANARY), { spec: { clusterQueue: name } });
  const objects = [
    objectAt(refTo('ResourceFlavor', name)),
    objectAt(refTo('Cohort', name), { spec: { resourceGroups: groupsWith(1) } }),
    objectAt(refTo('ClusterQueue', name), {
      spec: { namespaceSelector: {}, cohortName: name, resourceGroups: groupsWith(0) },
    }),
    queue,
  ];
  const containers = [{ name: 'canary', image: 'none', resources: { requests: { cpu: '1m' } } }];
  const podSets = [{ name: 'main', count: 1, template: { spec: { containers } } }];
  const workload = objectAt(refTo('Workload', name, CANARY), { spec: { queueName: name, podSets } });
  return whileStored(api, objects, async () => {
    await awaitCondition(api, queue, 'Active', 'True');
    return whileStored(api, [workload], () => awaitCondition(api, workload, 'Admitted', 'True'));
  });
}

/** Kueue's answer to a new copy of a Workload. */
export function askAgain(api: Api, { metadata, spec }: KubeObject): Promise<Condition> {
  const copy = objectAt(refTo('Workload', newName(), metadata.namespace), { spec });
  return whileStored(api, [copy], () => awaitCondition(api, copy, 'QuotaReserved'));
}

/** A failure discards the cluster, so it needs no clean-up. */
async function whileStored<T>(api: Api, objects: Fields[], work: () => Promise<T>): Promise<T> {
  for (const body of objects) await api.must({ method: 'POST', path: collectionFor(body), body });
  const result = await work();
  await Promise.all(objects.map((object) => deleteNow(api, pathTo(object))));
  return result;
}

function awaitCondition(api: Api, object: Fields, type: string, status?: 'True'): Promise<Condition> {
  return api.until(`Kueue to answer ${labelOf(object)}`, async () => {
    const condition = conditionOf(await api.get(pathTo(object)), type);
    return condition && (!status || condition.status === status)
      ? condition
      : new NotYet(condition?.message ?? 'no answer');
  });
}
