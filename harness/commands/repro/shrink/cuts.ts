// The smaller cases that are worth trying. Whether one keeps the answer is for the cluster to say.
import { groupBy } from '../../../base/group.js';
import { at, type Fields, fieldsAt, isFields, listAt, type Path, walk, withValue } from '../../../base/json.js';
import { kindOf, nameOf, namespaceOf } from '../../../model/kube/objects.js';
import { combine } from '../../../model/kube/quantity.js';
import { demandOf, templateOf } from '../../../model/kube/workloads.js';
import { isNode } from '../../../plan/nodes/stub-nodes.js';
import { isPod, nodeOf } from '../scene.js';
import type { Case } from './answer.js';

/** No schema says which fields are references, so an object refers to each whose name is one of its values. */
function referrerOf(objects: Case): (from: Fields[]) => Set<Fields> {
  const byName = groupBy(
    objects.filter((each) => !templateOf(each)),
    nameOf,
  );
  const referred = new Map<Fields, Fields[]>();
  const referredBy = (object: Fields): Fields[] => {
    const found =
      referred.get(object) ??
      [...walk(object)].flatMap(([, value]) => (typeof value === 'string' && byName.get(value)) || []);
    referred.set(
      object,
      found.filter((each) => ['', namespaceOf(object)].includes(namespaceOf(each))),
    );
    return referred.get(object) ?? [];
  };
  return (from) => {
    const reached = new Set(from);
    for (const object of reached) for (const each of referredBy(object)) reached.add(each);
    return reached;
  };
}

/** Ever larger parts of a cluster: some nodes with all their pods, or the pods that have most in common with the target. */
export function* guesses(objects: Case): Generator<Case> {
  const [target, closureOf] = [objects.at(-1) as Fields, referrerOf(objects)];
  const ofTarget = closureOf([target]);
  const shared = new Map(
    objects.filter(templateOf).map((each) => [each, [...closureOf([each])].filter((one) => ofTarget.has(one)).length]),
  );
  const workloads = [...shared.keys()].sort((a, b) => (shared.get(b) ?? 0) - (shared.get(a) ?? 0));
  const byNode = groupBy(objects, nodeOf);
  const nodes = unlikeFirst(objects.filter(isNode));
  const part = (seeds: Fields[]): Case => {
    const reached = closureOf([target, ...seeds]);
    return objects.filter((each) => reached.has(each));
  };
  for (let size = 1; size < Math.max(nodes.length, workloads.length / 4); size *= 2) {
    yield part([...nodes.slice(0, 1), ...workloads.slice(0, size * 4)]);
    if (size < nodes.length)
      yield part(nodes.slice(0, size).flatMap((node) => [node, ...(byNode.get(nameOf(node)) ?? [])]));
  }
}

