import { at, type Fields, fieldsAt, listAt, type Path, stringAt, walk, withValue } from '../../base/json.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { isKind, nameOf, namespaceOf, type ObjectRef } from '../../model/kube/objects.js';
import type { ResourceList } from '../../model/kube/quantity.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Skip } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Planning, Requirement } from '../addon.js';
import type { Keys } from '../metadata.js';
import { metadataEntriesOf, metadataEntry } from '../metadata.js';
import { lint } from './lint.js';
import {
  DEFAULT_QUEUE,
  GPU,
  GROUP,
  isMemberOf,
  isPodGroup,
  isQueue,
  isShard,
  isTopology,
  minimumRuntimesMs,
  POD_GROUP_ANNOTATION,
  POOL_LABEL,
  parentOf,
  podGroupNamed,
  poolOf,
  QUEUE_LABEL,
  queueNamed,
  RESOURCES,
  runsShards,
  SCHEDULER_NAME,
  UNCAPPED,
  usesKai,
} from './objects.js';
import { companions, minimumsOf, probes } from './probes.js';

const FRACTION_KEYS = ['gpu-fraction', 'gpu-memory'];
const GPU_MEMORY_LABEL = `${GPU}.memory`;

export const planningFor = (keys: Keys): Planning => ({
  references,
  requirements,
  stubFor,
  lint: (object, world, shown) => lint(object, world, shown, keys),
  evictionDelayMs: (world) => Math.max(0, ...minimumRuntimesMs(world.filter(isQueue))),
  metadataFieldOf: (names) => metadataFieldOf(names, keys),
  generatedFields,
  complete,
  skipReason,
  probes,
  companions,
  nodeNeeds,
  nodeChoices,
  isIsolated: isQueue,
});

function references(object: Fields): ObjectRef[] {
  const topologies = topologiesOf(object).map((name) => ({
    group: 'kai.scheduler',
    kind: 'Topology',
    namespace: '',
    name,
  }));
  if (isQueue(object)) return [parentOf(object) ?? []].flat().map(queueNamed);
  if (isPodGroup(object)) {
    const priority = { group: 'scheduling.k8s.io', kind: 'PriorityClass', namespace: '' };
    const name = stringAt(object, 'spec', 'priorityClassName') ?? '';
    return [queueNamed(stringAt(object, 'spec', 'queue') ?? ''), { ...priority, name }, ...topologies];
  }
  if (!templateOf(object) || !(usesKai(object) || markOn(object))) return [];
  const group = metadataEntry(object, POD_GROUP_ANNOTATION)?.value;
  const queues = metadataEntriesOf(object).flatMap(({ key, value }) => (key === QUEUE_LABEL ? [value] : []));
  const priority = metadataEntry(object, 'priorityClassName')?.value ?? '';
  return [
    ...(queues.length > 0 ? queues : [DEFAULT_QUEUE]).map(queueNamed),
    { group: 'scheduling.k8s.io', kind: 'PriorityClass', namespace: '', name: priority },
    ...(group ? [podGroupNamed(namespaceOf(object), group)] : []),
    ...topologies,
  ];
}

function topologiesOf(object: Fields): string[] {
  if (!isPodGroup(object)) return [metadataEntry(object, 'kai.scheduler/topology')?.value ?? []].flat();
  return [...walk(object.spec)].flatMap(([path, value]) => (path.at(-1) === 'topology' ? [String(value)] : []));
}

const isOurs = (key: string): boolean =>
  key.startsWith('kai.scheduler/') || [POD_GROUP_ANNOTATION, ...FRACTION_KEYS].includes(key);

export function markOn(workload: Fields): Path | undefined {
  return metadataEntriesOf(workload).find(({ key }) => isOurs(key))?.path;
}

function metadataFieldOf(keys: string[], { labels }: Keys): 'labels' | 'annotations' | undefined {
  const isLabel = (key: string): boolean => labels.includes(key);
  if (keys.length === 0 || !keys.every(isOurs)) return undefined;
  return keys.every(isLabel) ? 'labels' : keys.some(isLabel) ? undefined : 'annotations';
}

function generatedFields(object: Fields): Path[] {
  const isGenerated = ({ key, value }: { key: string; value: string }): boolean =>
    (key === POD_GROUP_ANNOTATION && value.startsWith('pg-')) || /^(runai-gpu-group|received-resource-type)/.test(key);
  return metadataEntriesOf(object)
    .filter(isGenerated)
    .map(({ path }) => path);
}

function complete(object: Fields): Fields {
  const template = templateOf(object);
  if (template && markOn(object) && !template.spec.schedulerName) {
    return withValue(object, [...template.path, 'spec', 'schedulerName'], SCHEDULER_NAME);
  }
  if (isPodGroup(object)) return withValue(object, ['spec'], { queue: DEFAULT_QUEUE, ...fieldsAt(object, 'spec') });
  if (!isQueue(object)) return object;
  const omitted = RESOURCES.filter((name) => name !== 'gpu' && at(object, 'spec', 'resources', name) === undefined);
  return omitted.reduce((queue, name) => withValue(queue, ['spec', 'resources', name], UNCAPPED), object);
}

