// Fields that the API server would drop in silence, or could never print. Each is a warning.

import { fieldsAt, walk } from '../base/json.js';
import { didYouMean, nearest } from '../base/typos.js';
import { findKind } from '../model/kube/discovery.js';
import { apiVersionOf, kindOf } from '../model/kube/objects.js';
import { pathsToField, schemaAt } from '../model/kube/schema.js';
import type { Fault } from '../model/result/fault.js';
import type { Manifest } from '../model/source/manifest.js';
import { locate } from '../model/source/manifest.js';
import type { ClusterSnapshot, Step } from './trial.js';
import { isWrite } from './trial.js';

/** An empty key whose own field stands below it, one level too far out, where the kind has a field of that name too. */
export function emptyKeysIn({ origin, call }: Step): Fault[] {
  if (!origin || origin.manifest.elided || origin.within.length > 0 || !isWrite(call)) return [];
  const { manifest, base } = origin;
  return [...walk(manifest.value)].flatMap(([path, value]): Fault[] => {
    const schema = value === null ? schemaAt(origin.schema, [...base, ...path]) : undefined;
    const keys = schema?.required ? Object.keys(fieldsAt(manifest.value, ...path.slice(0, -1))) : [];
    const next = keys[keys.indexOf(String(path.at(-1))) + 1];
    if (next === undefined || !schema?.required?.includes(next)) return [];
    const message = `\`${path.at(-1)}\` is empty, so the server drops it; indent \`${next}\` if it belongs there`;
    return [{ rule: 'dropped-field', severity: 'warning', message, place: locate(manifest, path) }];
  });
}

/** The first field of each object, shown as a server's output, that its kind has at no depth below that place. */
export function unprintableFields(manifests: Manifest[], { discovery }: ClusterSnapshot): Fault[] {
  return manifests.flatMap((manifest): Fault[] => {
    const { value } = manifest;
    const kind = findKind(discovery, apiVersionOf(value), kindOf(value));
    for (const [path] of kind ? walk(value) : []) {
      const [parent, key] = [schemaAt(kind?.schema, path.slice(0, -1)), String(path.at(-1))];
      const isForeign = parent?.properties && path.length > 1 && path[0] !== 'metadata' && /^[a-z]\w*$/.test(key);
      if (!isForeign || pathsToField(parent, key, manifest.elided ? 4 : 0).length > 0) continue;
      const meant = nearest(key, Object.keys(parent.properties ?? {}));
      // Dots may hide the key that a deeper or a higher field belongs under.
      if (manifest.elided && !meant) continue;
      const message = `no server prints \`${path.join('.')}\` of a ${kind?.kind}${didYouMean(meant)}`;
      return [{ rule: 'output-differs', severity: 'warning', message, place: locate(manifest, path) }];
    }
    return [];
  });
}
