// The real k3s code, on node.sh.
import { vi } from 'vitest';
import { packagePath } from '../../harness/base/package.js';
import type { Task } from '../../harness/base/task.js';
import { NotYet } from '../../harness/base/wait.js';
import type { Cluster, ClusterOptions } from '../../harness/cluster/cluster.js';
import { startK3s } from '../../harness/cluster/k3s/k3s.js';
import { Api } from '../../harness/model/kube/api.js';
import { kaiChartFolder } from '../support/kai-source.js';
import { K3S } from '../support/options.js';

vi.mock('../../harness/cluster/k3s/container.js', () => ({
  async startContainer(start) {
    const [{ startNode }, { installImages }] = await Promise.all([import('./node.js'), import('./images.js')]);
    const container = await startNode(start, await installImages());
    giveGpus(new Api(container.access, container.failed)).catch(() => {});
    return container;
  },
}));

/** fake-gpu-operator is no package. So the node gets an extended resource, and a reserved GPU its index, from here. */
async function giveGpus(api: Api): Promise<void> {
  const path = '/api/v1/namespaces/gpu-operator/configmaps/topology';
  const { data } = await api.until('its chart', async () => (await api.get(path)) ?? new NotYet('404'), 300_000);
  const size = { 'nvidia.com/gpu': data.gpus };
  await api.patch('/api/v1/nodes/docprobe-k3s/status', { status: { capacity: size, allocatable: size } });
  const labels = { 'run.ai/fake.gpu': 'true', 'nvidia.com/gpu.memory': '11441', 'nvidia.com/gpu.count': data.gpus };
  await api.patch('/api/v1/nodes/docprobe-k3s', { metadata: { labels } });
  const pods = '/api/v1/namespaces/kai-resource-reservation/pods';
  for await (const { type, object } of api.watch(`${pods}?watch=1&fieldSelector=spec.nodeName=docprobe-k3s`)) {
    const annotations = { 'run.ai/reserve_for_gpu_index': '0' };
    if (type === 'ADDED') await api.patch(`${pods}/${object.metadata.name}`, { metadata: { annotations } });
  }
}

export async function startOnNode(options: Partial<ClusterOptions>, task: Task): Promise<Cluster> {
  const charts = { kai: await kaiChartFolder(), fakeGpuOperator: packagePath('test/kubelet/gpu-chart') };
  return startK3s({ ...K3S, source: 'packages', charts, ...options }, task);
}
