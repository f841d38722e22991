// The kinds that make pods.
import { at, type Fields, fieldsAt, listAt, numberAt, type Path, stringAt, walk } from '../../base/json.js';
import { groupKindOf, kindOf } from './objects.js';
import { combine, type ResourceList, resourceListOf } from './quantity.js';

export const DEFAULT_SCHEDULER = 'default-scheduler';

const TEMPLATE: Path = ['spec', 'template'];
const TEMPLATE_PATHS = new Map<string, Path>([
  ['/Pod', []],
  ['/ReplicationController', TEMPLATE],
  ['apps/Deployment', TEMPLATE],
  ['apps/ReplicaSet', TEMPLATE],
  ['apps/StatefulSet', TEMPLATE],
  ['apps/DaemonSet', TEMPLATE],
  ['batch/Job', TEMPLATE],
  ['batch/CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
]);

/** Where a workload describes its pods. */
export interface Template {
  path: Path;
  metadata: Fields;
  spec: Fields;
}

const CHOSEN = Symbol('the template that stands for the object');

type PodSet = Fields & { [CHOSEN]?: { path: Path; count: number } };

/**
 * A custom object, marked to read as a workload of `count` pods from the template at `path`. Its fields are untouched,
 * so a path into it is a path into the page.
 */
export const podSetOf = (object: Fields, path: Path, count: number): PodSet => ({
  ...object,
  [CHOSEN]: { path, count },
});

const chosenIn = (object: unknown): PodSet[typeof CHOSEN] => (object as PodSet | undefined)?.[CHOSEN];

/** Where a custom object holds pod templates. A policy's pattern and a patch only look like one. */
export function templatePathsIn(object: Fields): Path[] {
  if (TEMPLATE_PATHS.has(groupKindOf(object))) return [];
  return [...walk(object)].flatMap(([path, value]) => {
    const isTemplate = /template(spec)?$/i.test(String(path.at(-1))) && Array.isArray(at(value, 'spec', 'containers'));
    return isTemplate && !path.some((key) => /pattern|patch|mutat/i.test(String(key))) ? [[...path]] : [];
  });
}

/** Undefined for an object that is neither a built-in workload nor a pod set. */
export function templateOf(object: unknown): Template | undefined {
  const path = chosenIn(object)?.path ?? TEMPLATE_PATHS.get(groupKindOf(object));
  return path && { path, metadata: fieldsAt(object, ...path, 'metadata'), spec: fieldsAt(object, ...path, 'spec') };
}

export const schedulerNameOf = (spec: unknown): string => stringAt(spec, 'schedulerName') ?? DEFAULT_SCHEDULER;

/** The field that says how many pods run at once. */
export const scalePathOf = (workload: Fields): Path => [
  'spec',
  kindOf(workload) === 'Job' ? 'parallelism' : 'replicas',
];

/** A queueing system lifts a suspension, so it is no reason to give a workload less room, or to leave it uncapped. */
export const isSuspended = (workload: unknown, field = 'spec.suspend'): boolean =>
  at(workload, ...field.split('.')) === true;

/** How many pods a workload asks for at once, unless it is suspended. A DaemonSet's count reads as 1. */
export function podCountOf(workload: Fields): number {
  const chosen = chosenIn(workload);
  if (chosen) return chosen.count;
  const isPaused = at(workload, 'spec', 'paused') === true;
  const manager = stringAt(workload, 'spec', 'managedBy') ?? 'kubernetes.io/job-controller';
  if (isPaused || manager !== 'kubernetes.io/job-controller') return 0;
  const count = numberAt(workload, ...scalePathOf(workload)) ?? 1;
  return Math.max(0, Math.min(count, numberAt(workload, 'spec', 'completions') ?? count));
}

export function containersOf(spec: unknown): unknown[] {
  return [...listAt(spec, 'initContainers'), ...listAt(spec, 'containers')];
}

/** At least what one pod needs of a node. A limit with no request counts as the request, as it does in Kubernetes. */
export function demandOf(spec: Fields): ResourceList {
  const requests = (holder: unknown): ResourceList =>
    resourceListOf({ ...fieldsAt(holder, 'resources', 'limits'), ...fieldsAt(holder, 'resources', 'requests') });
  return combine([combine(containersOf(spec).map(requests)), requests(spec), { pods: 1 }], Math.max);
}
