// What KAI needs, and what it tells, while a trial runs.

import { createHash } from 'node:crypto';
import { type Fields, fieldsAt, stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Cluster } from '../../cluster/cluster.js';
import type { Api } from '../../model/kube/api.js';
import { lastEvent } from '../../model/kube/events.js';
import { nameOf, OWN_PREFIX } from '../../model/kube/objects.js';
import { covers, resourceListOf } from '../../model/kube/quantity.js';
import type { Pod } from '../../model/kube/types.js';
import { demandOf } from '../../model/kube/workloads.js';
import type { Running, Scheduler } from '../addon.js';
import type { Diagnosis } from '../diagnosis.js';
import type { Evidence } from '../observer.js';
import { KAI } from './messages.js';
import {
  type BindRequest,
  GROUP,
  isConfig,
  isQueue,
  isShard,
  lineageOf,
  minimumRuntimesMs,
  POD_GROUP_ANNOTATION,
  POOL_LABEL,
  type PodGroup,
  parentOf,
  poolOf,
  preemptionDelayMs,
  QUEUE_LABEL,
  QUEUES_PATH,
  type Queue,
  RESOURCES,
  runsShards,
  UNCAPPED,
} from './objects.js';
import { sanitizeConfig } from './operator-config.js';
import { ShardObserver } from './shards.js';

const BIND_REQUESTS_PATH = `/apis/${GROUP}/v1alpha2/bindrequests`;
const POD_GROUPS_PATH = `/apis/${GROUP}/v2alpha2/podgroups`;

/** A minimum runtime or a preemption delay up to this long is waited out. Behind a longer one, a pod counts as Pending. */
const LONGEST_WAIT_MS = 20_000;

const gangOf = ({ metadata }: Pod): string | undefined => metadata.annotations?.[POD_GROUP_ANNOTATION] || undefined;

export const running: Running = {
  preflight,
  beforeResize,
  isSetting: (object) => isShard(object) || isConfig(object),
  sanitize: sanitizeConfig,
  observers: ({ processes, ...context }) => (processes ? [new ShardObserver({ ...context, processes })] : []),
  guard: (resource, capabilities) =>
    (isShard(resource) || isConfig(resource)) && !runsShards(capabilities)
      ? "it is for an operator, which would change the cluster's own parts"
      : undefined,
  isNoise: ({ reason, message = '' }) => reason === 'PodGrouperWarning' && KAI.grouperRace.pattern.test(message),
  listDerived: async (api) => (await Promise.all([api.list(BIND_REQUESTS_PATH), api.list(POD_GROUPS_PATH)])).flat(),
};

export const scheduling: Omit<Scheduler, 'name' | 'diagnose'> = {
  prepareCanary,
  partitionOf: poolOf,
  // podgrouper races its own cache on a new pod, and then waits a second unless the pod changes.
  wantsTouch: (pod) => !gangOf(pod),
  busyWith,
  gangOf,
  readEvidence,
  async readEviction(pod, api) {
    const group = await readPodGroup(pod, api);
    return (await lastEvent(api, pod, 'Evict')) ?? (group && lastEvent(api, group, 'Evict'));
  },
};

/** Canary pods get a queue of their own, since a page may redefine the installed ones. */
async function prepareCanary(api: Api, prefix: string, pool?: string): Promise<Record<string, string>> {
  const resources = Object.fromEntries(RESOURCES.map((each) => [each, UNCAPPED]));
  const name = pool ? `${prefix}-${createHash('sha256').update(pool).digest('hex').slice(0, 8)}` : prefix;
  const labels: Record<string, string> = pool ? { [POOL_LABEL]: pool } : {};
  const body = { apiVersion: `${GROUP}/v2`, kind: 'Queue', metadata: { name, labels }, spec: { resources } };
  await api.must({ method: 'POST', path: QUEUES_PATH, body }, 409);
  return { ...labels, [QUEUE_LABEL]: name };
}

/** One pod in a queue that is its own ancestor hangs the scheduler for good. */
async function preflight(object: Fields, api: Api): Promise<Diagnosis | undefined> {
  if (!isQueue(object) || !parentOf(object)) return undefined;
  const lineage = lineageOf(nameOf(object), [...(await api.list(QUEUES_PATH)), object]);
  if (parentOf(lineage.at(-1)) !== nameOf(object)) return undefined;
  const cycle = [...lineage, object].map(nameOf).join(' → ');
  const message = `the queue is its own ancestor (${cycle}); the server accepts that, and a pod in it would hang KAI`;
  return { rule: 'queue-cycle', message, path: ['spec', 'parentQueue'] };
}

