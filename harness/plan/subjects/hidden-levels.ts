// An ellipsis may stand for the levels between an object's top and the field below it.

import { fieldsAt, withValue } from '../../base/json.js';
import { findKind } from '../../model/kube/discovery.js';
import { pathsToField } from '../../model/kube/schema.js';
import type { ClusterSnapshot, Step } from '../trial.js';
import { isWrite } from '../trial.js';
import { objectPart } from './object.js';

const DEEPEST = 4;

/** A check of each such field in the one place where its kind has a field of that name. */
export function hiddenLevelSteps({ origin, call }: Step, snapshot: ClusterSnapshot): Step[] {
  if (!origin?.manifest.elided || !isWrite(call) || origin.base.length + origin.within.length > 0) return [];
  const { manifest } = origin;
  const kind = findKind(snapshot.discovery, call.resource.apiVersion, call.resource.kind);
  if (!kind?.schema.properties) return [];
  return Object.entries(fieldsAt(manifest.value)).flatMap(([key, value]) => {
    const [base, another] = pathsToField(kind.schema, key, DEEPEST).filter(
      ([top]) => top !== 'status' && top !== 'metadata',
    );
    if (!base?.length || another) return [];
    const object = { apiVersion: kind.apiVersion, kind: kind.kind, ...withValue({}, [...base, key], value) };
    return objectPart({ verb: 'show', manifest }, object, kind, snapshot, { base, isExcerpt: true }).steps ?? [];
  });
}
