import { type Fields, fieldsAt, withValue } from '../base/json.js';
import type { Api } from '../model/kube/api.js';
import { deleteNow } from '../model/kube/delete.js';
import { NODES, nameOf, OWN_PREFIX, pathOf } from '../model/kube/objects.js';
import { combine, covers } from '../model/kube/quantity.js';
import type { Pod } from '../model/kube/types.js';
import { demandOf } from '../model/kube/workloads.js';
import { HOSTNAME } from '../plan/nodes/needs.js';
import { nodeObject, sizeOf } from '../plan/nodes/stub-nodes.js';
import type { Trial } from '../plan/trial.js';
import type { Cleaner } from './cleaner.js';

/** The real node as planning should see it. The install runs there, and a page is not to blame for that. */
export function lessTaken(node: Fields, pods: Pod[]): Fields {
  const isOver = ({ status }: Pod): boolean => ['Succeeded', 'Failed'].includes(status?.phase ?? '');
  const taken = combine(
    pods.filter((pod) => pod.spec.nodeName === nameOf(node) && !isOver(pod)).map(({ spec }) => demandOf(spec)),
  );
  const free = Object.entries(sizeOf(node)).map(([key, size]) => [key, String(size - (taken[key] ?? 0))]);
  return withValue(node, ['status', 'allocatable'], Object.fromEntries(free));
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

/** Takes nodes out of the cluster, until `cleaner` puts them back. */
export async function removeNodes(names: string[], api: Api, cleaner: Cleaner): Promise<void> {
  for (const path of names.map((name) => pathOf(NODES, '', name))) {
    const before = await api.get(path);
    if (!before) continue;
    cleaner.add({ resource: NODES, path, before });
    await deleteNow(api, path);
  }
}