/** One node of each shape comes before the second of any, since each may be refused for another reason. */
function unlikeFirst(nodes: Fields[]): Fields[] {
  const shapes = groupBy(nodes, (node) =>
    JSON.stringify([node.spec, node.status, Object.keys(fieldsAt(node, 'metadata', 'labels'))]),
  );
  const ranks = new Map([...shapes.values()].flatMap((alike) => alike.map((node, rank) => [node, rank])));
  return nodes.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** The case less some objects, and less the pods of the nodes among them. */
export function without(objects: Case, cut: Set<Fields>): Case {
  const nodes = new Set([...cut].filter(isNode).map(nameOf));
  return objects.filter((each) => !cut.has(each) && !nodes.has(nodeOf(each) ?? ''));
}

export function withoutUnreferred(objects: Case): Case {
  const reached = referrerOf(objects)(
    objects.filter((each) => templateOf(each) || isNode(each) || each === objects.at(-1)),
  );
  return objects.filter((each) => reached.has(each));
}

/** A scheduler makes a pod's group again, if the pod does not name one. */
export const withoutGroups = (objects: Case): Case =>
  withoutUnreferred(
    objects.map((each) => (isPod(each) ? withValue(each, ['metadata', 'annotations'], undefined) : each)),
  );

export function onOneNode(objects: Case): Case {
  const first = objects.map(nodeOf).find(Boolean);
  const moved = objects.map((each) => (nodeOf(each) ? withValue(each, ['spec', 'nodeName'], first) : each));
  return moved.filter((each) => !first || !isNode(each) || nameOf(each) === first);
}

/** One bound pod, with all of their requests, in place of those that refer to the same objects. */
export function withMergedPods(objects: Case): Case {
  const closureOf = referrerOf(objects);
  const alike = groupBy(objects.filter(nodeOf), (pod) => [...closureOf([pod])].slice(1).map(nameOf).sort().join());
  const merged = new Map<Fields | undefined, Fields | undefined>(
    [...alike.values()].map((pods) => {
      const { pods: _slots, ...total } = combine(pods.map((pod) => demandOf(fieldsAt(pod, 'spec'))));
      const sums = Object.entries(total);
      const limits = Object.fromEntries(sums.map(([name, sum]) => [name, quantityOf(sum)]));
      const containers = [{ name: 'main', image: 'example', resources: { limits } }];
      return [pods[0], pods.length > 1 ? withValue(pods[0], ['spec', 'containers'], containers) : pods[0]];
    }),
  );
  return objects.map((each) => (nodeOf(each) ? merged.get(each) : each)).filter((each) => each !== undefined);
}

const quantityOf = (amount: number): string =>
  amount > 0 && amount % 2 ** 20 === 0
    ? `${amount / 2 ** 20}Mi`
    : Number.isInteger(amount)
      ? String(amount)
      : `${Math.round(amount * 1000)}m`;

export const inOneNamespace = (objects: Case): Case =>
  objects.map((each) => (namespaceOf(each) ? withValue(each, ['metadata', 'namespace'], 'default') : each));

/** The fields that could go, each as its kind and its path. Objects of one kind lose a field together. */
export function fieldsOf(objects: Case): string[] {
  const pathsIn = (object: Fields): Path[] => {
    const { path: template = [], spec } = templateOf(object) ?? {};
    const below = (...path: Path): Path[] => Object.keys(fieldsAt(object, ...path)).map((key) => [...path, key]);
    const tags = [[], template].flatMap((holder) =>
      ['labels', 'annotations'].flatMap((map) => below(...holder, 'metadata', map)),
    );
    const ofContainers = listAt(spec, 'containers').flatMap((_, index) => {
      const container = [...template, 'spec', 'containers', index];
      return [
        ...below(...container),
        ...['requests', 'limits'].flatMap((side) => below(...container, 'resources', side)),
      ];
    });
    return [...tags, ...below('spec'), ...below(...template, 'spec'), ...ofContainers].filter(
      (path) =>
        at(object, ...path) !== undefined &&
        !['containers', 'name', 'image', 'template', 'resources', 'nodeName'].includes(String(path.at(-1))),
    );
  };
  return [
    ...new Set(objects.flatMap((object) => pathsIn(object).map((path) => JSON.stringify([kindOf(object), ...path])))),
  ];
}

export function withoutFields(objects: Case, fields: string[]): Case {
  const cuts: [string, ...Path][] = fields.map((field) => JSON.parse(field));
  return objects.map((object) =>
    withoutEmpty(
      cuts.reduce(
        (rest, [kind, ...path]) =>
          kind === kindOf(rest) && at(rest, ...path) !== undefined ? withValue(rest, path, undefined) : rest,
        object,
      ),
    ),
  );
}

/** An empty map that is a selector means all, and so stays. */
function withoutEmpty(object: Fields): Fields {
  const isIdle = (key: string, value: unknown): boolean =>
    ['labels', 'annotations', 'requests', 'limits', 'resources', 'spec'].includes(key) &&
    isFields(value) &&
    Object.keys(value).length === 0;
  return JSON.parse(JSON.stringify(object), (key, value) => (isIdle(key, value) ? undefined : value));
}
