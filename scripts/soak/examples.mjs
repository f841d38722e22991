// The soak's examples. Each is a page with one block, and the verdict that its last example must get.
import { stringify } from 'yaml';

const OPEN = { quota: 0, limit: -1 };
const GPU = { limits: { 'nvidia.com/gpu': 1 } };
const CPU = { requests: { cpu: '100m', memory: '32Mi' } };

const object = (apiVersion, kind, metadata, spec) => ({ apiVersion, kind, metadata, spec });
const queue = (name, resources = {}) =>
  object('scheduling.run.ai/v2', 'Queue', { name }, { resources: { cpu: OPEN, memory: OPEN, ...resources } });
const podSpec = (resources, spec) => ({ containers: [{ name: 'main', image: 'example', resources }], ...spec });
const pod = (metadata, resources, spec) => object('v1', 'Pod', metadata, podSpec(resources, spec));
const KAI = { schedulerName: 'kai-scheduler' };
const inQueue = (name) => ({ 'kai.scheduler/queue': name });

function job(name, pods, queueName) {
  const template = {
    metadata: { labels: inQueue(queueName) },
    spec: podSpec(GPU, { ...KAI, restartPolicy: 'Never' }),
  };
  return object('batch/v1', 'Job', { name, labels: inQueue(queueName) }, { parallelism: pods, template });
}

function deployment(name) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: podSpec(CPU) };
  return object('apps/v1', 'Deployment', { name }, { replicas: 2, selector: { matchLabels: labels }, template });
}

function gang(name, gpuLimit) {
  const member = (index) => pod({ name: `${name}-${index}`, annotations: { 'pod-group-name': name } }, GPU, KAI);
  const group = object('scheduling.run.ai/v2alpha2', 'PodGroup', { name }, { queue: name, minMember: 3 });
  return [queue(name, { gpu: { quota: 0, limit: gpuLimit } }), group, ...[1, 2, 3].map(member)];
}

const underQuota = (name, cpu) => [object('v1', 'ResourceQuota', { name }, { hard: { cpu } }), pod({ name }, CPU)];

function clusterQueue(name, namespaceSelector) {
  const resources = ['cpu', 'memory'].map((each) => ({ name: each, nominalQuota: '8G' }));
  const resourceGroups = [{ coveredResources: ['cpu', 'memory'], flavors: [{ name, resources }] }];
  return [
    object('kueue.x-k8s.io/v1beta2', 'ResourceFlavor', { name }),
    object('kueue.x-k8s.io/v1beta2', 'ClusterQueue', { name }, { namespaceSelector, resourceGroups }),
  ];
}

function leaderWorkerSet(name) {
  const leaderWorkerTemplate = { size: 2, workerTemplate: { spec: podSpec(CPU) } };
  return [object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', { name }, { leaderWorkerTemplate })];
}

const heredoc = (verb, sent) => `kubectl ${verb} -f - <<EOF\n${stringify(sent, { aliasDuplicateObjects: false })}EOF`;

/** A chain of commands that ends by waiting on the name `awaited`. */
const rollout = (name, awaited) =>
  [
    `NAME=${name}`,
    'kubectl create deployment $NAME --image=example',
    'kubectl scale deployment $NAME --replicas=2',
    `kubectl wait deployment ${awaited} --for=jsonpath={.status.readyReplicas}=2`,
  ].join('\n');

const relabelled = (name) =>
  `kubectl create configmap ${name}\nkubectl label configmap ${name} a=b\nkubectl delete configmap ${name}`;

export const ADDONS = ['kueue', 'lws'];

const RUNS = { status: 'passed', outcome: 'running' };
const ACCEPTED = { status: 'passed', outcome: 'accepted' };
const waits = (says) => ({ status: 'failed', outcome: 'pending', says });
const refused = (says) => ({ status: 'failed', outcome: 'rejected', says });

/** Each kind's share in 100, its verdict, and its objects or its command for a name. */
/** @type {Record<string, [number, { status: string, outcome: string, says?: string }, (name: string) => object[] | string]>} */
const KINDS = {
  chain: [4, ACCEPTED, (name) => rollout(name, '$NAME')],
  'chain-with-typo': [2, refused('not found'), (name) => rollout(name, name.replace('chain', 'chian'))],
  'chain-of-data': [3, ACCEPTED, relabelled],
  queue: [6, RUNS, (name) => [queue(name, { gpu: OPEN })]],
  pod: [7, RUNS, (name) => [pod({ name }, CPU)]],
  'gpu-pod': [7, RUNS, (name) => [pod({ name, labels: inQueue('default-queue') }, GPU, KAI)]],
  job: [8, RUNS, (name) => [job(name, 2, 'default-queue')]],
  deployment: [5, RUNS, (name) => [deployment(name)]],
  gang: [7, RUNS, (name) => gang(name, 3)],
  'within-quota': [6, RUNS, (name) => underQuota(name, '1')],
  'cluster-queue': [4, RUNS, (name) => clusterQueue(name, {})],
  'leader-worker-set': [2, RUNS, leaderWorkerSet],
  applied: [5, RUNS, (name) => heredoc('apply', pod({ name }, CPU))],
  generated: [4, RUNS, (name) => `kubectl create deployment ${name} --image=example`],
  'unknown-flag': [3, refused('unknown flag'), (name) => `kubectl get pod ${name} --namspace a`],
  'closed-cluster-queue': [2, waits('namespace'), (name) => clusterQueue(name, undefined)],
  'queue-without-memory': [9, waits('OverLimit'), (name) => [queue(name, { memory: undefined })]],
  'job-without-queue': [4, waits('does not exist'), (name) => [job(name, 1, `absent-${name}`)]],
  'gang-over-limit': [4, waits('OverLimit'), (name) => gang(name, 2)],
  'over-quota': [4, refused('exceeded quota'), (name) => underQuota(name, '50m')],
  misspelt: [4, refused('unknown field'), (name) => [pod({ name }, CPU, { restartPolcy: 'Never' })]],
};

/** `count` examples in a fixed mix. Each has names of its own, since equal trials are run only once. */
export function examplesOf(count) {
  const hundred = Object.entries(KINDS).flatMap(([kind, [share]]) => Array(share).fill(kind));
  return Array.from({ length: count }, (_, index) => {
    // A stride that shares no factor with 100 keeps the mix in a short run too.
    const kind = hundred[(index * 37) % hundred.length];
    const [, verdict, objectsFor] = KINDS[kind];
    const name = `${kind}-${index}`;
    const made = objectsFor(name);
    const [label, body] =
      typeof made === 'string'
        ? ['sh', `${made}\n`]
        : ['yaml', made.map((each) => stringify(each, { aliasDuplicateObjects: false })).join('---\n')];
    return { page: `${name}.md`, text: `# ${name}\n\n\`\`\`${label}\n${body}\`\`\`\n`, verdict };
  });
}

export function isRight(result, { status, outcome, says }) {
  // A fault that the page shows by itself has no words of the cluster's.
  const isSaid = !says || result.findings.some(({ quote, message }) => (quote ?? message).includes(says));
  return result.status === status && result.outcome === outcome && isSaid;
}
