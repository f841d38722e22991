// What KAI passes over in silence: keys that it does not read, and numbers that cannot be meant.
import { type Fields, fieldsAt, numberAt, type Path, stringAt } from '../../base/json.js';
import { isTypoOfName, nearest } from '../../base/typos.js';
import { isKind, nameOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Diagnosis } from '../diagnosis.js';
import type { Keys } from '../metadata.js';
import { diagnoseKey, metadataEntriesOf, metadataEntry } from '../metadata.js';
import { SUPPLIED_NAME } from '../names.js';
import { FORMER_QUEUE_LABEL } from './keys.js';
import {
  isConfig,
  isPodGroup,
  isQueue,
  isShard,
  POOL_LABEL,
  PREEMPTIBILITY_LABEL,
  QUEUE_LABEL,
  RESOURCES,
  usesKai,
} from './objects.js';
import { CONFIG_NAME } from './operator-config.js';

/** Below a tenth of a core, or beyond 100 TB, a number was most likely meant in another unit. */
const UNITS = [
  { name: 'cpu', isOdd: (amount: number) => amount > 0 && amount < 100, advice: 'millicores, so 1000 is one core' },
  { name: 'memory', isOdd: (amount: number) => amount > 1e8, advice: 'megabytes, and not in bytes' },
];

const PREEMPTIBILITIES = ['preemptible', 'non-preemptible', 'semi-preemptible'];

export function lint(object: Fields, world: Fields[], shown: Fields[], keys: Keys): Diagnosis[] {
  const entries = metadataEntriesOf(object);
  const isForKai = templateOf(object) !== undefined && usesKai(object);
  return [
    ...entries.flatMap((entry) =>
      isForKai || entry.key.includes('/') ? (diagnoseKey(entry, object, keys) ?? []) : [],
    ),
    ...(isForKai || isPodGroup(object) ? ofPriority(object, world, shown) : []),
    ...(isForKai ? [...ofFormerLabel(object), ...ofPreemptibility(object)] : []),
    ...ofPool(object, shown),
    ...(isShard(object) ? ofPlacement(object) : []),
    ...(isConfig(object) ? ofConfigName(object) : []),
    ...(isQueue(object) ? ofQueue(object) : []),
  ];
}

function ofFormerLabel(workload: Fields): Diagnosis[] {
  const former = metadataEntry(workload, FORMER_QUEUE_LABEL);
  if (!former || metadataEntry(workload, QUEUE_LABEL)) return [];
  const message = `KAI ignores \`${former.key}\`, unless it is installed to read that in place of \`${QUEUE_LABEL}\``;
  return [{ rule: 'kai-ignored-key', severity: 'warning', message, path: former.path }];
}

/** A later release may know more values, so only a near miss fails. */
function ofPreemptibility(workload: Fields): Diagnosis[] {
  const { value = '', path = [] } = metadataEntry(workload, PREEMPTIBILITY_LABEL) ?? {};
  const guess = PREEMPTIBILITIES.includes(value) ? undefined : nearest(value, PREEMPTIBILITIES);
  const message = `KAI ignores the preemptibility \`${value}\`; did you mean \`${guess}\`?`;
  return guess ? [{ rule: 'kai-ignored-key', message, path }] : [];
}

function ofConfigName(config: Fields): Diagnosis[] {
  const message = `KAI's operator reads only the Config named \`${CONFIG_NAME}\`, and ignores this one`;
  const isRead = [CONFIG_NAME, SUPPLIED_NAME].includes(nameOf(config));
  return isRead ? [] : [{ rule: 'kai-shard', message, brief: 'the Config is ignored', path: ['metadata', 'name'] }];
}

/** The CRD takes any word, and the scheduler then guesses. */
function ofPlacement(shard: Fields): Diagnosis[] {
  return Object.entries(fieldsAt(shard, 'spec', 'placementStrategy')).flatMap(([key, value]): Diagnosis[] => {
    const message = `KAI has no placement strategy \`${value}\`; it has \`binpack\` and \`spread\``;
    return ['binpack', 'spread'].includes(String(value))
      ? []
      : [{ rule: 'kai-shard', message, path: ['spec', 'placementStrategy', key] }];
  });
}

/** A pool that has no shard on the page is given one, which would hide a slip in its name. */
function ofPool(object: Fields, shown: Fields[]): Diagnosis[] {
  const { value, path = [] } = metadataEntry(object, POOL_LABEL) ?? {};
  const pools = shown.filter(isShard).flatMap((shard) => stringAt(shard, 'spec', 'partitionLabelValue') ?? []);
  const guess = value && !pools.includes(value) && pools.find((pool) => isTypoOfName(value, pool));
  const message = `no shard on the page has the node pool \`${value}\`; did you mean \`${guess}\`?`;
  return guess ? [{ rule: 'kai-shard', message, path }] : [];
}

/** No admission checks a class that a label or a PodGroup names, and KAI falls back to its default. */
function ofPriority(object: Fields, world: Fields[], shown: Fields[]): Diagnosis[] {
  const inSpec: Path = ['spec', 'priorityClassName'];
  const { value, path } = isPodGroup(object)
    ? { value: stringAt(object, ...inSpec), path: inSpec }
    : (metadataEntry(object, 'priorityClassName') ?? {});
  const classesIn = (objects: Fields[]): string[] =>
    objects.filter((each) => isKind(each, 'scheduling.k8s.io', 'PriorityClass')).map(nameOf);
  if (!value || !path || classesIn(world).includes(value) || value.startsWith('system-')) return [];
  // A page's own classes are often numbered.
  const guess = nearest(value, classesIn(world)) ?? classesIn(shown).find((name) => isTypoOfName(value, name));
  const message = `PriorityClass \`${value}\` is defined nowhere on the page, so KAI uses a default`;
  return [
    guess
      ? { rule: 'kai-ignored-key', message: `${message}; did you mean \`${guess}\`?`, path }
      : { rule: 'kai-ignored-key', severity: 'warning', message, path },
  ];
}

function ofQueue(queue: Fields): Diagnosis[] {
  const warning = (path: Path, message: string): Diagnosis => ({
    rule: 'kai-quota',
    severity: 'warning',
    message,
    path,
  });
  const pathTo = (name: string, key: string): Path => ['spec', 'resources', name, key];
  const amountOf = (name: string, key: string): number => numberAt(queue, ...pathTo(name, key)) ?? 0;
  const unreachable = RESOURCES.filter(
    (name) => amountOf(name, 'limit') > 0 && amountOf(name, 'quota') > amountOf(name, 'limit'),
  );
  return [
    ...unreachable.map((name) =>
      warning(pathTo(name, 'quota'), `\`${name}.quota\` is above \`${name}.limit\`, so it can never be used in full`),
    ),
    ...UNITS.flatMap(({ name, isOdd, advice }) => {
      // A CPU limit that is too small stops the probe, which says so.
      const key = (name === 'cpu' ? ['quota'] : ['limit', 'quota']).find((each) => isOdd(amountOf(name, each)));
      return key ? [warning(pathTo(name, key), `\`${name}.${key}\` is in ${advice}`)] : [];
    }),
  ];
}
