// The pods that an operator makes for an object, going by its add-on's data.

import { at, type Fields, fieldsAt, numberAt, type Path, startsWith, walk } from '../base/json.js';
import type { WorkloadKind } from '../cluster/addon-schema.js';
import { podSetOf, templatePathsIn } from '../model/kube/workloads.js';

interface PodGrouping {
  path: Path;
  count: number;
}

/** The fields that commonly say how many pods a template stands for. */
const COUNTS = ['replicas', 'parallelism', 'size'];

/** For a kind with no data on its replicas: the product of the counts above each template. */
function guessedGroupingsOf(object: Fields): PodGrouping[] {
  const paths = templatePathsIn(object);
  return (paths.length > 0 ? paths : [['spec', 'template']]).map((path) => {
    const factors = path.flatMap((_, depth) => COUNTS.map((key) => numberAt(object, ...path.slice(0, depth), key)));
    return { path, count: factors.reduce<number>((product, factor) => product * Math.max(1, factor ?? 1), 1) };
  });
}

function groupingsOf(object: Fields, { replicas }: WorkloadKind): PodGrouping[] {
  if (!replicas) return guessedGroupingsOf(object);
  return replicas.flatMap(({ each, count = [], least = '', most = '' }) =>
    pathsMatching(object, each.split('.')).map((path) => {
      const number = (field: string): number | undefined => numberAt(object, ...path, ...field.split('.'));
      const [asked = 1, ...factors] = count.map((field) => number(field) ?? 1);
      const bounded = Math.max(number(least) ?? 0, Math.min(asked, number(most) ?? asked));
      const isHeld = at(object, ...path, 'suspend') === true;
      // An operator may read a factor of 0 as 1, so it never hides the others from the cap.
      const total = factors.reduce((product, factor) => product * Math.max(1, factor), bounded);
      return { path, count: isHeld ? 0 : Math.max(0, total) };
    }),
  );
}

/** `*` matches each key of a map, or each item of a list. */
function pathsMatching(value: unknown, [key, ...rest]: string[]): Path[] {
  if (key === undefined) return [[]];
  if (typeof value !== 'object' || value === null) return [];
  const keys: Path = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return keys
    .filter((each) => key === '*' || key === each)
    .flatMap((each) => pathsMatching(at(value, each), rest).map((path) => [each, ...path]));
}

/** How many pods it asks for, once it is not suspended. */
export const podTotalOf = (object: Fields, kind: WorkloadKind): number =>
  groupingsOf(object, kind).reduce((total, { count }) => total + count, 0);

/** One pod set for each template. Templates that share a count each get the whole of it, which is enough room. */
export function podSetsOf(object: Fields, kind: WorkloadKind): Fields[] {
  const groupings = groupingsOf(object, kind);
  return templatePathsIn(object).flatMap((path) => {
    const grouping = groupings.find((each) => startsWith(path, each.path));
    return grouping ? [podSetOf(object, path, grouping.count)] : [];
  });
}

/** A workload for each part of an operator's object that is no pod template, and yet says what its pods need of a node. */
export function looseWorkloadsOf(object: Fields): Fields[] {
  const templates = templatePathsIn(object);
  const found: Path[] = [];
  return [...walk(object.spec, ['spec'])].flatMap(([path, value]) => {
    const isSpec = Array.isArray(at(value, 'containers'));
    const asks = at(value, 'nodeSelector') ?? at(value, 'resources', 'limits') ?? at(value, 'resources', 'requests');
    if (!(isSpec || asks) || [...templates, ...found].some((each) => startsWith(path, each))) return [];
    if (isSpec) found.push([...path]);
    const { nodeSelector, affinity, resources } = fieldsAt(value);
    const spec = isSpec ? value : { nodeSelector, affinity, containers: [{ resources }] };
    const counts = [...path, ''].flatMap((_, depth) =>
      COUNTS.map((key) => numberAt(object, ...path.slice(0, depth), key) ?? 1),
    );
    const replicas = counts.reduce((product, count) => product * Math.max(count, 1), 1);
    return [
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: object.metadata, spec: { replicas, template: { spec } } },
    ];
  });
}
