import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../model/kube/api.js';
import type { Pod } from '../../model/kube/types.js';

const PATH = '/api/v1/pods';

/** Every pod of the cluster, kept current by one watch, so that its events are seen in the order that they happened. */
export class PodInformer {
  /** By uid. */
  readonly live = new Map<string, Pod>();
  /** The last state of each deleted pod, until it is cleared. */
  readonly gone = new Map<string, Pod>();
  private readonly wakers = new Set<() => void>();
  private changedAt = performance.now();
  private waking: NodeJS.Immediate | undefined;

  static async open(api: Api): Promise<PodInformer> {
    const informer = new PodInformer();
    void informer.watch(api, await informer.list(api));
    return informer;
  }

  /** How long it is since any pod changed. */
  get quietMs(): number {
    return performance.now() - this.changedAt;
  }

  /** Resolves at the next event, or after `maxMs`. */
  changed(maxMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.wakers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, maxMs);
      this.wakers.add(wake);
    });
  }

  /** Resolves to the version to watch from. */
  private async list(api: Api): Promise<string> {
    const list = await api.get<{ metadata: { resourceVersion: string }; items: Pod[] }>(PATH);
    const pods = new Map(list?.items.map((pod) => [pod.metadata.uid, pod]));
    for (const [uid, pod] of this.live) if (!pods.has(uid)) this.record('DELETED', pod);
    for (const pod of pods.values()) this.record('MODIFIED', pod);
    return list?.metadata.resourceVersion ?? '';
  }

  private async watch(api: Api, first: string): Promise<void> {
    for (let version: string | undefined = first; !api.signal.aborted; version = undefined) {
      try {
        for await (const { type, object } of api.watch<Pod>(
          `${PATH}?watch&resourceVersion=${version ?? (await this.list(api))}`,
        )) {
          if (type === 'ERROR') break;
          this.record(type, object);
        }
      } catch {
        // A server that stays away is noticed by those who wait for pods.
      }
      await sleep(100, undefined, { ref: false });
    }
  }

  private record(type: string, pod: Pod): void {
    if (type === 'DELETED') this.live.delete(pod.metadata.uid);
    (type === 'DELETED' ? this.gone : this.live).set(pod.metadata.uid, pod);
    this.changedAt = performance.now();
    // Events come in bursts, and each wakes every trial of a batch.
    this.waking ??= setImmediate(() => {
      this.waking = undefined;
      for (const wake of this.wakers) wake();
    });
  }
}
