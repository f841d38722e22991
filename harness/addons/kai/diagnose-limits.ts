import { at, type Fields, fieldsAt, numberAt, stringAt } from '../../base/json.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import { demandOf, templateOf } from '../../model/kube/workloads.js';
import type { WaitingPod } from '../addon.js';
import type { Diagnosis } from '../diagnosis.js';
import { metadataEntry } from '../metadata.js';
import { KAI } from './messages.js';
import {
  GPU,
  isQueue,
  POD_GROUP_ANNOTATION,
  PREEMPTIBILITY_LABEL,
  podGroupNamed,
  QUEUE_LABEL,
  queueNamed,
  UNCAPPED,
} from './objects.js';

/** `label` is KAI's word for each resource. Below `least`, a limit was most likely meant in a larger unit. */
const RESOURCES = [
  { key: 'cpu', label: 'CPU', unit: 'millicores', least: 100, scale: '1000 is one core' },
  { key: 'memory', label: 'memory', unit: 'megabytes', least: 34, scale: '1000 is 1 GB' },
  { key: 'gpu', label: 'GPU', unit: 'GPUs', least: 0, scale: '' },
];

export function overLimit({ message, workload, isProbe }: WaitingPod, lineage: Fields[]): Diagnosis {
  const resource = RESOURCES.find(({ label }) => label === KAI.limitedResource.pattern.exec(message)?.[1]);
  // KAI names a queue by its display name, and several may share one.
  const named = lineage.filter(
    (each) => (stringAt(each, 'spec', 'displayName') ?? nameOf(each)) === KAI.limitedQueue.pattern.exec(message)?.[1],
  );
  const limitOf = (queue: Fields): number | undefined =>
    numberAt(queue, 'spec', 'resources', resource?.key ?? '', 'limit');
  const [queue] = named.filter((each) => limitOf(each) !== -1).sort((a, b) => (limitOf(a) ?? 0) - (limitOf(b) ?? 0));
  if (!resource || !queue)
    return { rule: 'queue-over-limit', message: "the pod is over its queue's limit", path: ['spec'] };

  const { key, label, unit, least, scale } = resource;
  const brief = `${label}, "${KAI.limit.pattern.exec(message)?.[0] ?? 'over the limit'}"`;
  const path = ['spec', 'resources', key];
  const common = { brief, object: queueNamed(nameOf(queue)) };
  const whose = queue === lineage[0] ? '' : ` from the parent queue \`${nameOf(queue)}\``;
  const limit = limitOf(queue);
  if (at(queue, ...path) === undefined) {
    const text = `\`${key}\` is omitted${whose}, so its limit is 0`;
    return { ...common, rule: 'queue-limit-omitted', message: text, path, add: UNCAPPED };
  }
  if (limit === undefined) {
    const text = `\`${key}.limit\` is omitted${whose}, so it is 0, whatever the quota; -1 is no limit`;
    // An author who wrote a quota of 0 may mean that the queue gets none.
    const add = numberAt(queue, ...path, 'quota') === 0 ? undefined : UNCAPPED.limit;
    return { ...common, rule: 'queue-limit-omitted', message: text, path: [...path, 'limit'], add };
  }
  if (limit > 0 && limit < least) {
    const text = `\`${key}.limit\` of \`${nameOf(queue)}\` is in ${unit}, so ${limit} fits no pod; ${scale}`;
    return { ...common, rule: 'queue-limit-unit', message: text, path: [...path, 'limit'] };
  }
  const text = `the pods ask for more than the \`${key}.limit\` of queue \`${nameOf(queue)}\`, which is ${limit}`;
  const template = templateOf(workload)?.path ?? [];
  const request = metadataEntry(workload, 'gpu-fraction')?.path ?? [...template, 'spec', 'containers', 0, 'resources'];
  // A probe has no lines, so its queue is blamed. A page's own workload is blamed for what it asks.
  return {
    rule: 'queue-over-limit',
    message: text,
    brief,
    ...(isProbe ? { ...common, path: [...path, 'limit'] } : { path: request }),
  };
}

