import { randomUUID } from 'node:crypto';
import { EnvironmentError } from '../errors.js';
import { at, type Fields, stringAt } from '../json.js';
import { type Api, MERGE_PATCH } from '../kube/api.js';
import { NODES, nameOf, namespaceOf, OWN_PREFIX, PODS, pathOf, uidOf } from '../kube/objects.js';
import { SCHEDULERS, schedulerNamed } from '../schedulers/schedulers.js';
import { NotYet, waitFor } from '../wait.js';
import { stateOf } from './pod-state.js';
import type { Rig } from './rig.js';

export const CONTROL = `${OWN_PREFIX}control`;

/** How long a pod may go untouched before it is nudged. */
export const NUDGE_MS = 30;

/** A write that changes nothing of meaning. */
export function nudge(api: Api, pod: Fields): Promise<unknown> {
  const body = { metadata: { annotations: { 'docprobe/nudge': randomUUID() } } };
  return api.send({
    method: 'PATCH',
    path: pathOf(PODS, namespaceOf(pod), nameOf(pod)),
    body,
    contentType: MERGE_PATCH,
  });
}

/** Where every node is, a scheduler may refuse the control pod, and that refusal is all that can be had. */
const isCordoned = (node: Fields): boolean => at(node, 'spec', 'unschedulable') === true;

/**
 * Shows that a scheduler has seen all that was written so far, by having it run a pod that is written afterwards.
 * The control pod asks for nothing and tolerates everything, so it fits a full cluster and evicts nobody.
 */
export class Fence {
  private readonly labels = new Map<string, Record<string, string> | undefined>();
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly queued = new Map<string, Promise<void>>();

  constructor(private readonly rig: Pick<Rig, 'api' | 'pods' | 'namespaces' | 'cluster'>) {}

  /** Makes what control pods need, and passes each scheduler once, unless an earlier run has. */
  async open(): Promise<void> {
    if (!this.rig.cluster.isProven) await this.rig.namespaces.ensure(CONTROL);
    const openOne = async ({ name, running }: (typeof SCHEDULERS)[number]): Promise<void> => {
      this.labels.set(name, await running.prepareControl?.(this.rig.api, CONTROL));
      if (this.rig.cluster.isProven) return;
      // A new cluster's schedulers are still starting, and a real node has an image to pull.
      await this.runControl(name, this.rig.cluster.capabilities.images === 'none' ? 30_000 : 180_000);
    };
    await Promise.all(SCHEDULERS.map(openOne));
  }

  /** Callers share a control pod, as long as it is created after they call. */
  pass(schedulerName: string): Promise<void> {
    const start = (): Promise<void> => {
      this.queued.delete(schedulerName);
      const run = this.runControl(schedulerName, this.timeoutMs);
      this.underWay.set(schedulerName, run);
      return run;
    };
    const next = this.queued.get(schedulerName) ?? (this.underWay.get(schedulerName) ?? Promise.resolve()).then(start);
    this.queued.set(schedulerName, next);
    return next;
  }

  /**
   * Why an add-on's scheduler cannot run a pod that asks for a little CPU and memory, if one cannot. An empty control
   * pod would not show that its queue has lost its limits.
   */
  async checkAddOns(): Promise<string | undefined> {
    const requests = { cpu: '1m', memory: '1Mi' };
    try {
      for (const { name } of SCHEDULERS) await this.runControl(name, this.timeoutMs, requests);
      return undefined;
    } catch (error) {
      this.rig.api.signal.throwIfAborted();
      if (error instanceof EnvironmentError) return error.message;
      throw error;
    }
  }

  private get timeoutMs(): number {
    return this.rig.cluster.capabilities.images === 'none' ? 15_000 : 60_000;
  }

  /** Shows that the controllers are at work, for when the evidence is that they did nothing. */
  async passControllers(): Promise<void> {
    const { api, cluster } = this.rig;
    const sets = `/apis/apps/v1/namespaces/${CONTROL}/replicasets`;
    const labels = { control: 'controllers' };
    const containers = [{ name: 'control', image: cluster.capabilities.pauseImage }];
    const spec = {
      replicas: 0,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    };
    const created = await api.must({
      method: 'POST',
      path: sets,
      body: { metadata: { generateName: 'control-' }, spec },
    });
    const path = `${sets}/${nameOf(created)}`;
    await api.until('the controllers to see a ReplicaSet', async () =>
      at(await api.get(path), 'status', 'observedGeneration') ? undefined : new NotYet('it has no status'),
    );
    await api.must({ method: 'DELETE', path });
  }

  private async runControl(schedulerName: string, timeoutMs: number, requests?: Fields): Promise<void> {
    const { api, pods, cluster } = this.rig;
    const scheduler = schedulerNamed(schedulerName);
    const body = {
      metadata: { generateName: 'control-', labels: this.labels.get(schedulerName) },
      spec: {
        schedulerName,
        automountServiceAccountToken: false,
        tolerations: [{ operator: 'Exists' }],
        containers: [{ name: 'control', image: cluster.capabilities.pauseImage, resources: { requests } }],
      },
    };
    const created = (await api.must({ method: 'POST', path: pathOf(PODS, CONTROL), body })) ?? {};
    let touchedAt = performance.now();
    const check = async (): Promise<undefined | NotYet> => {
      const pod = pods.live.get(uidOf(created)) ?? created;
      const { phase, message } = stateOf(pod, 'none');
      // A page's own profile may have no node for it, and an answer is all that is needed of that one.
      if (phase === 'running' || (message && scheduler.name !== schedulerName)) return undefined;
      if (message && (await api.list(pathOf(NODES))).every(isCordoned)) return undefined;
      if (performance.now() - touchedAt > NUDGE_MS && scheduler.running.wantsNudge?.(pod)) {
        await nudge(api, pod);
        touchedAt = performance.now();
      }
      return new NotYet(
        stringAt(pod, 'spec', 'nodeName') ? 'it is bound, but not running' : message || 'it has had no answer',
      );
    };
    await waitFor(`${schedulerName} to run a control pod`, check, {
      timeoutMs,
      signal: api.signal,
      pause: () => pods.changed(NUDGE_MS),
    });
    await api.must({ method: 'DELETE', path: `${pathOf(PODS, CONTROL, nameOf(created))}?gracePeriodSeconds=0` }, 404);
  }
}
