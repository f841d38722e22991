import type { Scheduler } from '../../addons/addon.js';
import type { Addons } from '../../addons/addons.js';
import { EnvironmentError } from '../../base/errors.js';
import { at, type Fields } from '../../base/json.js';
import { NotYet, scaled } from '../../base/wait.js';
import type { Cluster } from '../../cluster/cluster.js';
import type { Api } from '../../model/kube/api.js';
import { NODES, nameOf, OWN_PREFIX, PODS, pathOf } from '../../model/kube/objects.js';
import type { Node, Pod } from '../../model/kube/types.js';
import type { PodInformer } from './informer.js';
import { stateOf } from './pod-state.js';
import { QUIET_MS, type Toucher } from './toucher.js';

type Labels = Record<string, string>;

/** The namespace of canary pods, and the name of what a scheduler makes for them. */
export const CANARY = `${OWN_PREFIX}canary`;

/**
 * Shows that a scheduler has seen all that was written so far, by having it run a canary: a pod that is created
 * afterwards. The canary asks for nothing and tolerates everything, so it fits a full cluster and evicts nobody.
 */
export class SchedulerBarrier {
  private readonly labels = new Map<string, Labels | undefined>();
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly queued = new Map<string, Promise<void>>();
  private readonly hasKubelet: boolean;
  private hasRun = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
    private readonly pods: PodInformer,
    private readonly addons: Addons,
    private readonly toucher: Toucher,
  ) {
    this.hasKubelet = cluster.capabilities.images !== 'none';
  }

  /** Starts the schedulers if need be, makes what canaries need, and passes each once, unless an earlier run has. */
  async open(schedulers = this.addons.schedulers): Promise<void> {
    const openOne = async (scheduler: Scheduler): Promise<void> => {
      await this.cluster.requireScheduler?.(scheduler.name);
      this.labels.set(scheduler.name, await scheduler.prepareCanary?.(this.api, CANARY));
      // A new cluster's schedulers are still starting, and a real node has an image to pull.
      if (!this.cluster.isProven) await this.runCanary(scheduler.name, this.hasKubelet ? 180_000 : 30_000);
    };
    await Promise.all(schedulers.filter(({ name }) => !this.labels.has(name)).map(openOne));
  }

  /**
   * Callers share a canary, as long as it is created after they call: an earlier one could be bound in the same cycle as
   * their pods, and ahead of them. Two canaries at once are no faster.
   */
  pass(schedulerName: string, partition?: string): Promise<void> {
    const key = `${schedulerName} ${partition ?? ''}`;
    const start = (): Promise<void> => {
      this.queued.delete(key);
      const run = this.runCanary(schedulerName, this.timeoutMs, { partition });
      this.underWay.set(
        key,
        run.catch(() => {}),
      );
      return run;
    };
    const next = this.queued.get(key) ?? (this.underWay.get(key) ?? Promise.resolve()).then(start);
    this.queued.set(key, next);
    return next;
  }

  /**
   * Runs a canary that asks for a little CPU and memory through each scheduler, and gives the first failure. An empty
   * canary would run even if a replaced CRD had pruned its queue's limits.
   */
  async checkSchedulers(): Promise<string | undefined> {
    try {
      for (const scheduler of this.addons.schedulers) {
        const labels = await this.labelsOfNewQueue(scheduler);
        await this.runCanary(scheduler.name, this.timeoutMs, { requests: { cpu: '1m', memory: '1Mi' }, labels });
      }
      return undefined;
    } catch (error) {
      this.api.signal.throwIfAborted();
      if (error instanceof EnvironmentError) return error.message;
      throw error;
    }
  }

  /** Shows that kube-controller-manager is at work, for when the evidence is that it did nothing. */
  async passControllers(): Promise<void> {
    const { api } = this;
    const sets = `/apis/apps/v1/namespaces/${CANARY}/replicasets`;
    const labels = { canary: 'controllers' };
    const containers = [{ name: 'canary', image: this.cluster.capabilities.pauseImage }];
    const spec = {
      replicas: 0,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    };
    const created = await api.must({
      method: 'POST',
      path: sets,
      body: { metadata: { generateName: 'canary-' }, spec },
    });
    const path = `${sets}/${nameOf(created)}`;
    await api.until('the controllers to see a ReplicaSet', async () =>
      (await api.get(path))?.status?.observedGeneration ? undefined : new NotYet('it has no status'),
    );
    await api.must({ method: 'DELETE', path });
  }

  /**
   * A scheduler whose informer is stale after a change of CRD would run a canary from what it remembers, but cannot know a
   * new queue. Undefined if the new schema refuses that queue, as when it requires a new field.
   */
  private async labelsOfNewQueue(scheduler: Scheduler): Promise<Labels | undefined> {
    return scheduler.prepareCanary?.(this.api, `${CANARY}-crds`).catch((error) => {
      if (error instanceof EnvironmentError && at(error.cause, 'code') === 422) return undefined;
      throw error;
    });
  }

  private get timeoutMs(): number {
    return scaled(this.hasKubelet ? 60_000 : 15_000);
  }

  private async runCanary(
    schedulerName: string,
    timeoutMs: number,
    { requests, partition, labels: given }: { requests?: Fields; partition?: string; labels?: Labels } = {},
  ): Promise<void> {
    const { api, pods } = this;
    const scheduler = this.addons.schedulerNamed(schedulerName);
    const usual = given ?? this.labels.get(schedulerName);
    const labels = partition ? await scheduler.prepareCanary?.(api, CANARY, partition) : usual;
    const body = {
      metadata: { generateName: 'canary-', labels },
      spec: {
        schedulerName,
        automountServiceAccountToken: false,
        tolerations: [{ operator: 'Exists' }],
        containers: [{ name: 'canary', image: this.cluster.capabilities.pauseImage, resources: { requests } }],
      },
    };
    const created = (await api.must<Pod>({ method: 'POST', path: pathOf(PODS, CANARY), body })) as Pod;
    const check = async (): Promise<undefined | NotYet> => {
      const pod = pods.live.get(created.metadata.uid) ?? created;
      const { phase, message } = stateOf(pod);
      // A real kubelet takes a second, and once it has pulled the image it shows nothing more.
      if (phase === 'running' || (phase === 'starting' && this.hasKubelet && this.hasRun)) return undefined;
      // A page's own profile or partition may have no node, so for those any PodScheduled condition counts.
      if (message && (partition || scheduler.name !== schedulerName)) return undefined;
      // If every node is cordoned the canary cannot run. Its Unschedulable condition still proves that it was seen.
      if (message && (await api.list<Node>(pathOf(NODES))).every(({ spec }) => spec.unschedulable)) return undefined;
      await this.toucher.hurry([pod]);
      return new NotYet(pod.spec.nodeName ? 'it is bound, but not running' : message || 'it has had no answer');
    };
    await api.until(`${schedulerName} to run a canary pod`, check, timeoutMs, () => pods.changed(QUIET_MS));
    this.hasRun = true;
    await api.must(
      { method: 'DELETE', path: `${pathOf(PODS, CANARY, created.metadata.name)}?gracePeriodSeconds=0` },
      404,
    );
  }
}