const NO_SHARDS: Skip = {
  code: 'not-in-environment',
  message: "a shard's scheduler runs only on a local cluster, inside user namespaces",
};

const isScheduledByKai = (object: Fields): boolean =>
  isQueue(object) || isPodGroup(object) || (templateOf(object) !== undefined && usesKai(object));

/** A node pool needs a shard. */
function requirements(object: Fields): Requirement[] {
  const pool = isScheduledByKai(object) ? poolOf(object) : undefined;
  if (!pool) return [];
  const metadata = {
    name: `pool-${pool
      .toLowerCase()
      .replace(/[^a-z\d]/g, '')
      .slice(0, 30)}`,
  };
  return [
    {
      isMetBy: (each) => isShard(each) && at(each, 'spec', 'partitionLabelValue') === pool,
      stub: { apiVersion: 'kai.scheduler/v1', kind: 'SchedulingShard', metadata, spec: { partitionLabelValue: pool } },
    },
  ];
}

function stubFor({ group, kind, name }: ObjectRef): Fields | undefined {
  if (group !== GROUP || kind !== 'Queue') return undefined;
  // With no end to its quota, a pod of any priority fits.
  const resources = Object.fromEntries(RESOURCES.map((each) => [each, { quota: -1, limit: -1 }]));
  return { apiVersion: `${GROUP}/v2`, kind, metadata: { name }, spec: { resources } };
}

function skipReason(object: Fields, capabilities: Capabilities): Skip | undefined {
  if (isShard(object) && !runsShards(capabilities)) return NO_SHARDS;
  if (!isScheduledByKai(object)) return undefined;
  if (poolOf(object) && !runsShards(capabilities)) return NO_SHARDS;
  if (!capabilities.isolated && FRACTION_KEYS.some((key) => metadataEntry(object, key))) {
    return { code: 'not-in-environment', message: "a GPU fraction needs KAI's webhooks, which need user namespaces" };
  }
  if (isPodGroup(object) && [...minimumsOf(object).values()].reduce((a, b) => a + b, 0) > LIMITS.podsPerExample) {
    return { code: 'pod-cap', message: `its gang is larger than the cap of ${LIMITS.podsPerExample} pods` };
  }
  return undefined;
}

const constrainersOf = (workload: Fields, world: Fields[]): Fields[] => [
  workload,
  ...world.filter((each) => isPodGroup(each) && isMemberOf(workload, each)),
];

/** The levels of the workload's topology above the node, unless some node is in that topology already. */
function absentLevels(workload: Fields, world: Fields[]): string[] {
  const names = constrainersOf(workload, world).flatMap(topologiesOf);
  const levels = world
    .filter((each) => isTopology(each) && names.includes(nameOf(each)))
    .flatMap((topology) => listAt(topology, 'spec', 'levels').flatMap((level) => stringAt(level, 'nodeLabel') ?? []));
  const isInTopology = (node: Fields): boolean =>
    isKind(node, '', 'Node') && levels.every((level) => at(node, 'metadata', 'labels', level));
  return world.some(isInTopology) ? [] : levels.filter((level) => level !== 'kubernetes.io/hostname');
}

const domainLabels = (levels: string[], domain: string): Record<string, string> =>
  Object.fromEntries(levels.map((level) => [level, domain]));

/** KAI finds no room at a level above the lowest that all nodes share, so requiring one takes a second domain. */
function nodeChoices(workload: Fields, world: Fields[]): Record<string, string>[] {
  const levels = usesKai(workload) ? absentLevels(workload, world) : [];
  const isAboveLowest = [...walk(constrainersOf(workload, world))].some(
    ([path, value]) => /required/.test(String(path.at(-1))) && levels.slice(0, -1).includes(String(value)),
  );
  return isAboveLowest ? ['a', 'b'].map((domain) => domainLabels(levels, domain)) : [];
}

function nodeNeeds(workload: Fields, world: Fields[]): { labels: Record<string, string>; demand: ResourceList } {
  if (!usesKai(workload)) return { labels: {}, demand: {} };
  const labels = domainLabels(absentLevels(workload, world), 'a');
  const pool = poolOf(workload);
  if (pool) labels[POOL_LABEL] = pool;

  const number = (key: string): number => Number(metadataEntry(workload, key)?.value) || 0;
  const installed = Math.max(...world.map((each) => Number(at(each, 'metadata', 'labels', GPU_MEMORY_LABEL)) || 0));
  // KAI rounds a GPU's memory down to the hundred.
  const memory = Math.ceil(number('gpu-memory') / 100) * 100;
  if (memory > installed) labels[GPU_MEMORY_LABEL] = String(memory);
  const share = number('gpu-fraction') || memory / Math.max(installed, memory, 1);
  const devices = number('gpu-fraction-num-devices') || 1;
  return { labels, demand: share > 0 ? { [GPU]: devices > 1 ? devices : 1 / Math.max(1, Math.floor(1 / share)) } : {} };
}
