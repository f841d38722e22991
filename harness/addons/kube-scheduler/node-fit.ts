// Which field of a pod keeps it off every node.
import { at, type Path } from '../../base/json.js';
import type { Message } from '../../model/kube/messages.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { WaitingPod } from '../addon.js';
import type { Diagnosis } from '../diagnosis.js';
import { KUBE_SCHEDULER } from './messages.js';

/**
 * The most telling cause first. A node that fails the rules about other pods has passed every other filter, and a node
 * that the pod was not meant for also adds its "didn't match".
 */
const CAUSES: { said: Message; brief: string; message: string; fields: Path[] }[] = [
  {
    said: KUBE_SCHEDULER.podAffinity,
    brief: 'its affinity cannot hold',
    message: "no node meets the pod's rules about other pods",
    fields: [['affinity', 'podAntiAffinity'], ['affinity', 'podAffinity'], ['topologySpreadConstraints']],
  },
  {
    said: KUBE_SCHEDULER.taint,
    brief: 'a taint is not tolerated',
    message: 'the pod does not tolerate the taint of the node that it needs',
    fields: [['tolerations'], ['nodeSelector'], ['affinity']],
  },
  {
    said: KUBE_SCHEDULER.noRoom,
    brief: 'no node has room',
    message: 'no node has room for what the pod requests',
    fields: [['containers', 0, 'resources']],
  },
  {
    said: KUBE_SCHEDULER.nodeAffinity,
    brief: 'no node matches',
    message: "no node matches the pod's selector and affinity; the selector and all of one term must hold together",
    fields: [['affinity', 'nodeAffinity'], ['nodeSelector']],
  },
];

export function diagnoseNodes({ message, workload, evidence: { cordoned } }: WaitingPod): Diagnosis {
  const spec = [...(templateOf(workload)?.path ?? []), 'spec'];
  if (cordoned) {
    const text = `every node that the pod selects is cordoned: ${cordoned.join(', ')}`;
    return { rule: 'unschedulable', message: text, brief: 'its node is cordoned', path: [...spec, 'nodeSelector'] };
  }
  const cause = CAUSES.find(({ said }) => said.pattern.test(message));
  const field = cause?.fields.find((path) => at(workload, ...spec, ...path) !== undefined) ?? [];
  return {
    rule: 'unschedulable',
    message: cause?.message ?? 'the pod is not scheduled',
    brief: cause?.brief,
    path: [...spec, ...field],
  };
}
