import { randomUUID } from 'node:crypto';
import type { Addons } from '../../addons/addons.js';
import { at, type Fields, listAt } from '../../base/json.js';
import { type Api, MERGE_PATCH } from '../../model/kube/api.js';
import { PODS, pathOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import type { PodInformer } from './informer.js';

/** A cluster in which no pod has changed for this long is waiting, and not working. */
export const QUIET_MS = 30;

/** A write takes as long as the cluster is busy, so a pod is left alone for this many times as long as its last one took. */
const REST_FACTOR = 6;

/** Cuts short a controller's back-off with a write that changes nothing of meaning, and so puts a pod back on its queue. */
export class Toucher {
  /** By the uid of a pod. */
  private readonly touched = new Map<string, { firstAt: number; restsUntil: number }>();

  constructor(
    private readonly api: Api,
    private readonly informer: PodInformer,
    private readonly addons: Addons,
  ) {}

  /** Touches a bare pod as soon as watchers have it, and another once the cluster is quiet. */
  hurry(pods: Pod[]): Promise<void> {
    const isDue = ({ metadata: { uid, ownerReferences } }: Pod): boolean =>
      performance.now() > (this.touched.get(uid)?.restsUntil ?? 0) &&
      (ownerReferences ? this.informer.quietMs > QUIET_MS : this.informer.live.has(uid));
    return this.touch(pods.filter(isDue));
  }

  /** Touches those of the pods that their scheduler has yet to take up. */
  async touch(pods: Pod[]): Promise<void> {
    const stalled = pods.filter((pod) => this.addons.schedulerNamed(pod.spec.schedulerName).wantsTouch?.(pod));
    await Promise.all(stalled.map((pod) => this.write(pod)));
  }

  private async write(pod: Pod): Promise<void> {
    const { uid, namespace, name } = pod.metadata;
    const start = performance.now();
    const body = { metadata: changeTo(pod) };
    await this.api.send({ method: 'PATCH', path: pathOf(PODS, namespace, name), body, contentType: MERGE_PATCH });
    const [now, firstAt] = [performance.now(), this.touched.get(uid)?.firstAt ?? start];
    // The rests double, or a pod that nothing ever takes up would keep the cluster from seeming quiet.
    this.touched.set(uid, { firstAt, restsUntil: now + Math.max(REST_FACTOR * (now - start), now - firstAt) });
  }
}

/** Without managed fields, each later write to a pod costs less. Only server-side apply would miss them. */
function changeTo({ metadata }: Pod): Fields {
  const managers = listAt(metadata, 'managedFields');
  const canClear = managers.length > 0 && managers.every((each) => at(each, 'operation') === 'Update');
  return canClear ? { managedFields: [{}] } : { annotations: { 'docprobe/touched': randomUUID() } };
}
