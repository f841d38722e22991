import type { Addons } from '../addons/addons.js';
import type { Observer } from '../addons/observer.js';
import type { Task } from '../base/task.js';
import type { Cluster } from '../cluster/cluster.js';
import { Api } from '../model/kube/api.js';
import type { Discovery } from '../model/kube/discovery.js';
import { PODS, pathOf } from '../model/kube/objects.js';
import { readDiscovery } from '../model/kube/read-discovery.js';
import type { Pod } from '../model/kube/types.js';
import { Namespaces } from './namespaces.js';
import { NodeChoice } from './nodes.js';
import { CANARY, SchedulerBarrier } from './observe/barrier.js';
import type { PodInformer } from './observe/informer.js';
import { Informer, watchedBy } from './observe/informer.js';
import { OperatorObserver } from './observe/operator-observer.js';
import { PodObserver } from './observe/pod-observer.js';
import { Toucher } from './observe/toucher.js';

/** A cluster with the means to drive and observe it. */
export interface Connection {
  cluster: Cluster;
  api: Api;
  addons: Addons;
  /** The kinds that the cluster itself came with. */
  discovery: Discovery;
  namespaces: Namespaces;
  nodes: NodeChoice;
  pods: PodInformer;
  barrier: SchedulerBarrier;
  /** The first that handles an object observes it. */
  observers: Observer[];
}

/**
 * Resolves once the cluster is ready and every running scheduler has passed a canary. Everything on the connection ends
 * when the task's signal aborts.
 */
export async function connect(
  cluster: Cluster,
  addons: Addons,
  { signal, debug }: Pick<Task, 'signal' | 'debug'>,
): Promise<Connection> {
  const api = new Api(cluster.access, AbortSignal.any([signal, cluster.failed]), debug);
  const namespaces = new Namespaces(api);
  const [pods, discovery] = await Promise.all([
    Informer.open<Pod>(api, pathOf(PODS)),
    readDiscovery(api, cluster.crds?.()),
  ]);
  const toucher = new Toucher(api, pods, addons);
  const barrier = new SchedulerBarrier(cluster, api, pods, addons, toucher);
  if (!cluster.isProven) await namespaces.ensure(CANARY);
  await barrier.open(addons.schedulers.filter(({ name }) => !cluster.isDeferred?.(name)));
  await cluster.ready;
  const podObserver = new PodObserver(cluster, api, pods, addons, barrier, toucher);
  const watched = watchedBy(api);
  const observers: Observer[] = [new OperatorObserver(watched, pods, addons, podObserver), podObserver];
  const context = {
    api,
    watched,
    logs: () => cluster.logs(),
    processes: cluster.processes,
    passCanary: barrier.pass.bind(barrier),
  };
  for (const each of addons.running.toReversed())
    observers.unshift(...(each.observers?.({ ...context, later: [...observers] }) ?? []));
  return {
    cluster,
    api,
    addons,
    discovery,
    namespaces,
    nodes: new NodeChoice(api, cluster.capabilities.realNode),
    pods,
    barrier,
    observers,
  };
}
