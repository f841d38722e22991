import type { Scheduler } from '../../addons/addon.js';
import type { Addons } from '../../addons/addons.js';
import { KUBE_SCHEDULER } from '../../addons/kube-scheduler/messages.js';
import { type ObjectState, type Observer, POD_OBSERVER, type PodState, type Stored } from '../../addons/observer.js';
import { at, fieldsAt } from '../../base/json.js';
import type { Cluster } from '../../cluster/cluster.js';
import { SIMULATED } from '../../cluster/names.js';
import type { Api } from '../../model/kube/api.js';
import { lastEvent } from '../../model/kube/events.js';
import { labelOf, NODES, nameOf, pathOf } from '../../model/kube/objects.js';
import type { Node } from '../../model/kube/types.js';
import { type Controller, isOwnedBy, type KubeObject, type Pod } from '../../model/kube/types.js';
import { DEFAULT_SCHEDULER, isSuspended, podCountOf, templateOf } from '../../model/kube/workloads.js';
import type { SchedulerBarrier } from './barrier.js';
import type { PodInformer } from './informer.js';
import { unlessStuck, withLastWords } from './kubelet.js';
import { evictedState, stateOf } from './pod-state.js';
import type { Toucher } from './toucher.js';

/** What a workload has made so far. */
interface Progress extends Pick<ObjectState, 'pods' | 'failedCreate'> {
  /** What its controller has yet to do, if anything. */
  behind?: string;
}

/** Follows a Pod, or a built-in workload down to its pods. */
export class PodObserver implements Observer {
  readonly name = POD_OBSERVER;

  constructor(
    private readonly cluster: Cluster,
    private readonly api: Api,
    private readonly informer: PodInformer,
    private readonly addons: Addons,
    private readonly barrier: SchedulerBarrier,
    private readonly toucher: Toucher,
  ) {}

  handles(object: KubeObject): boolean {
    return templateOf(object) !== undefined;
  }

  async read({ object, path }: Stored): Promise<ObjectState> {
    const progress = object.kind === 'Pod' ? this.readPod(object as Pod) : await this.readController(path);
    const pods = await Promise.all(
      progress.pods.map((each) => (this.isReal(each.pod) ? unlessStuck(each, this.api) : each)),
    );
    // A DaemonSet makes a pod for the real node too, which is kept from it.
    const isBarred = ({ pod }: PodState): boolean =>
      object.kind === 'DaemonSet' &&
      at(pod, 'spec', 'nodeSelector', SIMULATED) !== undefined &&
      JSON.stringify(at(pod, 'spec', 'affinity')).includes(`"${this.cluster.capabilities.realNode?.name}"`);
    return this.stateFrom(object, { ...progress, pods: pods.filter((each) => !isBarred(each)) });
  }

  /** The pods that these owners have, or had until the cluster evicted them. */
  ownedBy(owners: Set<string | undefined>, gang?: string): PodState[] {
    const isOwn = (pod: Pod): boolean => isOwnedBy(pod, owners);
    const live = [...this.informer.live.values()].filter(isOwn).map((pod) => this.stateOf(pod, gang));
    return [...live, ...[...this.informer.gone.values()].filter(isOwn).map(evictedState)];
  }

  stateFrom(object: KubeObject, { behind, pods, failedCreate }: Progress): ObjectState {
    const state = (phase: ObjectState['phase'], message = ''): ObjectState => ({
      observer: this.name,
      object,
      phase,
      message,
      pods,
      failedCreate,
    });
    const moving = pods.find(isMoving);
    if (behind || moving) return state('progressing', behind ?? (moving && describePod(moving)));
    const waiting = pods.filter(({ phase }) => phase === 'waiting');
    if (waiting.length > 0) return state('blocked', waiting.every(({ message }) => message) ? waiting[0]?.message : '');
    if (failedCreate) return state('failed', failedCreate);
    // A DaemonSet with no pods may want none, or its controller may not have seen the newest node yet.
    return state(object.kind === 'DaemonSet' && pods.length === 0 ? 'blocked' : 'ready');
  }

