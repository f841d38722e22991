// The file of KAI's snapshot plugin: every object that its scheduler saw, and its settings.
import { at, type Fields, fieldsAt, isFields, listAt, stringAt } from '../../base/json.js';
import { SCHEDULER_NAME } from './objects.js';

/** The items of a built-in list have no kind of their own. */
const KINDS: Record<string, [apiVersion: string, kind: string]> = {
  nodes: ['v1', 'Node'],
  pods: ['v1', 'Pod'],
  priorityClasses: ['scheduling.k8s.io/v1', 'PriorityClass'],
  queues: ['scheduling.run.ai/v2', 'Queue'],
  podGroups: ['scheduling.run.ai/v2alpha2', 'PodGroup'],
  topologies: ['kai.scheduler/v1alpha1', 'Topology'],
};
/** What has happened already, and what only a container reads. */
const WITHOUT_BEARING = ['bindRequests', 'configMaps'];

/** Each setting that a shard may pass on, with its flag and its default. */
const FLAGS: Record<string, [flag: string, byDefault: unknown]> = {
  maxNumberConsolidationPreemptees: ['max-consolidation-preemptees', 16],
  useSchedulingSignatures: ['use-scheduling-signatures', true],
  fullHierarchyFairness: ['full-hierarchy-fairness', true],
  allowConsolidatingReclaim: ['allow-consolidating-reclaim', true],
};
const ACTIONS = ['allocate', 'consolidation', 'reclaim', 'preempt', 'stalegangeviction'];

export function readSnapshot(data: unknown): { objects: Fields[]; unused: string[] } | undefined {
  const raw = at(data, 'rawObjects');
  if (!isFields(raw)) return undefined;
  const objects = Object.entries(KINDS).flatMap(([key, [apiVersion, kind]]) =>
    listAt(raw, key).map((item) => ({ ...fieldsAt(item), apiVersion, kind })),
  );
  const params = fieldsAt(data, 'schedulerParams');
  const unused = [
    ...Object.keys(raw).filter(
      (key) => !(key in KINDS) && !WITHOUT_BEARING.includes(key) && listAt(raw, key).length > 0,
    ),
    ...['restrictSchedulingNodes', 'scheduleCSIStorage'].filter((key) => params[key]),
    ...((params.schedulerName ?? SCHEDULER_NAME) === SCHEDULER_NAME ? [] : ['schedulerName']),
    ...(at(data, 'config', 'usageDBConfig') ? ['usageDBConfig'] : []),
  ];
  return { objects: [...objects, ...shardOf(params, fieldsAt(data, 'config'))], unused };
}

/** The shard whose scheduler has these settings. None is needed for the defaults. */
function shardOf(params: Fields, config: Fields): Fields[] {
  const plugins = listAt(config, 'tiers').flatMap((tier) => listAt(tier, 'plugins'));
  const argumentsOf = (name: string): Fields =>
    fieldsAt(
      plugins.find((each) => at(each, 'name') === name),
      'arguments',
    );
  const actions = stringAt(config, 'actions')?.split(/, */) ?? ACTIONS;
  const pool = stringAt(params, 'partitionParams', 'NodePoolLabelValue');
  const settings = {
    // A snapshot leaves out what is false.
    args: Object.entries(FLAGS).flatMap(([key, [flag, byDefault]]) => {
      const value = params[key] ?? (byDefault === true ? false : byDefault);
      return value === byDefault || Object.keys(params).length === 0 ? [] : [[flag, String(value)]];
    }),
    actions: ACTIONS.filter((name) => !actions.includes(name)).map((name) => [name, { enabled: false }]),
    placementStrategy: Object.entries(argumentsOf('nodeplacement')).filter(([, value]) => value !== 'binpack'),
    plugins: ['proportion', 'minruntime']
      .filter((name) => Object.keys(argumentsOf(name)).length > 0)
      .map((name) => [name, { arguments: argumentsOf(name) }]),
    queueDepthPerAction: Object.entries(fieldsAt(config, 'queueDepthPerAction')),
  };
  const spec = Object.fromEntries([
    ...Object.entries(settings).flatMap(([key, entries]) =>
      entries.length > 0 ? [[key, Object.fromEntries(entries)]] : [],
    ),
    ...(pool ? [['partitionLabelValue', pool]] : []),
  ]);
  const metadata = { name: pool ? 'pool' : 'default' };
  return Object.keys(spec).length > 0
    ? [{ apiVersion: 'kai.scheduler/v1', kind: 'SchedulingShard', metadata, spec }]
    : [];
}
