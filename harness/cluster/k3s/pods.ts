// What the pods of an install are doing, for progress lines and failures.

import type { Api } from '../../model/kube/api.js';
import { PODS, pathOf } from '../../model/kube/objects.js';
import { conditionOf, type Pod } from '../../model/kube/types.js';

/** States that waiting rarely mends. */
const STUCK = /^(ErrImagePull|ImagePullBackOff|InvalidImageName|CrashLoopBackOff|Unschedulable)$/;

export interface Holdup {
  pod: Pod;
  /** "pod binder-1: ImagePullBackOff: …". */
  state: string;
  stuck: boolean;
}

/** The pods that are not yet running, stuck ones first. */
export async function listHoldups(api: Api, namespace: string): Promise<Holdup[]> {
  const found = (await api.list<Pod>(`/api/v1/namespaces/${namespace}/pods`)).flatMap((pod) => holdupOf(pod) ?? []);
  return found.sort((a, b) => Number(b.stuck) - Number(a.stuck));
}

export function holdupOf(pod: Pod): Holdup | undefined {
  const { phase = 'Pending', initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const waiting = [...initContainerStatuses, ...containerStatuses].map(({ state }) => state?.waiting);
  const { reason, message } = [...waiting, conditionOf(pod, 'PodScheduled')].find((each) => each?.reason) ?? {};
  if (!reason && ['Running', 'Succeeded'].includes(phase)) return undefined;
  const state = [`pod ${pod.metadata.name}`, reason ?? phase, message].filter(Boolean).join(': ');
  return { pod, state, stuck: STUCK.test(reason ?? '') };
}

/** The end of the log of each of a pod's containers, or nothing where there is none. */
export async function readLog(api: Api, { metadata, spec }: Pod, lines: number): Promise<string> {
  const path = `${pathOf(PODS, metadata.namespace, metadata.name)}/log?tailLines=${lines}`;
  const logs = [...(spec.initContainers ?? []), ...spec.containers].map(({ name }) =>
    api.text(`${path}&container=${name}`).catch(() => ''),
  );
  return (await Promise.all(logs)).filter(Boolean).join('\n');
}