  hurry(states: ObjectState[]): Promise<void> {
    return this.toucher.hurry(waitingPods(states));
  }

  /** Passes a canary through each scheduler that has a waiting pod. */
  async confirm(states: ObjectState[]): Promise<string | undefined> {
    const waiting = waitingPods(states);
    // A pod that is in a controller's back-off would be overtaken by the canary.
    await this.toucher.touch(waiting);
    const names = new Set(waiting.length > 0 ? waiting.map(({ spec }) => spec.schedulerName) : [DEFAULT_SCHEDULER]);
    const answers = [...names].map(async (name) => {
      const own = waiting.filter(({ spec }) => spec.schedulerName === name);
      const partitions = new Set(
        own.length > 0 ? own.map((pod) => this.schedulerOf(pod).partitionOf?.(pod)) : [undefined],
      );
      await Promise.all([...partitions].map((partition) => this.barrier.pass(name, partition)));
      const latest = own.map((pod) => this.informer.live.get(pod.metadata.uid) ?? pod);
      return this.addons.schedulerNamed(name).busyWith(latest, this.api);
    });
    return (await Promise.all(answers)).find(Boolean);
  }

  async explain(state: ObjectState): Promise<ObjectState> {
    const explained = async (each: PodState): Promise<PodState> => {
      const scheduler = this.schedulerOf(each.pod);
      if (each.phase === 'waiting') {
        const [own, cordoned] = await Promise.all([
          scheduler.readEvidence?.(each.pod, this.api),
          this.cordonedFor(each),
        ]);
        return { ...each, evidence: cordoned ? { objects: [], ...own, cordoned } : own };
      }
      if (each.phase === 'crashed' && this.isReal(each.pod)) return withLastWords(each, this.api);
      if (each.phase !== 'evicted' || each.message) return each;
      return { ...each, message: (await scheduler.readEviction?.(each.pod, this.api)) ?? '' };
    };
    return { ...state, pods: await Promise.all(state.pods.map(explained)) };
  }

  /** A scheduler that passes over cordoned nodes says only that the others do not match. */
  private async cordonedFor({ pod, message }: PodState): Promise<string[] | undefined> {
    if (!/node affinity\/selector|unschedulable|no nodes/.test(message)) return undefined;
    const selector = Object.entries(fieldsAt(pod, 'spec', 'nodeSelector')).map((entry) => entry.join('='));
    const nodes = await this.api.list<Node>(`${pathOf(NODES)}?labelSelector=${encodeURIComponent(selector.join())}`);
    return nodes.length > 0 && nodes.every(({ spec }) => spec.unschedulable) ? nodes.map(nameOf) : undefined;
  }

  private readPod(stored: Pod): Progress {
    const { uid, resourceVersion } = stored.metadata;
    const evicted = this.informer.gone.get(uid);
    if (evicted) return { pods: [evictedState(evicted)] };
    // The informer may have yet to see the write that the server answered.
    const cached = this.informer.live.get(uid);
    const isNewer = cached && Number(cached.metadata.resourceVersion) >= Number(resourceVersion);
    return { pods: [this.stateOf(isNewer ? cached : stored)] };
  }

