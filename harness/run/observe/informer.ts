import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../model/kube/api.js';
import { PODS, pathOf } from '../../model/kube/objects.js';
import type { KubeObject, Pod } from '../../model/kube/types.js';

/** Every object of a collection, kept current by one watch, so that its events are seen in the order that they happened. */
export class Informer<T extends KubeObject = KubeObject> {
  /** By uid. */
  readonly live = new Map<string, T>();
  /** The last state of each deleted pod, until it is cleared. */
  readonly gone = new Map<string, T>();
  private readonly wakers = new Set<() => void>();
  private changedAt = performance.now();
  private waking: NodeJS.Immediate | undefined;

  private constructor(private readonly path: string) {}

  static async open<T extends KubeObject>(api: Api, path: string): Promise<Informer<T>> {
    const informer = new Informer<T>(path);
    void informer.watch(api, await informer.list(api));
    return informer;
  }

  /** How long it is since any object changed. */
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
    const list = await api.get<{ metadata: { resourceVersion: string }; items: T[] }>(this.path);
    const objects = new Map(list?.items.map((object) => [object.metadata.uid, object]));
    for (const [uid, object] of this.live) if (!objects.has(uid)) this.record('DELETED', object);
    for (const object of objects.values()) this.record('MODIFIED', object);
    return list?.metadata.resourceVersion ?? '';
  }

  private async watch(api: Api, first: string): Promise<void> {
    for (let version: string | undefined = first; !api.signal.aborted; version = undefined) {
      try {
        for await (const { type, object } of api.watch<T>(
          `${this.path}?watch&resourceVersion=${version ?? (await this.list(api))}`,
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

  private record(type: string, object: T): void {
    const { uid } = object.metadata;
    if (type === 'DELETED') this.live.delete(uid);
    else this.live.set(uid, object);
    if (type === 'DELETED' && this.path === pathOf(PODS)) this.gone.set(uid, object);
    this.changedAt = performance.now();
    // Events come in bursts, and each wakes every trial of a batch.
    this.waking ??= setImmediate(() => {
      this.waking = undefined;
      for (const wake of this.wakers) wake();
    });
  }
}

export type PodInformer = Informer<Pod>;

/** Lists collections from watches, each of which opens when it is first asked for. */
export function watchedBy(api: Api): (path: string) => Promise<KubeObject[]> {
  const informers = new Map<string, Promise<Informer>>();
  return async (path) => {
    const informer = informers.get(path) ?? Informer.open(api, path);
    informers.set(path, informer);
    return [...(await informer).live.values()];
  };
}
