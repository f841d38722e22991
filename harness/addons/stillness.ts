import { scaled } from '../base/wait.js';
import type { KubeObject } from '../model/kube/types.js';

/** A controller that has done nothing about an object for this long is asked no more. */
const STALL_MS = 12_000;

/** How long objects have looked the same, for controllers that give no sign of being done. */
export class Stillness {
  private readonly bySpec = new Map<string, { look: string | number; since: number }>();

  hasStalled({ metadata }: KubeObject, look: string | number, forMs: number = STALL_MS): boolean {
    const key = `${metadata.uid} ${metadata.generation}`;
    const last = this.bySpec.get(key);
    if (last?.look === look) return performance.now() - last.since > scaled(forMs);
    this.bySpec.set(key, { look, since: performance.now() });
    return false;
  }

  clear(): void {
    this.bySpec.clear();
  }
}
