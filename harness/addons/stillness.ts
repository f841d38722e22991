import type { KubeObject } from '../kube/types.js';
import { scaled } from '../runtime/wait.js';

/** A controller that has done nothing about an object for this long is asked no more. */
const STALL_MS = 12_000;

/** How long objects have looked the same, for controllers that give no sign of being done. */
export class Stillness {
  private readonly byUid = new Map<string, { look: string | number; since: number }>();

  hasStalled({ metadata: { uid } }: KubeObject, look: string | number, forMs: number = STALL_MS): boolean {
    const last = this.byUid.get(uid);
    if (last?.look === look) return performance.now() - last.since > scaled(forMs);
    this.byUid.set(uid, { look, since: performance.now() });
    return false;
  }

  clear(): void {
    this.byUid.clear();
  }
}
