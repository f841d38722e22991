// What only the real node can tell of a pod.
import type { PodState } from '../../addons/observer.js';
import { stringAt } from '../../base/json.js';
import { readLog } from '../../cluster/k3s/pods.js';
import type { Api } from '../../model/kube/api.js';
import { NODES, pathOf } from '../../model/kube/objects.js';
import type { Event, Pod } from '../../model/kube/types.js';
import { conditionOf } from '../../model/kube/types.js';

const LOG_LINES = 5;
/** A kubelet retries these for ever, and the pod's status says only ContainerCreating. */
const STUCK = ['FailedMount', 'FailedCreatePodSandBox'];
/** The first tries may fail while a Secret or the network is still on its way. */
const STUCK_MS = 20_000;

async function lastWarning(api: Api, { metadata }: Pod): Promise<Event | undefined> {
  const selector = encodeURIComponent(`involvedObject.uid=${metadata.uid},type=Warning`);
  const events = await api.list<Event>(`/api/v1/namespaces/${metadata.namespace}/events?fieldSelector=${selector}`);
  return events.findLast(
    ({ reason }) => !['FailedScheduling', 'Unschedulable', 'BackOff', 'PodGrouperWarning'].includes(reason),
  );
}

/** A pod that cannot be set up counts as crashed. */
export async function unlessStuck(state: PodState, api: Api): Promise<PodState> {
  const { phase, pod } = state;
  const since = Date.parse(stringAt(pod, 'status', 'startTime') ?? '');
  const isCreating =
    pod.status?.phase === 'Pending' && conditionOf(pod, 'PodReadyToStartContainers')?.status !== 'True';
  if (phase !== 'starting' || !isCreating || !(Date.now() - since > STUCK_MS)) return state;
  const { reason = '', message } = (await lastWarning(api, pod)) ?? {};
  return STUCK.includes(reason) ? { ...state, phase: 'crashed', message: `${reason}: ${message}` } : state;
}

/** A crashed pod, with its last warning and its last words. */
export async function withLastWords(state: PodState, api: Api): Promise<PodState> {
  const [event, log] = await Promise.all([lastWarning(api, state.pod), readLog(api, state.pod, LOG_LINES)]);
  const isNew = event?.message && !state.message.includes(event.reason);
  return {
    ...state,
    message: isNew ? `${state.message}. ${event.reason}: ${event.message}` : state.message,
    log: log || undefined,
  };
}

export async function isThrottled({ metadata, spec }: Pod, api: Api): Promise<boolean> {
  const metrics = await api.text(`${pathOf(NODES, '', spec.nodeName)}/proxy/metrics/cadvisor`);
  const counters = metrics.matchAll(/^container_cpu_cfs_throttled_periods_total\{(.*)\} (\S+)/gm);
  const isOwn = (labels: string): boolean =>
    labels.includes(`namespace="${metadata.namespace}"`) && labels.includes(`pod="${metadata.name}"`);
  // A container is throttled for a period or two as it starts.
  return [...counters].some(([, labels = '', count]) => isOwn(labels) && Number(count) > 10);
}
