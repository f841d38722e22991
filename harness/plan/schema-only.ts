// Marks a stage as schema-only when the project's CRDs conflict with the running controllers, or when the example uses
// a field that they do not know.

import { type Fields, isFields, walk } from '../base/json.js';
import type { Kind } from '../model/kube/discovery.js';
import { findKind } from '../model/kube/discovery.js';
import { apiVersionOf, kindOf } from '../model/kube/objects.js';
import { schemaAt } from '../model/kube/schema.js';
import { DEFAULT_SCHEDULER, schedulerNameOf, templateOf } from '../model/kube/workloads.js';
import type { Skip } from '../model/result/fault.js';
import { type ClusterSnapshot, objectsOf, type Stage, type Step, type Trial } from './trial.js';

/** The trial, with each stage marked whose outcome the running programs cannot be trusted for. */
export function withReplacedCrds(trial: Trial, { replaced, discovery }: ClusterSnapshot): Trial {
  if (!replaced) return trial;
  const objects = objectsOf(trial.stages.flatMap(({ steps }) => steps));
  const isReplaced = (object: Fields): boolean =>
    replaced.names.includes(findKind(discovery, apiVersionOf(object), kindOf(object))?.crd ?? '');
  const needsAddOn = (object: Fields): boolean => schedulerNameOf(templateOf(object)?.spec) !== DEFAULT_SCHEDULER;

  if (replaced.conflict && objects.some((object) => isReplaced(object) || needsAddOn(object))) {
    const schemaOnly: Skip = { code: 'crd-conflict', message: replaced.conflict };
    const asDryRun = (step: Step): Step => ({ ...step, mode: 'dry-run' });
    return { stages: trial.stages.map((stage) => ({ ...stage, schemaOnly, steps: stage.steps.map(asDryRun) })) };
  }
  const novelty = objects
    .filter(isReplaced)
    .map((object) => noveltyIn(object, replaced.kinds))
    .find(Boolean);
  if (!novelty) return trial;
  const schemaOnly: Skip = { code: 'newer-crd', message: `the running programs do not know ${novelty}` };
  return { ...trial, stages: trial.stages.map((stage): Stage => ({ ...stage, schemaOnly })) };
}

/** The first version, field or value of `object` that `kinds` do not have. */
export function noveltyIn(object: Fields, kinds: Kind[]): string | undefined {
  const known = kinds.find(({ apiVersion, kind }) => apiVersion === apiVersionOf(object) && kind === kindOf(object));
  if (!known) return `${kindOf(object)} in ${apiVersionOf(object)}`;
  for (const [path, value] of walk({ ...object, metadata: {} })) {
    if (path[0] === 'status') continue;
    const schema = schemaAt(known.schema, path);
    const isOtherShape = schema?.type === 'array' ? isFields(value) : schema?.type === 'object' && Array.isArray(value);
    if (!schema || isOtherShape) return `\`${path.join('.')}\` of a ${known.kind}`;
    if (schema.enum && !schema.enum.includes(value)) return `\`${path.join('.')}: ${value}\` of a ${known.kind}`;
  }
  return undefined;
}
