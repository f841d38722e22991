// When each part of the cluster can be used. Each check resolves to `NotYet` or to nothing.

import { NotYet } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { conditionOf, type Node } from '../../model/kube/types.js';
import type { ReadyCheck } from '../addon-schema.js';
import { checkReady } from '../addon-steps.js';

export type Check = (api: Api) => Promise<NotYet | undefined>;

export const nodeIsReady: Check = async (api) => {
  await api.must({ method: 'GET', path: '/readyz' });
  const [node] = await api.list<Node>('/api/v1/nodes');
  const { status, message = 'there is none' } = conditionOf(node, 'Ready') ?? {};
  if (status !== 'True') return new NotYet(`no node is Ready: ${message}`);
  const [taint] = node?.spec.taints ?? [];
  return taint && new NotYet(`the node has the taint ${taint.key}`);
};

/** fake-gpu-operator labels the node last. An add-on may look only once for the labels that say that GPUs are fake. */
export const nodeHasGpus: Check = async (api) => {
  const [node] = await api.list<Node>('/api/v1/nodes');
  if (!Number(node?.status?.allocatable?.['nvidia.com/gpu'])) return new NotYet('the node has no GPUs');
  const labels = Object.keys(node?.metadata.labels ?? {});
  const absent = ['/fake.gpu', '/gpu.memory'].find((ending) => !labels.some((label) => label.endsWith(ending)));
  return absent ? new NotYet(`the node has no label that ends in ${absent}`) : undefined;
};

export function allHold(checks: ReadyCheck[]): Check {
  return async (api) => {
    for (const check of checks) {
      const unmet = await checkReady(api, check);
      if (unmet) return unmet;
    }
    return undefined;
  };
}
