import { isHeldBack, isNamed, type PodState } from '../../addons/observer.js';
import type { Api } from '../../model/kube/api.js';
import { PODS, pathOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import { conditionOf } from '../../model/kube/types.js';
import type { Watch } from '../../plan/trial.js';
import type { Connection } from '../connection.js';
import type { Observed } from '../observation.js';
import { isThrottled } from './kubelet.js';

const RECHECK_MS = 1000;

type Deadline = Watch['deadlines'][number];

/** Reads the objects again until what the page expects of them holds, or its time is over. The judge then says which. */
export async function untilDeadlines(
  deadlines: Deadline[],
  stage: number,
  read: () => Promise<Observed[]>,
  connection: Connection,
): Promise<Observed[]> {
  const start = performance.now();
  for (; ; await connection.pods.changed(RECHECK_MS)) {
    const objects = await read();
    const meantBy = ({ of }: Deadline): Observed[] =>
      objects.filter((each) => (of === undefined ? each.stage === stage : isNamed(each, of)));
    const open = deadlines.filter(({ ms }) => performance.now() - start < ms);
    const over = await Promise.all(open.map((deadline) => isOver(deadline, meantBy(deadline), connection)));
    if (over.every(Boolean)) return objects;
  }
}

async function isOver({ phase, of, pods }: Deadline, meant: Observed[], connection: Connection): Promise<boolean> {
  const all = meant.flatMap((each) => each.pods);
  const named = all.filter(({ pod }) => pod.metadata.name === of);
  const states = named.length > 0 ? named : all;
  const live = states.filter((each) => each.phase !== 'evicted');
  const running = live.filter((each) => each.phase === 'running');
  switch (phase) {
    case 'evicted':
      return states.length - live.length >= (pods ?? 1);
    case 'running':
      return !(pods === undefined && meant.some(isHeldBack)) && running.length >= (pods ?? live.length);
    case 'stays':
      return running.length < (pods ?? states.length);
    case 'oom-killed':
      return running.length === 0 || live.some((each) => each.phase === 'crashed');
    case 'throttled':
      for (const each of running) each.isThrottled = await isThrottled(each.pod, connection.api);
      return running.every((each) => each.isThrottled);
    case 'completed':
      return hasCompleted(meant, running, named.length > 0, connection);
  }
}

/** No container runs on a simulated node, so there docprobe ends the pods that are meant to end. */
async function hasCompleted(
  meant: Observed[],
  running: PodState[],
  isPartial: boolean,
  { api, nodes }: Connection,
): Promise<boolean> {
  const unended = running
    .map(({ pod }) => pod)
    .filter(({ spec, status }) => status?.phase !== 'Succeeded' && spec.restartPolicy !== 'Always');
  if (!nodes.isReal) await Promise.all(unended.map((pod) => end(pod, api)));
  if (unended.length > 0 || isPartial) return unended.length === 0;
  // A Job may have further pods to make, and holds its quota until it is marked as complete.
  const isMoving = async ({ object: { kind, metadata }, phase, pods }: Observed): Promise<boolean> => {
    if (kind !== 'Job' || phase !== 'ready' || pods.length === 0 || pods.some((each) => each.phase === 'crashed'))
      return false;
    const job = await api.get(`/apis/batch/v1/namespaces/${metadata.namespace}/jobs/${metadata.name}`);
    return job !== undefined && !conditionOf(job, 'Complete') && !conditionOf(job, 'Failed');
  };
  return !(await Promise.all(meant.map(isMoving))).includes(true);
}

function end({ metadata, status }: Pod, api: Api): Promise<unknown> {
  const state = { terminated: { exitCode: 0, reason: 'Completed' } };
  const containerStatuses = status?.containerStatuses?.map((each) => ({
    ...each,
    ready: false,
    started: false,
    state,
  }));
  const conditions = ['Ready', 'ContainersReady'].map((type) => ({ type, status: 'False', reason: 'PodCompleted' }));
  const kept = status?.conditions?.filter(({ type }) => !type.endsWith('Ready')) ?? [];
  const body = { status: { phase: 'Succeeded', containerStatuses, conditions: [...kept, ...conditions] } };
  return api.patch(`${pathOf(PODS, metadata.namespace, metadata.name)}/status`, body);
}
