// What a workload asks of the nodes that it runs on. This only sizes stub nodes: the scheduler still decides.

import type { Addons } from '../../addons/addons.js';
import { at, type Fields, fieldsAt, listAt, numberAt, stringAt, walk } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import { isKind, kindOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { combine, type ResourceList } from '../../model/kube/quantity.js';
import { containersOf, demandOf, podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import { STUB } from '../prerequisites/stubs.js';

export const HOSTNAME = 'kubernetes.io/hostname';
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

/** The values that will do for each label: null for "must be absent", and an empty list for "any". */
export type LabelRequirements = Map<string, string[] | null>;

export interface NodeNeeds {
  /** Alternatives, of which one must hold. */
  terms: LabelRequirements[];
  /** For all its pods together. */
  demand: ResourceList;
  /** How many nodes its pods must be spread over. */
  count: number;
  /** The labels that tell one domain from another. */
  domains: string[];
  /** Those of `domains` that its pods must be spread over. They must be together in the rest. */
  apart: string[];
  /** Other pods that it must run beside. */
  neighbours: { namespace: string; labels: Record<string, string> }[];
}

/** One for each set of nodes that an add-on may send the workload to. They differ only in their labels. */
export function nodeNeedsOf(workload: Fields, world: Fields[], installedLabels: Fields, addons: Addons): NodeNeeds[] {
  const extras = addons.planning.flatMap((each) => each.nodeNeeds?.(workload, world) ?? []);
  const choices = addons.planning.flatMap((each) => each.nodeChoices?.(workload, world) ?? []);
  return (choices.length > 0 ? choices : [{}]).map((labels) =>
    needsWith([...extras, { labels, demand: {} }], workload, world, installedLabels),
  );
}

function needsWith(
  extras: { labels: Record<string, string>; demand: ResourceList }[],
  workload: Fields,
  world: Fields[],
  installedLabels: Fields,
): NodeNeeds {
  const spec = templateOf(workload)?.spec ?? {};
  const name = stringAt(spec, 'nodeName');
  const runtime = world.findLast(
    (each) => isKind(each, 'node.k8s.io', 'RuntimeClass') && nameOf(each) === spec.runtimeClassName,
  );
  const fixed = Object.assign(
    {},
    ...extras.map(({ labels }) => labels),
    at(runtime, 'scheduling', 'nodeSelector'),
    spec.nodeSelector,
    name && { [HOSTNAME]: name },
  );
  const terms = listAt(spec, 'affinity', 'nodeAffinity', REQUIRED, 'nodeSelectorTerms');
  const [attracted = [], repelled = []] = ['podAffinity', 'podAntiAffinity'].map((key) =>
    listAt(spec, 'affinity', key, REQUIRED),
  );
  const spreads = listAt(spec, 'topologySpreadConstraints').filter(
    (each) => at(each, 'whenUnsatisfiable') === 'DoNotSchedule',
  );
  const holdsPort = [...walk(containersOf(spec))].some(
    ([path]) => path.at(-1) === 'hostPort' || (spec.hostNetwork && path.at(-1) === 'containerPort'),
  );
  const pods = kindOf(workload) === 'DaemonSet' ? 1 : Math.min(podCountOf(workload), LIMITS.podsPerExample);
  const each = combine([demandOf(spec), ...extras.map(({ demand }) => demand)]);
  return {
    terms: (terms.length > 0 ? terms : [{}]).map((term) => wantedBy(term, fixed, installedLabels)),
    demand: Object.fromEntries(
      Object.entries(each).flatMap(([key, amount]) => (isMisspelt(key) ? [] : [[key, amount * pods]])),
    ),
    count: Math.max(
      repelled.length > 0 || holdsPort ? pods : 1,
      ...spreads.map((spread) => numberAt(spread, 'minDomains') ?? 1),
    ),
    domains: keysOf([...attracted, ...repelled, ...spreads]),
    apart: keysOf([...repelled, ...spreads]),
    neighbours: attracted
      .map((term) => ({
        namespace: stringAt(term, 'namespaces', 0) ?? namespaceOf(workload),
        labels: labelsFor(wantedBy(at(term, 'labelSelector'), fieldsAt(term, 'labelSelector', 'matchLabels'), {})),
      }))
      .filter(({ labels }) => !hasPodLabels(workload, labels)),
  };
}

const WELL_KNOWN_RESOURCES = ['nvidia.com/gpu', 'nvidia.com/vgpu', 'nvidia.com/pgpu', 'amd.com/gpu', 'amd.com/npu'];

/** No node is made to fit a resource that is one typo away from a real one. */
export const isMisspelt = (resource: string): boolean =>
  !WELL_KNOWN_RESOURCES.includes(resource) && WELL_KNOWN_RESOURCES.some((each) => isTypo(resource, each));

const keysOf = (terms: unknown[]): string[] => terms.flatMap((term) => stringAt(term, 'topologyKey') ?? []);

/** The labels that put the node `name` in a domain of its own, or in the one that all share. */
export function domainLabels({ domains, apart }: NodeNeeds, name: string): Record<string, string> {
  return Object.fromEntries(domains.map((key) => [key, apart.includes(key) ? name : STUB]));
}

export function hasPodLabels(workload: Fields, labels: Fields): boolean {
  const metadata = templateOf(workload)?.metadata;
  return (
    metadata !== undefined && Object.entries(labels).every(([key, value]) => at(metadata, 'labels', key) === value)
  );
}

function wantedBy(term: unknown, fixed: Fields, installed: Fields): LabelRequirements {
  const wanted: LabelRequirements = new Map(Object.entries(fixed).map(([key, value]) => [key, [String(value)]]));
  const byName = listAt(term, 'matchFields').map((each) => ({ ...fieldsAt(each), key: HOSTNAME }));
  for (const expression of [...listAt(term, 'matchExpressions'), ...byName]) {
    const key = stringAt(expression, 'key') ?? '';
    const values = listAt(expression, 'values').map(String);
    const before = wanted.get(key) ?? [];
    const operator = at(expression, 'operator');
    if (operator === 'In') {
      const both = before.filter((value) => values.includes(value));
      wanted.set(key, both.length > 0 ? both : before.length > 0 ? before : values);
    } else if (operator === 'NotIn' && before.length > 1)
      wanted.set(
        key,
        before.filter((value) => !values.includes(value)),
      );
    else if (operator === 'Gt' || operator === 'Lt')
      wanted.set(key, before.length > 0 ? before : [String(Number(values[0]) + (operator === 'Gt' ? 1 : -1))]);
    else if (operator === 'Exists') wanted.set(key, before);
    else if (!wanted.has(key) && (operator === 'DoesNotExist' || values.includes(String(installed[key]))))
      wanted.set(key, null);
  }
  return wanted;
}

export function meets(labels: Fields, key: string, values: string[] | null): boolean {
  const value = stringAt(labels, key) ?? (Object.hasOwn(labels, key) ? '' : undefined);
  return values === null ? value === undefined : value !== undefined && (values.length === 0 || values.includes(value));
}

/** Labels that meet `wanted`, starting from `labels`. */
export function labelsFor(wanted: LabelRequirements, labels: Fields = {}): Record<string, string> {
  const chosen = new Map(Object.entries(labels).map(([key, value]) => [key, String(value)]));
  for (const [key, values] of wanted) {
    if (values === null) chosen.delete(key);
    else if (!meets(labels, key, values)) chosen.set(key, values[0] ?? 'true');
  }
  return Object.fromEntries(chosen);
}
