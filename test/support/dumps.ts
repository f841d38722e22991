// Whole clusters, as `kubectl get -o json` prints them. Every name of the reporter's has "acme" in it.
const stored = (
  apiVersion: string,
  kind: string,
  metadata: { name: string; namespace?: string; labels?: object },
  rest: object,
) => ({
  apiVersion,
  kind,
  metadata: { uid: `uid-${metadata.name}`, ...metadata },
  ...rest,
});

const open = { quota: -1, limit: -1, overQuotaWeight: 1 };

export const storedPod = (name: string, spec: object, gpus = 1) =>
  stored(
    'v1',
    'Pod',
    { name, namespace: 'acme-ml', labels: { 'kai.scheduler/queue': 'acme-team', app: 'acme-app' } },
    {
      spec: {
        schedulerName: 'kai-scheduler',
        containers: [{ name: 'acme', image: 'acme/train:1', resources: { limits: { 'nvidia.com/gpu': `${gpus}` } } }],
        ...spec,
      },
    },
  );

/** A pod that KAI has placed, and its group. */
function boundPod(name: string, nodeName: string) {
  const pod = storedPod(name, { nodeName });
  const spec = { minMember: 1, queue: 'acme-team' };
  return [
    stored('scheduling.run.ai/v2alpha2', 'PodGroup', { name: `pg-${name}`, namespace: 'acme-ml' }, { spec }),
    { ...pod, metadata: { ...pod.metadata, annotations: { 'pod-group-name': `pg-${name}` } } },
  ];
}

/** Each node has `podsPerNode` pods of one GPU, and one GPU to spare. `waiting` is the pod that the report is about. */
export function dumpOf({ nodes, podsPerNode, waiting }: { nodes: number; podsPerNode: number; waiting: object }) {
  const allocatable = { cpu: '64', memory: '256Gi', pods: '110', 'nvidia.com/gpu': `${podsPerNode + 1}` };
  const items = Array.from({ length: nodes }, (_, index) => `acme-node-${index}`).flatMap((nodeName) => [
    stored('v1', 'Node', { name: nodeName, labels: { 'acme.io/rack': 'acme-a' } }, { status: { allocatable } }),
    ...Array.from({ length: podsPerNode }, (_, index) => boundPod(`${nodeName}-pod-${index}`, nodeName)).flat(),
  ]);
  const resources = { cpu: open, memory: open, gpu: open };
  const queue = stored('scheduling.run.ai/v2', 'Queue', { name: 'acme-team' }, { spec: { resources } });
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [queue, ...items, waiting] });
}
