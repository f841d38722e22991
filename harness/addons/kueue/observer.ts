import { at, listAt, stringAt } from '../../base/json.js';
import { labelOf } from '../../model/kube/objects.js';
import { type Condition, conditionOf, isOwnedBy, type KubeObject } from '../../model/kube/types.js';
import { isSuspended, podSetOf, templatePathsIn } from '../../model/kube/workloads.js';
import type { ObjectState, Observer, ObserverContext, PodState, Stored } from '../observer.js';
import { Stillness } from '../stillness.js';
import { askAgain, passCanary } from './canary.js';
import { KUEUE } from './messages.js';
import { clusterQueueOf, collectionOf, find, GROUP, isQueued, labelOn, referenceOf } from './objects.js';
import { WorkloadToucher } from './toucher.js';

export const OBSERVER = 'kueue';

const EVIDENCE = [
  'LocalQueue',
  'ClusterQueue',
  'Cohort',
  'ResourceFlavor',
  'Topology',
  'WorkloadPriorityClass',
] as const;

const isGated = ({ pod }: PodState): boolean =>
  listAt(pod.spec.schedulingGates).some((gate) => stringAt(gate, 'name')?.startsWith(GROUP));

const reservationOf = (workload: KubeObject): Condition | undefined => conditionOf(workload, 'QuotaReserved');
const isRefusal = (answer: Condition | undefined): boolean =>
  answer?.status === 'False' && !KUEUE.preempting.pattern.test(answer.message ?? '');

/** Follows a workload that names a queue through admission. Once Kueue has let go, its pods speak for it. */
export class AdmissionObserver implements Observer {
  readonly name = OBSERVER;
  private readonly stillness = new Stillness();
  /** By the uid of an object: the first of its Workloads that is refused. */
  private readonly refused = new Map<string, KubeObject>();
  /** By the uid and version of a Workload: the answer to its latest copy. */
  private readonly fresh = new Map<string, Condition>();

  private readonly toucher: WorkloadToucher;

  constructor(private readonly context: ObserverContext) {
    this.toucher = new WorkloadToucher(context.api);
  }

  handles(object: KubeObject): boolean {
    const parts = [object, ...templatePathsIn(object).map((path) => podSetOf(object, path, 1))];
    return parts.some(isQueued) && this.context.later.some((each) => each.handles(object));
  }

  async read(stored: Stored): Promise<ObjectState> {
    const { api, later } = this.context;
    // Workloads first, so that pods are never older than the admission that they are read with.
    const all = await api.list(collectionOf('Workload', stored.object.metadata.namespace));
    const object = (await api.get(stored.path)) ?? stored.object;
    const below = await (later.find((each) => each.handles(object)) as Observer).read({ ...stored, object });
    const living = below.pods.filter(({ phase }) => phase !== 'evicted');
    const owners = new Set([object, ...living.map(({ pod }) => pod)].map(({ metadata }) => metadata.uid));
    const workloads = all.filter((each) => isOwnedBy(each, owners));
    const state = (phase: ObjectState['phase'], message: string): ObjectState => ({
      observer: this.name,
      object,
      phase,
      message,
      pods: below.pods.map((each) => (isGated(each) ? { ...each, message } : each)),
    });

    const refused = workloads.find((each) => isRefusal(this.answerTo(each)) && isRefusal(reservationOf(each)));
    this.refused.delete(object.metadata.uid);
    if (refused) {
      this.refused.set(object.metadata.uid, refused);
      return state('blocked', reservationOf(refused)?.message ?? '');
    }
    const isHeld = isSuspended(object) || isSuspended(object, 'spec.runPolicy.suspend') || living.some(isGated);
    if (!isHeld) return below;
    await this.toucher.hurry(living.map(({ pod }) => pod));
    const cause = workloads.length === 0 ? await this.whyNoWorkload(object) : undefined;
    if (cause !== undefined) return state('blocked', cause);
    const look = [...workloads, ...living.map(({ pod }) => pod)].map(({ metadata }) => metadata.resourceVersion).join();
    const said = workloads.map(reservationOf).find((each) => each?.message)?.message;
    const phase = this.stillness.hasStalled(object, look) ? 'blocked' : 'progressing';
    return state(phase, `Kueue still holds ${labelOf(object)}${said ? `: ${said}` : ''}`);
  }

  async confirm(states: ObjectState[]): Promise<string | undefined> {
    const { api } = this.context;
    await passCanary(api);
    const leaving = (await api.list(collectionOf('Workload'))).find(({ metadata }) => metadata.deletionTimestamp);
    if (leaving) return `${labelOf(leaving)} may still hold quota`;
    const objects = await this.readEvidence();
    for (const { object } of states) {
      const workload = this.refused.get(object.metadata.uid);
      // A copy would wait unanswered behind the head of a strict queue, which Kueue retries in every cycle anyway.
      const isStrict = at(clusterQueueOf(object, objects), 'spec', 'queueingStrategy') === 'StrictFIFO';
      if (workload && !(isStrict && wasTriedInQueue(workload)))
        this.fresh.set(versionOf(workload), await askAgain(api, workload));
    }
    return undefined;
  }

  async explain(state: ObjectState): Promise<ObjectState> {
    const workload = this.refused.get(state.object.metadata.uid);
    const message = (workload && this.answerTo(workload)?.message) ?? state.message;
    const { status, message: eviction } = conditionOf(workload, 'Preempted') ?? {};
    return {
      ...state,
      message,
      eviction: status === 'True' ? eviction : undefined,
      evidence: { objects: await this.readEvidence() },
    };
  }

  async reset(): Promise<void> {
    for (const each of [this.stillness, this.refused, this.fresh, this.toucher]) each.clear();
  }

  private answerTo(workload: KubeObject): Condition | undefined {
    return this.fresh.get(versionOf(workload)) ?? reservationOf(workload);
  }

  /** Kueue makes no Workload in these two cases, and says so only in its log or in passing. */
  private async whyNoWorkload(object: KubeObject): Promise<string | undefined> {
    const { api } = this.context;
    const priority = referenceOf(object, 'WorkloadPriorityClass');
    if (priority && !find(priority, await api.list(collectionOf(priority.kind)))) return '';
    const group = object.kind === 'Pod' && labelOn(object, `${GROUP}/pod-group-name`);
    if (!group) return undefined;
    const selector = encodeURIComponent(`${group.key}=${group.value}`);
    const members = await api.list(`/api/v1/namespaces/${object.metadata.namespace}/pods?labelSelector=${selector}`);
    const total = Number(object.metadata.annotations?.[`${GROUP}/pod-group-total-count`]);
    return members.length < total ? `its group has ${members.length} of ${total} pods` : undefined;
  }

  private async readEvidence(): Promise<KubeObject[]> {
    return (await Promise.all(EVIDENCE.map((kind) => this.context.api.list(collectionOf(kind))))).flat();
  }
}

const versionOf = ({ metadata }: KubeObject): string => `${metadata.uid} ${metadata.resourceVersion}`;

function wasTriedInQueue(workload: KubeObject): boolean {
  const { message = '' } = reservationOf(workload) ?? {};
  return ![KUEUE.inactive, KUEUE.notSelected].some(({ pattern }) => pattern.test(message));
}
