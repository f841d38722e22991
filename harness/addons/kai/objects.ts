// KAI's names, and how its objects refer to each other.

import { at, type Fields, stringAt } from '../../base/json.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { isKind, nameOf, namespaceOf, type ObjectRef } from '../../model/kube/objects.js';
import type { KubeObject } from '../../model/kube/types.js';
import { schedulerNameOf, templateOf } from '../../model/kube/workloads.js';
import { metadataEntriesOf, metadataEntry } from '../metadata.js';

export const SCHEDULER_NAME = 'kai-scheduler';

export const GROUP = 'scheduling.run.ai';
export const QUEUES_PATH = `/apis/${GROUP}/v2/queues`;
export const DEFAULT_QUEUE = 'default-queue';
export const QUEUE_LABEL = 'kai.scheduler/queue';
export const POOL_LABEL = 'kai.scheduler/node-pool';
export const PREEMPTIBILITY_LABEL = 'kai.scheduler/preemptibility';
export const SUBGROUP_LABEL = 'kai.scheduler/subgroup-name';
export const POD_GROUP_ANNOTATION = 'pod-group-name';
export const GPU = 'nvidia.com/gpu';
export const RESOURCES = ['cpu', 'memory', 'gpu'] as const;

/** No guarantee and no cap. `quota: -1` would lift the cap too, but it would also change what is guaranteed. */
export const UNCAPPED = { quota: 0, limit: -1 };

type Limits = { quota?: number; limit?: number };

export type Queue = KubeObject<{
  parentQueue?: string;
  displayName?: string;
  preemptMinRuntime?: string;
  reclaimMinRuntime?: string;
  resources?: Record<string, Limits | undefined>;
}>;
export type PodGroup = KubeObject<{
  queue?: string;
  minMember?: number;
  priorityClassName?: string;
  preemptionDelay?: string;
}>;
export type BindRequest = KubeObject<{ podName: string }, { reason?: string }>;

export const isQueue = (object: unknown): boolean => isKind(object, GROUP, 'Queue');
export const isPodGroup = (object: unknown): boolean => isKind(object, GROUP, 'PodGroup');
export const isTopology = (object: unknown): boolean => isKind(object, 'kai.scheduler', 'Topology');
export const isShard = (object: unknown): boolean => isKind(object, 'kai.scheduler', 'SchedulingShard');
export const isConfig = (object: unknown): boolean => isKind(object, 'kai.scheduler', 'Config');
/** The node pool of a queue, a group or a workload. */
export const poolOf = (object: Fields): string | undefined =>
  metadataEntriesOf(object).findLast(({ key, path }) => key === POOL_LABEL && path.at(-2) === 'labels')?.value ||
  undefined;
export const parentOf = (queue: unknown): string | undefined => stringAt(queue, 'spec', 'parentQueue');
export const usesKai = (workload: Fields): boolean => schedulerNameOf(templateOf(workload)?.spec) === SCHEDULER_NAME;

export const queueNamed = (name: string): ObjectRef => ({ group: GROUP, kind: 'Queue', namespace: '', name });
export const podGroupNamed = (namespace: string, name: string): ObjectRef => ({
  group: GROUP,
  kind: 'PodGroup',
  namespace,
  name,
});

/** A queue and its ancestors, as far as they exist. The last one of a name counts. */
export function lineageOf(name: string | undefined, world: Fields[]): Fields[] {
  const lineage: Fields[] = [];
  for (let next = name; next && !lineage.some((queue) => nameOf(queue) === next); next = parentOf(lineage.at(-1))) {
    const queue = world.findLast((object) => isQueue(object) && nameOf(object) === next);
    if (!queue) break;
    lineage.push(queue);
  }
  return lineage;
}

export const childrenOf = (queue: Fields, world: Fields[]): Fields[] =>
  world.filter((object) => isQueue(object) && parentOf(object) === nameOf(queue));

export function isMemberOf(workload: Fields, group: Fields): boolean {
  return (
    namespaceOf(workload) === namespaceOf(group) &&
    metadataEntry(workload, POD_GROUP_ANNOTATION)?.value === nameOf(group)
  );
}

/** Go's durations, such as "1m30s". */
function durationMs(text: unknown): number {
  const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  const parts = [...String(text).matchAll(/([\d.]+)(ms|s|m|h)/g)];
  return parts.reduce((ms, [, count, unit = '']) => ms + Number(count) * (units[unit] ?? 0), 0);
}

/** How long a group must wait before it may evict others. KAI has this from v0.17. */
export const preemptionDelayMs = (group: PodGroup): number => durationMs(group.spec.preemptionDelay);

/** A shard's scheduler is run as a process. On k3s, KAI's operator would change the install itself. */
export const runsShards = ({ runsOperators, images }: Capabilities): boolean => runsOperators && images === 'none';

/** How long each of the queues protects a new pod from eviction. */
export const minimumRuntimesMs = (queues: Fields[]): number[] =>
  queues.flatMap((queue) =>
    ['preemptMinRuntime', 'reclaimMinRuntime'].map((key) => durationMs(at(queue, 'spec', key))),
  );
