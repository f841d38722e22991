// Turns an excerpt into a whole object, by adding what its author left out as beside the point.

import { SUPPLIED_NAME } from '../../addons/names.js';
import { at, type Fields, fieldsAt, isFields, listAt, stringAt, withValue } from '../../base/json.js';
import { kindOf, nameOf } from '../../model/kube/objects.js';
import { childSchema, type Schema } from '../../model/kube/schema.js';
import { containersOf, templateOf } from '../../model/kube/workloads.js';
import type { ClusterSnapshot } from '../trial.js';

export function complete(excerpt: Fields, schema: Schema, { addons, capabilities }: ClusterSnapshot): Fields {
  const isNamed = nameOf(excerpt) || stringAt(excerpt, 'metadata', 'generateName');
  const named = isNamed ? excerpt : withValue(excerpt, ['metadata', 'name'], SUPPLIED_NAME);
  const scheduled = addons.planning.reduce((object, each) => each.complete?.(object) ?? object, named);
  return withRequired(withPods(scheduled, capabilities.pauseImage), schema, 0) as Fields;
}

/** What the server demands of a workload, which its schema does not say. */
function withPods(workload: Fields, image: string): Fields {
  const template = templateOf(workload);
  if (!template) return workload;
  const { path, spec } = template;
  const kind = kindOf(workload);
  let whole = workload;
  const supply = (field: (string | number)[], value: unknown): void => {
    if ((at(whole, ...field) ?? undefined) === undefined) whole = withValue(whole, field, value);
  };
  supply([...path, 'spec', 'containers'], [{}]);
  for (const list of ['initContainers', 'containers']) {
    for (const [index, container] of listAt(whole, ...path, 'spec', list).entries()) {
      if (!isFields(container)) continue;
      supply([...path, 'spec', list, index, 'name'], `${list.toLowerCase()}-${index}`);
      supply([...path, 'spec', list, index, 'image'], image);
    }
  }
  const mounts = new Set(
    containersOf(spec).flatMap((each) => listAt(each, 'volumeMounts').map((mount) => at(mount, 'name'))),
  );
  if (mounts.size > 0)
    supply(
      [...path, 'spec', 'volumes'],
      [...mounts].map((name) => ({ name, emptyDir: {} })),
    );
  if (kind.endsWith('Job')) supply([...path, 'spec', 'restartPolicy'], 'Never');
  else if (kind !== 'Pod' && kind !== 'ReplicationController') {
    const selected = at(whole, 'spec', 'selector', 'matchLabels');
    supply([...path, 'metadata', 'labels'], selected ?? { app: SUPPLIED_NAME });
    supply(['spec', 'selector'], { matchLabels: fieldsAt(whole, ...path, 'metadata', 'labels') });
  }
  return whole;
}

function withRequired(value: unknown, schema: Schema | undefined, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => withRequired(item, schema?.items, depth));
  if (!isFields(value)) return value;
  const written = Object.entries(value).filter(([, child]) => child !== null);
  const absent = (schema?.required ?? []).filter((key) => (value[key] ?? undefined) === undefined);
  return Object.fromEntries([
    ...written.map(([key, child]) => [key, withRequired(child, childSchema(schema, key), depth)]),
    ...absent.map((key) => [key, leastValue(childSchema(schema, key), depth + 1)]),
  ]);
}

function leastValue(schema: Schema | undefined, depth: number): unknown {
  if (schema?.enum) return schema.enum[0];
  if (schema?.type === 'array') return [];
  if (schema?.type === 'boolean') return false;
  if (schema?.type === 'string') return schema.format ? undefined : SUPPLIED_NAME;
  if (schema?.type && schema.type !== 'object') return 1;
  return depth > 8 ? {} : withRequired({}, schema, depth);
}
