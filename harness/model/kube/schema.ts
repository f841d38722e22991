import { at, fieldsAt, isFields, listAt, type Path, stringAt } from '../../base/json.js';

/** The little of an OpenAPI schema that planning needs. Schemas may refer to each other in a cycle. */
export interface Schema {
  /** "scalar" is a quantity, or a number or string. Absent when anything goes. */
  type?: string;
  format?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  /** A list's items, or a map's values. */
  items?: Schema;
  /** In stored form only: the name of the definition that stands here. */
  ref?: string;
}

export type Definitions = Record<string, Schema>;

export const OBJECT_META = 'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta';

/** The stored form of an OpenAPI v3 schema. */
export function compact(raw: unknown): Schema {
  const ref = stringAt(raw, '$ref') ?? stringAt(raw, 'allOf', 0, '$ref');
  if (ref) return { ref: ref.slice(ref.lastIndexOf('/') + 1) };
  const type = stringAt(raw, 'type');
  if (at(raw, 'x-kubernetes-int-or-string') || (!type && at(raw, 'oneOf'))) return { type: 'scalar' };
  if (at(raw, 'x-kubernetes-preserve-unknown-fields')) return {};
  const [properties, items] = [at(raw, 'properties'), at(raw, 'items') ?? at(raw, 'additionalProperties')];
  return {
    type,
    format: stringAt(raw, 'format'),
    enum: at(raw, 'enum') ? listAt(raw, 'enum') : undefined,
    required: at(raw, 'required') ? listAt(raw, 'required').map(String) : undefined,
    properties: isFields(properties)
      ? Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, compact(each)]))
      : undefined,
    items: isFields(items) ? compact(items) : undefined,
  };
}

/** Replaces each `ref` inside the definitions, in place, by the definition that it names. */
export function link(definitions: Definitions): Definitions {
  const linked = (schema: Schema): Schema => {
    if (schema.ref) return definitions[schema.ref] ?? {};
    if (schema.items) schema.items = linked(schema.items);
    const { properties = {} } = schema;
    for (const [key, each] of Object.entries(properties)) properties[key] = linked(each);
    return schema;
  };
  for (const schema of Object.values(definitions)) linked(schema);
  return definitions;
}

/** The schema of one version of a CRD, with the fields that every object has. */
export function customSchema(version: unknown, objectMeta: Schema): Schema {
  const schema = compact(fieldsAt(version, 'schema', 'openAPIV3Schema'));
  if (!schema.properties) return schema;
  const name: Schema = { type: 'string' };
  return { ...schema, properties: { ...schema.properties, apiVersion: name, kind: name, metadata: objectMeta } };
}

/** Undefined for a field that the schema does not have. */
export function childSchema(schema: Schema | undefined, key: string | number): Schema | undefined {
  if (!schema) return undefined;
  if (schema.properties) return Object.hasOwn(schema.properties, key) ? schema.properties[key] : undefined;
  return schema.items ?? (schema.type === undefined || schema.type === 'object' ? {} : undefined);
}

export function schemaAt(schema: Schema | undefined, path: Path): Schema | undefined {
  return path.reduce(childSchema, schema);
}

/** The ways down from `schema`, of at most `depth` levels, to a map that has the field. The shortest come first. */
export function pathsToField(schema: Schema | undefined, key: string, depth: number): Path[] {
  if (!schema || depth < 0) return [];
  if (Object.hasOwn(schema.properties ?? {}, key)) return [[]];
  const children: [string | number, Schema][] = schema.items
    ? [[0, schema.items]]
    : Object.entries(schema.properties ?? {});
  const paths = children.flatMap(([name, child]) => pathsToField(child, key, depth - 1).map((rest) => [name, ...rest]));
  return paths.sort((a, b) => a.length - b.length);
}

/** Whether the API server can decode the value of a `byte` field. Its decoder ignores line ends. */
export function isBase64(value: string): boolean {
  const text = value.replace(/[\r\n]/g, '');
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
}
