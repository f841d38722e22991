// Puts the objects of a whole cluster in place at once. They were valid where they came from, so none is tried first.
import pLimit from 'p-limit';
import { groupBy } from '../base/group.js';
import { type Fields, withValue } from '../base/json.js';
import { SIMULATED } from '../cluster/names.js';
import type { Reply } from '../model/kube/api.js';
import { deleteNow } from '../model/kube/delete.js';
import { findKind } from '../model/kube/discovery.js';
import { apiVersionOf, kindOf, labelOf, nameOf, namespaceOf, pathOf } from '../model/kube/objects.js';
import { DEFAULT_SCHEDULER } from '../model/kube/workloads.js';
import { awaitAdmission } from './admission.js';
import type { Cleaner } from './cleaner.js';
import type { Connection } from './connection.js';
import { guardByName, guardExisting } from './send/guard.js';

const AT_ONCE = 8;
/** Below this many objects, a scheduler's cycles cost little. */
const MANY = 200;

/** Resolves to a sentence for each object that is refused. An object that is installed under the same name gives way. */
export async function loadCluster(objects: Fields[], connection: Connection, cleaner: Cleaner): Promise<string[]> {
  const { api, addons, cluster, discovery, namespaces } = connection;
  const problems: string[] = [];
  const inTurn = pLimit(AT_ONCE);
  const load = async (object: Fields): Promise<void> => {
    const [resource, namespace, name] = [
      findKind(discovery, apiVersionOf(object), kindOf(object)),
      namespaceOf(object),
      nameOf(object),
    ];
    const why = resource ? guardByName(resource, namespace, name, connection) : 'its kind is not served';
    // A queue that is its own ancestor would hang its scheduler.
    const harm = (await Promise.all(addons.running.map((each) => each.preflight?.(object, api)))).find(Boolean);
    if (!resource || why || harm) return void problems.push(`${labelOf(object)}: ${why ?? harm?.message}`);
    if (namespace) await namespaces.ensure(namespace);
    const path = pathOf(resource, namespace, name);
    const isSimulated = resource.kind === 'Node' && cluster.capabilities.realNode;
    const body = isSimulated ? withValue(object, ['metadata', 'labels', SIMULATED], 'true') : object;
    const create = (): Promise<Reply> => api.send({ method: 'POST', path: pathOf(resource, namespace), body });
    let reply = await create();
    if (reply.statusError?.reason === 'AlreadyExists' && !guardExisting(resource, name, true)) {
      cleaner.add({ resource, path, before: await api.get(path) });
      await deleteNow(api, path);
      reply = await create();
    }
    if (reply.statusError) return void problems.push(`${labelOf(object)}: ${reply.statusError.message}`);
    cleaner.add({ resource, path }, reply.object);
    await awaitAdmission(connection, resource, path, reply.object);
  };

  // A scheduler that saw half a cluster would evict what only seems to be over its share.
  const schedulers = objects.length > MANY ? addons.schedulers.filter(({ name }) => name !== DEFAULT_SCHEDULER) : [];
  const setPaused = (isPaused: boolean): Promise<unknown> =>
    Promise.all(schedulers.map(({ name }) => cluster.processes?.setPaused(name, isPaused)));
  await setPaused(true);
  try {
    const byTurn = groupBy(objects, (object) => (kindOf(object) === 'Pod' ? 'pods' : 'others'));
    for (const turn of ['others', 'pods'] as const)
      await Promise.all((byTurn.get(turn) ?? []).map((object) => inTurn(() => load(object))));
  } finally {
    await setPaused(false);
  }
  return problems;
}
