// From a pod's status to what it is doing.

import type { PodState } from '../../addons/observer.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { type ContainerStatus, conditionOf, type Pod } from '../../model/kube/types.js';

const CRASHES = [
  'ImagePullBackOff',
  'ErrImageNeverPull',
  'InvalidImageName',
  'CrashLoopBackOff',
  'OOMKilled',
  'CreateContainerConfigError',
  'CreateContainerError',
  'RunContainerError',
];

/** How long a page's own image must stay up, since one that crashes is first seen running. */
const STEADY_MS = 5000;

/** What a pod that still exists is doing. */
export function stateOf(pod: Pod, images: Capabilities['images']): PodState {
  const { spec, status = {} } = pod;
  const state = (phase: PodState['phase'], message = ''): PodState => ({ phase, message, pod });
  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  const crash = containers
    .flatMap(({ state, lastState }) => [lastState?.terminated, state?.terminated, state?.waiting])
    .find((each) => CRASHES.includes(each?.reason ?? ''));
  // A kubelet fails a pod that is being deleted, and a finalizer may then keep it for a while.
  if (pod.metadata.deletionTimestamp && status.phase === 'Failed') return evictedState(pod);
  if (crash || status.phase === 'Failed') {
    const { reason = 'Failed', message } = crash ?? status;
    return state('crashed', [reason, message].filter(Boolean).join(': '));
  }
  const isUp = status.phase === 'Running' && (images !== 'as-written' || containers.every(isSteady));
  if (isUp || status.phase === 'Succeeded') return state('running');
  if (spec.nodeName) return state('starting');
  const scheduled = conditionOf(pod, 'PodScheduled');
  return state(
    spec.schedulingGates?.length ? 'gated' : 'waiting',
    scheduled?.status === 'False' ? scheduled.message : '',
  );
}

function isSteady({ state }: ContainerStatus): boolean {
  return state?.terminated?.exitCode === 0 || Date.now() - Date.parse(state?.running?.startedAt ?? '') > STEADY_MS;
}

/** The state of a pod that the cluster has removed. */
export function evictedState(pod: Pod): PodState {
  const { reason, message } = conditionOf(pod, 'DisruptionTarget') ?? {};
  return { phase: 'evicted', message: [reason, message].filter(Boolean).join(': '), pod };
}