/** A queue's status is summed from that of its PodGroups, whose controller starts on demand. */
async function beforeResize(pod: Pod, api: Api, cluster: Pick<Cluster, 'requireCrd' | 'capabilities'>): Promise<void> {
  const queue = (await readPodGroup(pod, api))?.spec.queue;
  const { cpu = 0, memory = 0 } = demandOf({ containers: pod.spec.containers });
  if (!queue || !pod.spec.nodeName || !cluster.capabilities.isolated) return;
  await cluster.requireCrd?.(`podgroups.${GROUP}`);
  await api.until(`queue ${queue} to count pod ${pod.metadata.name}`, async () => {
    const found = await api.get(`${QUEUES_PATH}/${encodeURIComponent(queue)}`);
    // After an earlier resize, the status may still have the pod's old size.
    const isCounted = covers(resourceListOf(fieldsAt(found, 'status', 'allocated')), { cpu, memory });
    return !found || isCounted ? undefined : new NotYet('its status lacks the pod');
  });
}

async function busyWith(pods: Pod[], api: Api): Promise<string | undefined> {
  const [requests, queues, allGroups] = await Promise.all([
    api.list<BindRequest>(BIND_REQUESTS_PATH),
    api.list<Queue>(QUEUES_PATH),
    api.list<PodGroup>(POD_GROUPS_PATH),
  ]);
  // A pod keeps its stale Unschedulable condition while the binder works on it, which for a GPU fraction takes a while.
  const binding = requests.find((request) =>
    pods.some(
      ({ metadata }) => metadata.name === request.spec.podName && metadata.namespace === request.metadata.namespace,
    ),
  );
  if (binding) return `KAI is binding pod ${binding.spec.podName}: ${binding.status?.reason ?? 'no news'}`;

  // Canary pods start all the time, and are nobody's victims. Times are rounded to the second.
  const groups = allGroups.filter(({ metadata }) => !metadata.namespace?.startsWith(OWN_PREFIX));
  const isDelayed = groups.some((group) => {
    const delayMs = pods.some((pod) => gangOf(pod) === nameOf(group)) ? preemptionDelayMs(group) : 0;
    const endsAt = Date.parse(stringAt(group, 'metadata', 'creationTimestamp') ?? '') + delayMs + 1500;
    return delayMs > 0 && delayMs <= LONGEST_WAIT_MS && Date.now() < endsAt;
  });
  if (isDelayed) return 'a pod is within its preemption delay';

  const minimums = minimumRuntimesMs(queues);
  const longest = Math.max(0, ...minimums.filter((ms) => ms <= LONGEST_WAIT_MS));
  if (longest === 0) return undefined;
  const starts = groups.map(({ metadata }) =>
    Date.parse(metadata.annotations?.['kai.scheduler/last-start-timestamp'] ?? ''),
  );
  const isProtected = starts.some((start) => Date.now() < start + longest + 1500);
  return isProtected ? 'a running pod is within its minimum runtime' : undefined;
}

async function readPodGroup(pod: Pod, api: Api): Promise<PodGroup | undefined> {
  const name = gangOf(pod);
  // The name comes from a page, and goes into a path.
  if (!name || !/^[a-z\d][a-z\d.-]*$/.test(name)) return undefined;
  return api.get<PodGroup>(`/apis/${GROUP}/v2alpha2/namespaces/${pod.metadata.namespace}/podgroups/${name}`);
}

async function readEvidence(pod: Pod, api: Api): Promise<Evidence> {
  const [all, group] = await Promise.all([api.list(QUEUES_PATH), readPodGroup(pod, api)]);
  // A shard sees only the queues of its own pool.
  const queues = all.filter((queue) => poolOf(queue) === poolOf(group ?? pod));
  if (!group)
    return { objects: queues, event: gangOf(pod) ? undefined : await lastEvent(api, pod, 'PodGrouperWarning') };
  const isSilent = !pod.status?.conditions;
  return { objects: [...queues, group], event: isSilent ? await lastEvent(api, group, 'NotReady') : undefined };
}
