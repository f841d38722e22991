// From a pod's status to what it is doing.

import type { PodState } from '../../addons/observer.js';
import { numberAt } from '../../base/json.js';
import { type ContainerStatus, conditionOf, type Pod } from '../../model/kube/types.js';

const CRASHES = [
  'ImagePullBackOff',
  'ErrImageNeverPull',
  'InvalidImageName',
  'CrashLoopBackOff',
  'CreateContainerConfigError',
  'CreateContainerError',
  'RunContainerError',
];

/** How long a page's own image must stay up, since one that crashes is first seen running. */
const STEADY_SECONDS = 5;
/** No health probe is given longer than this to have its say. */
const MOST_PROBED_SECONDS = 90;

/** What a pod that still exists is doing. With `runsImages`, its containers are the page's own. */
export function stateOf(pod: Pod, runsImages = false): PodState {
  const { spec, status = {} } = pod;
  const state = (phase: PodState['phase'], message = ''): PodState => ({ phase, message, pod });
  // A kubelet fails a pod that is being deleted, and a finalizer may then keep it for a while.
  if (pod.metadata.deletionTimestamp && status.phase === 'Failed') return evictedState(pod);
  const crash = crashOf(pod) ?? (runsImages ? unreadinessOf(pod) : undefined);
  if (crash) return state('crashed', crash);
  const isUp = status.phase === 'Running' && (!runsImages || containersOf(pod).every(isSteady));
  if (isUp || status.phase === 'Succeeded') return state('running');
  if (spec.nodeName) return state('starting');
  const scheduled = conditionOf(pod, 'PodScheduled');
  return state(
    spec.schedulingGates?.length ? 'gated' : 'waiting',
    scheduled?.status === 'False' ? scheduled.message : '',
  );
}

type Container = ContainerStatus & { spec: unknown };

const containersOf = ({ spec, status }: Pod): Container[] =>
  (status?.containerStatuses ?? []).map((each) => ({
    ...each,
    spec: spec.containers.find(({ name }) => name === each.name),
  }));

const words = (...parts: unknown[]): string => parts.filter(Boolean).join(': ');

function crashOf({ spec, status = {} }: Pod): string | undefined {
  const { initContainerStatuses = [], containerStatuses = [] } = status;
  for (const each of [...initContainerStatuses, ...containerStatuses]) {
    const { waiting, terminated = each.lastState?.terminated } = each.state ?? {};
    const { exitCode = 0, reason, message } = terminated ?? {};
    if (exitCode !== 0) return words(reason, `container ${each.name} exited with code ${exitCode}`, message);
    if (terminated && spec.restartPolicy === 'Always' && containerStatuses.includes(each))
      return `Restarting: container ${each.name} ends with code 0, and \`restartPolicy: Always\` starts it again for ever`;
    if (CRASHES.includes(waiting?.reason ?? '')) return words(waiting?.reason, waiting?.message);
  }
  return status.phase === 'Failed' ? words(status.reason ?? 'Failed', status.message) : undefined;
}

const secondsUp = ({ state }: Container): number => (Date.now() - Date.parse(state?.running?.startedAt ?? '')) / 1000;

/** How long these health probes of a container take to fail for good. */
function probedSeconds({ spec }: Container, ...probes: string[]): number {
  const each = probes.map((probe) => {
    const setting = (key: string): number => numberAt(spec, probe, key) ?? 0;
    return setting('initialDelaySeconds') + setting('periodSeconds') * setting('failureThreshold');
  });
  return (
    Math.min(
      each.reduce((a, b) => a + b),
      MOST_PROBED_SECONDS,
    ) + STEADY_SECONDS
  );
}

const isSteady = (container: Container): boolean =>
  container.state?.terminated?.exitCode === 0 ||
  (Boolean(container.ready) && secondsUp(container) > probedSeconds(container, 'livenessProbe'));

function unreadinessOf(pod: Pod): string | undefined {
  const late = containersOf(pod).find(
    (each) => !each.ready && secondsUp(each) > probedSeconds(each, 'startupProbe', 'readinessProbe') + STEADY_SECONDS,
  );
  return late && `NotReady: container ${late.name} runs, and does not get ready`;
}

/** The state of a pod that the cluster has removed. */
export function evictedState(pod: Pod): PodState {
  const { reason, message } = conditionOf(pod, 'DisruptionTarget') ?? {};
  return { phase: 'evicted', message: [reason, message].filter(Boolean).join(': '), pod };
}