  private async readController(path: string): Promise<Progress> {
    const workload = await this.api.get<Controller>(path);
    if (!workload) return { pods: [] };
    const owner = workload.kind === 'Deployment' ? await this.newestReplicaSet(workload) : workload;
    // A DaemonSet's pod on a node that it was not meant for is no failure, so its pods pass together.
    const gang = workload.kind === 'DaemonSet' ? workload.metadata.uid : undefined;
    const pods = this.ownedBy(new Set([owner?.metadata.uid]), gang);
    // A Job replaces an evicted pod only after a back-off, which starts at 10 s and doubles.
    const live = workload.kind === 'Job' ? pods : pods.filter(({ phase }) => phase !== 'evicted');

    const wanted = podsWantedBy(workload);
    if (wanted === 0 && workload.kind !== 'DaemonSet') return { pods };
    const isSeen = workload.kind === 'Job' || workload.status?.observedGeneration === workload.metadata.generation;
    if (!isSeen || !owner) return { pods, behind: `its controller has not seen ${labelOf(workload)}` };
    if (live.length >= wanted || live.some(({ phase }) => phase === 'crashed') || makesNoMore(workload, live))
      return { pods };
    const failedCreate = await lastEvent(this.api, owner, 'FailedCreate');
    return failedCreate
      ? { pods, failedCreate }
      : { pods, behind: `${labelOf(workload)} has ${live.length} of ${wanted} pods` };
  }

  private async newestReplicaSet({ metadata }: Controller): Promise<KubeObject | undefined> {
    const revisionOf = (set: KubeObject): number =>
      Number(set.metadata.annotations?.['deployment.kubernetes.io/revision']);
    const sets = await this.api.list(`/apis/apps/v1/namespaces/${metadata.namespace}/replicasets`);
    return sets
      .filter((set) => isOwnedBy(set, new Set([metadata.uid])))
      .sort((a, b) => revisionOf(b) - revisionOf(a))[0];
  }

  private stateOf(pod: Pod, gang?: string): PodState {
    const runsImages = this.cluster.capabilities.images === 'as-written' && this.isReal(pod);
    return { ...stateOf(pod, runsImages), gang: gang ?? this.schedulerOf(pod).gangOf?.(pod) };
  }

  private isReal({ spec }: Pod): boolean {
    return spec.nodeName !== undefined && spec.nodeName === this.cluster.capabilities.realNode?.name;
  }

  private schedulerOf({ spec }: Pod): Scheduler {
    return this.addons.schedulerNamed(spec.schedulerName);
  }
}

const waitingPods = (states: ObjectState[]): Pod[] =>
  states.flatMap(({ pods }) => pods).flatMap(({ phase, pod }) => (phase === 'waiting' ? [pod] : []));

function isMoving({ phase, pod, message }: PodState): boolean {
  const isTerminating = phase !== 'evicted' && pod.metadata.deletionTimestamp !== undefined;
  // Every PersistentVolumeClaim has a volume reserved for it, so an unbound one soon binds.
  return phase === 'starting' || isTerminating || KUBE_SCHEDULER.unboundClaim.pattern.test(message);
}

const describePod = ({ pod, phase, message }: PodState): string =>
  `pod ${pod.metadata.name} is ${phase}${message ? `: ${message}` : ''}`;

/** Whether its pods come one at a time, as in a StatefulSet or a rollout. */
const isStepwise = ({ kind, metadata }: Controller): boolean => kind === 'StatefulSet' || metadata.generation !== 1;

function podsWantedBy(workload: Controller): number {
  if (isSuspended(workload)) return 0;
  if (workload.kind === 'DaemonSet') return workload.status?.desiredNumberScheduled ?? 0;
  // Each further pod would come only after that many seconds, and show nothing new.
  const isPaced = workload.spec.minReadySeconds && isStepwise(workload);
  return isPaced ? Math.min(podCountOf(workload), 1) : podCountOf(workload);
}

/** A Job that has ended makes no more pods, nor does a rollout after one that is stuck. */
function makesNoMore(workload: Controller, pods: PodState[]): boolean {
  if (workload.kind === 'Job')
    return workload.status?.conditions?.some(({ type }) => /Fail|Complete/.test(type)) ?? false;
  const isRollout = ['StatefulSet', 'Deployment'].includes(workload.kind ?? '') && isStepwise(workload);
  return isRollout && pods.some(({ phase }) => phase !== 'running' && phase !== 'starting');
}
