import { at, type Fields, stringAt } from '../../json.js';
import type { Api } from '../../kube/api.js';
import { lastEvent } from '../../kube/events.js';
import { nameOf, namespaceOf, OWN_PREFIX } from '../../kube/objects.js';
import type { Diagnosis, Evidence, Running } from '../scheduler.js';
import {
  GROUP,
  GROUPER_RACE,
  isQueue,
  lineageOf,
  POD_GROUP_ANNOTATION,
  parentOf,
  QUEUE_LABEL,
  QUEUES_PATH,
  RESOURCES,
} from './objects.js';

const BIND_REQUESTS_PATH = `/apis/${GROUP}/v1alpha2/bindrequests`;
const POD_GROUPS_PATH = `/apis/${GROUP}/v2alpha2/podgroups`;

/** A minimum runtime up to this long is waited out. Behind a longer one, a pod counts as Pending. */
const LONGEST_WAIT_MS = 20_000;

const gangOf = (pod: Fields): string | undefined => stringAt(pod, 'metadata', 'annotations', POD_GROUP_ANNOTATION);

export const running: Running = {
  prepareControl,
  veto,
  // podgrouper races its own cache on a new pod, and then waits a second unless the pod changes.
  wantsNudge: (pod) => !gangOf(pod),
  busyWith,
  gangOf,
  inspect,
  async evictionOf(pod, api) {
    const group = await groupOf(pod, api);
    return (await lastEvent(api, pod, 'Evict')) ?? (group && lastEvent(api, group, 'Evict'));
  },
  isNoise: (event) => event.reason === 'PodGrouperWarning' && GROUPER_RACE.test(String(event.message)),
  derived: async (api) => (await Promise.all([api.list(BIND_REQUESTS_PATH), api.list(POD_GROUPS_PATH)])).flat(),
};

/** Control pods get a queue of their own, since a page may redefine the installed ones. */
async function prepareControl(api: Api, name: string): Promise<Record<string, string>> {
  const resources = Object.fromEntries(RESOURCES.map((each) => [each, { quota: 0, limit: -1 }]));
  const body = { apiVersion: `${GROUP}/v2`, kind: 'Queue', metadata: { name }, spec: { resources } };
  await api.must({ method: 'POST', path: QUEUES_PATH, body }, 409);
  return { [QUEUE_LABEL]: name };
}

/** One pod in a queue that is its own ancestor hangs the scheduler for good. */
async function veto(object: Fields, api: Api): Promise<Diagnosis | undefined> {
  if (!isQueue(object) || !parentOf(object)) return undefined;
  const lineage = lineageOf(nameOf(object), [...(await api.list(QUEUES_PATH)), object]);
  if (parentOf(lineage.at(-1)) !== nameOf(object)) return undefined;
  const cycle = [...lineage, object].map(nameOf).join(' → ');
  const message = `the queue is its own ancestor (${cycle}); the server accepts that, and a pod in it would hang KAI`;
  return { rule: 'queue-cycle', message, path: ['spec', 'parentQueue'] };
}

async function busyWith(pods: Fields[], api: Api): Promise<string | undefined> {
  const [requests, queues] = await Promise.all([api.list(BIND_REQUESTS_PATH), api.list(QUEUES_PATH)]);
  // A pod keeps its stale Pending while the binder works on it, which for a GPU fraction takes a while.
  const binding = requests.find((request) =>
    pods.some((pod) => nameOf(pod) === at(request, 'spec', 'podName') && namespaceOf(pod) === namespaceOf(request)),
  );
  if (binding)
    return `KAI is binding pod ${at(binding, 'spec', 'podName')}: ${at(binding, 'status', 'reason') ?? 'no news'}`;

  const minimums = queues.flatMap((queue) =>
    ['preemptMinRuntime', 'reclaimMinRuntime'].map((key) => durationMs(at(queue, 'spec', key))),
  );
  const longest = Math.max(0, ...minimums.filter((ms) => ms <= LONGEST_WAIT_MS));
  if (longest === 0) return undefined;
  // Control pods start all the time, and are nobody's victims. Times are rounded to the second.
  const groups = (await api.list(POD_GROUPS_PATH)).filter((group) => !namespaceOf(group).startsWith(OWN_PREFIX));
  const starts = groups.map((group) =>
    Date.parse(stringAt(group, 'metadata', 'annotations', 'kai.scheduler/last-start-timestamp') ?? ''),
  );
  return starts.some((start) => Date.now() < start + longest + 1500)
    ? 'a running pod is within its minimum runtime'
    : undefined;
}

/** Go's durations, such as "1m30s". */
function durationMs(text: unknown): number {
  const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  return [...String(text).matchAll(/([\d.]+)(ms|s|m|h)/g)].reduce(
    (ms, [, count, unit = '']) => ms + Number(count) * (units[unit] ?? 0),
    0,
  );
}

async function groupOf(pod: Fields, api: Api): Promise<Fields | undefined> {
  const name = gangOf(pod);
  if (!name || !/^[a-z\d][a-z\d.-]*$/.test(name)) return undefined;
  return api.get(`/apis/${GROUP}/v2alpha2/namespaces/${namespaceOf(pod)}/podgroups/${name}`);
}

async function inspect(pod: Fields, api: Api): Promise<Evidence> {
  const [queues, group] = await Promise.all([api.list(QUEUES_PATH), groupOf(pod, api)]);
  if (!group)
    return { objects: queues, words: gangOf(pod) ? undefined : await lastEvent(api, pod, 'PodGrouperWarning') };
  const isSilent = !at(pod, 'status', 'conditions');
  return { objects: [...queues, group], words: isSilent ? await lastEvent(api, group, 'NotReady') : undefined };
}
