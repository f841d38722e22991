// The CRDs of a pinned file, made fit for a cluster that runs none of their project's programs.

import { cacheEntry } from '../../base/cache.js';
import { at, type Fields, fieldsAt, isFields, listAt, withValue } from '../../base/json.js';
import { withoutDescriptions } from '../../model/kube/crds.js';
import { isCrd } from '../../model/kube/discovery.js';
import { apiVersionOf } from '../../model/kube/objects.js';
import { parseYaml, YamlProblem } from '../../read/reader/yaml/parse.js';
import { decode } from '../../read/workspace/encoding.js';

/** A document that does not parse, and a CRD of the removed v1beta1, is left out. */
export function crdsIn(bytes: Buffer, key: string): Fields[] {
  const entry = cacheEntry<Fields[]>('crds', ['pinned', key]);
  const parsed = (): Fields[] =>
    decode(bytes)
      .split(/^---.*$/m)
      .filter((text) => text.includes('CustomResourceDefinition'))
      .flatMap(objectsIn)
      .flatMap((object) => (listAt(object, 'items').length > 0 ? listAt(object, 'items') : [object]))
      .filter((object) => isCrd(object) && apiVersionOf(object).endsWith('/v1'))
      .map((crd) => repaired(withoutDescriptions(fieldsAt(crd))));
  return entry.read() ?? entry.keep(parsed());
}

const ANY_FIELDS = 'x-kubernetes-preserve-unknown-fields';

/** A field with no type, which the server refuses, takes any value. */
function typed(schema: unknown): unknown {
  if (!isFields(schema)) return schema;
  if (!schema.type && !schema['x-kubernetes-int-or-string']) return { [ANY_FIELDS]: true };
  const { properties, items, additionalProperties } = schema;
  return {
    ...schema,
    properties:
      properties && Object.fromEntries(Object.entries(fieldsAt(properties)).map(([name, each]) => [name, typed(each)])),
    items: typed(items),
    additionalProperties: typed(additionalProperties),
  };
}

/** The server wants exactly one storage version. Which one it is changes no verdict. */
function repaired({ apiVersion, kind, metadata, spec }: Fields): Fields {
  const versions = listAt(spec, 'versions');
  const stored = versions.findLast((each) => at(each, 'storage')) ?? versions.at(-1);
  const approval = at(metadata, 'annotations', 'api-approved.kubernetes.io');
  return {
    apiVersion,
    kind,
    metadata: { name: at(metadata, 'name'), annotations: { 'api-approved.kubernetes.io': approval ?? 'unapproved' } },
    spec: {
      ...withValue(fieldsAt(spec), ['conversion'], undefined),
      preserveUnknownFields: undefined,
      versions: versions.map((each) => ({
        ...fieldsAt(each),
        storage: each === stored,
        schema: {
          openAPIV3Schema: typed(at(each, 'schema', 'openAPIV3Schema') ?? { type: 'object', [ANY_FIELDS]: true }),
        },
      })),
    },
  };
}

function objectsIn(text: string): unknown[] {
  try {
    return parseYaml(text).map(({ value }) => value);
  } catch (error) {
    if (error instanceof YamlProblem) return [];
    throw error;
  }
}