/** Each queue whose quota is less than what the gang asks for, whatever else runs in it. */
function shortfallsOf(pod: Fields, group: Fields, lineage: Fields[]): string {
  const { cpu = 0, memory = 0, [GPU]: gpus } = demandOf(fieldsAt(pod, 'spec'));
  const each: Fields = {
    cpu: cpu * 1000,
    memory: memory / 1e6,
    gpu: gpus ?? Number(metadataEntry(pod, 'gpu-fraction')?.value ?? 0),
  };
  const lacks = lineage.flatMap((queue) => {
    const short = RESOURCES.flatMap(({ key }) => {
      const quota = numberAt(queue, 'spec', 'resources', key, 'quota') ?? 0;
      const amount = Number(each[key]) * (numberAt(group, 'spec', 'minMember') ?? 1);
      const needed = key === 'gpu' ? amount : Math.ceil(amount - 1e-6);
      return quota >= 0 && quota < needed ? [`\`${key}.quota\` ${needed} (has ${quota})`] : [];
    });
    return short.length > 0 ? [`\`${nameOf(queue)}\` needs ${short.join(', ')}`] : [];
  });
  return lacks.map((lack, index) => (index === 0 ? `: ${lack}` : `; ${lack}`)).join('');
}

export function overQuota({ pod, workload, isProbe }: WaitingPod, group: Fields, lineage: Fields[]): Diagnosis {
  const shortfalls = shortfallsOf(pod, group, lineage);
  if (isProbe && !metadataEntry(workload, POD_GROUP_ANNOTATION)) {
    const message = `the quota is not guaranteed, since a pod that cannot be preempted must also fit each parent's quota${shortfalls}`;
    return { rule: 'kai-quota', message, path: ['spec', 'parentQueue'] };
  }
  const [priority, queue, preemptibility] = ['priorityClassName', 'queue', 'preemptibility'].map((key) =>
    stringAt(group, 'spec', key),
  );
  const written = [...(templateOf(workload)?.path ?? []), 'spec', 'priorityClassName'];
  const ofClass = at(workload, ...written) ? written : metadataEntry(workload, 'priorityClassName')?.path;
  const path = preemptibility ? metadataEntry(workload, PREEMPTIBILITY_LABEL)?.path : ofClass;
  const ownGroup = metadataEntry(workload, POD_GROUP_ANNOTATION)?.value;
  const field = preemptibility ? 'preemptibility' : 'priorityClassName';
  const inGroup = ownGroup && { object: podGroupNamed(namespaceOf(workload), ownGroup), path: ['spec', field] };
  const origin = path || workload.kind === 'Pod' ? '' : ` (KAI's default for a ${workload.kind})`;
  const cause = preemptibility
    ? `it is marked \`${preemptibility}\``
    : `priority class \`${priority}\`${origin} is not preemptible`;
  return {
    rule: 'queue-over-quota',
    message: `${cause}, so its pods must fit the quota of queue \`${queue}\`${lineage.length > 1 ? ' and of each parent' : ''}${shortfalls}`,
    brief: 'not preemptible, and over quota',
    path: path ?? metadataEntry(workload, QUEUE_LABEL)?.path ?? ['metadata'],
    ...inGroup,
    isMissing: true,
  };
}

export function diagnoseDenial(object: Fields, message: string): Diagnosis | undefined {
  if (!isQueue(object) || !KAI.resourcesOmitted.pattern.test(message)) return undefined;
  return {
    rule: 'denied',
    message: '`spec.resources` is omitted, and a Queue must have it',
    brief: message,
    path: ['spec', 'resources'],
    // Copies, since YAML writes an object that appears twice as an alias.
    add: Object.fromEntries(RESOURCES.map(({ key }) => [key, { ...UNCAPPED }])),
  };
}
