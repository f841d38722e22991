import type { Addons } from '../../addons/addons.js';
import type { ObjectState, Observer, ObserverContext, Stored } from '../../addons/observer.js';
import { podTotalOf } from '../../addons/operator-workloads.js';
import { Stillness } from '../../addons/stillness.js';
import { at } from '../../base/json.js';
import type { WorkloadKind } from '../../cluster/addon-schema.js';
import { OPERATORS } from '../../model/kube/messages.js';
import { labelOf } from '../../model/kube/objects.js';
import { type Event, isOwnedBy, type KubeObject } from '../../model/kube/types.js';
import { isSuspended } from '../../model/kube/workloads.js';
import type { PodInformer } from './informer.js';
import type { PodObserver } from './pod-observer.js';

/** An operator retries a refusal, and not a race that it lost. So many tries take it over half a second. */
const TRIES_OF_A_REFUSAL = 8;

/** Follows an operator's workload down to its pods, and hands it to the pod observer once they are all made. */
export class OperatorObserver implements Observer {
  readonly name = 'operators';
  private readonly stillness = new Stillness();

  constructor(
    private readonly watched: ObserverContext['watched'],
    private readonly informer: PodInformer,
    private readonly addons: Addons,
    private readonly pods: PodObserver,
  ) {}

  handles(object: KubeObject): boolean {
    return this.addons.workloadKindOf(object) !== undefined;
  }

  async read({ object }: Stored): Promise<ObjectState> {
    const kind = this.addons.workloadKindOf(object) as WorkloadKind;
    const owners = (await Promise.all((kind.through ?? []).map((path) => this.watched(path)))).flat();
    const family = this.familyOf(object, owners);
    const pods = this.pods.ownedBy(family);
    const wanted = kind.replicas && !isSuspended(object, kind.suspendedBy) ? podTotalOf(object, kind) : 0;
    if (pods.length >= wanted) return this.pods.stateFrom(object, { pods });

    const failure = await this.readFailure(family);
    const hasStalled = this.stillness.hasStalled(object, pods.length);
    // The rest may be waiting for these, as workers do for their leader.
    const isWaiting = pods.some(({ phase }) => phase === 'waiting');
    if (failure) {
      const [, contested] = OPERATORS.maybeRace.pattern.exec(failure.message ?? '') ?? [];
      // After a change, the count may be of the spec before it.
      const isRetried = (failure.count ?? 0) >= TRIES_OF_A_REFUSAL && object.metadata.generation === 1;
      const isMade = owners.some(({ metadata }) => metadata.name === contested && family.has(metadata.uid));
      if (contested === undefined || (!isWaiting && (hasStalled || (isRetried && !isMade))))
        return this.pods.stateFrom(object, { pods: [], failedCreate: failure.message });
    }
    const behind = `${labelOf(object)} has ${pods.length} of ${wanted} pods`;
    // What an operator that has stalled has made never passes.
    if (!hasStalled) return this.pods.stateFrom(object, { pods, behind });
    if (isWaiting) return this.pods.stateFrom(object, { pods });
    return { observer: this.name, object, phase: 'blocked', message: behind, pods };
  }

  async confirm(): Promise<undefined> {}

  async reset(): Promise<void> {
    this.stillness.clear();
  }

  /** The uids of the object and of all that it owns, at any depth. */
  private familyOf({ metadata }: KubeObject, owners: KubeObject[]): Set<string> {
    const candidates = [...owners, ...this.informer.live.values()];
    const family = new Set([metadata.uid]);
    // A set is iterated with what is added to it meanwhile.
    for (const uid of family) {
      for (const each of candidates) if (isOwnedBy(each, new Set([uid]))) family.add(each.metadata.uid);
    }
    return family;
  }

  private async readFailure(family: Set<string>): Promise<Event | undefined> {
    const events = (await this.watched('/api/v1/events')) as (KubeObject & Event)[];
    return events
      .filter((event) => at(event, 'type') === 'Warning')
      .findLast(
        ({ involvedObject, reason = '', message = '' }) =>
          family.has(involvedObject.uid ?? '') &&
          OPERATORS.makesNoPods.pattern.test(reason) &&
          !OPERATORS.race.pattern.test(message),
      );
  }
}
