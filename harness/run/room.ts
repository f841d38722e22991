// The room that examples have on a cluster's nodes.
import { groupBy } from '../base/group.js';
import { type Fields, fieldsAt, withValue } from '../base/json.js';
import type { Api } from '../model/kube/api.js';
import { NODES, nameOf, OWN_PREFIX, pathOf } from '../model/kube/objects.js';
import { combine, covers, type ResourceList } from '../model/kube/quantity.js';
import type { Pod } from '../model/kube/types.js';
import { demandOf } from '../model/kube/workloads.js';
import { HOSTNAME } from '../plan/nodes/needs.js';
import { isNode, nodeObject, sizeOf } from '../plan/nodes/stub-nodes.js';
import type { Trial } from '../plan/trial.js';
import type { Cleaner } from './cleaner.js';

/** By the name of a node. */
export type Taken = Map<string, ResourceList>;

export function requestsByNode(pods: Pod[]): Taken {
  const isOver = ({ status }: Pod): boolean => ['Succeeded', 'Failed'].includes(status?.phase ?? '');
  const byNode = groupBy(pods, (pod) => (isOver(pod) ? undefined : pod.spec.nodeName));
  return new Map([...byNode].map(([name, own]) => [name, combine(own.map(({ spec }) => demandOf(spec)))]));
}

/** A node as planning should see it. On k3s the install runs on the one node, and a page is not to blame for that. */
export function lessTaken(object: Fields, taken: Taken): Fields {
  const requests = isNode(object) ? taken.get(nameOf(object)) : undefined;
  if (!requests) return object;
  const free = Object.entries(sizeOf(object)).map(([key, size]) => [key, String(size - (requests[key] ?? 0))]);
  return withValue(object, ['status', 'allocatable'], Object.fromEntries(free));
}

/** Adds a node like `model` with room for all of a batch's probes at once, unless `model` has that. */
export async function makeRoom(batch: Trial[], model: unknown, api: Api, cleaner: Cleaner): Promise<void> {
  const demand = combine(batch.map(({ footprint }) => footprint?.demand ?? {}));
  if (batch.length === 1 || covers(sizeOf(model), demand)) return;
  const name = `${OWN_PREFIX}batch`;
  const labels = { ...fieldsAt(model, 'metadata', 'labels'), [HOSTNAME]: name };
  const body = nodeObject(name, labels, combine([sizeOf(model), demand]), []);
  cleaner.add({ resource: NODES, path: pathOf(NODES, '', name) });
  await api.must({ method: 'POST', path: pathOf(NODES), body });
}
