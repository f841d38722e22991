// A decoder's error has no indexes or map keys, or no field at all, so the value is found by its type.
import { at, type Path, walk } from '../base/json.js';
import { API_SERVER } from '../model/kube/messages.js';
import { parseQuantity } from '../model/kube/quantity.js';
import { isBase64, type Schema, schemaAt } from '../model/kube/schema.js';
import { fieldName } from './fields.js';

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
};

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'array' : typeof value);

export function undecodable(
  message: string,
  object: unknown,
  schema: Schema | undefined,
): { path: Path; message: string } {
  const [, found, field = ''] = API_SERVER.wrongType.pattern.exec(message) ?? [];
  const isCulprit = ([path, value]: [Path, unknown]): boolean => {
    const here = schemaAt(schema, path);
    if (API_SERVER.notBase64.pattern.test(message)) return here?.format === 'byte' && !isBase64(String(value));
    const keys = path.filter((key) => typeof key === 'string');
    if (!found) {
      const isQuantity = here?.type === 'scalar' && !/port|max[A-Z]|min[A-Z]/i.test(keys.at(-1) ?? '');
      return isQuantity && parseQuantity(value) === undefined;
    }
    const isFine = here?.type === typeOf(value) || (here?.type === 'integer' && Number.isInteger(value));
    // A custom object's metadata is decoded apart from the rest, so the server's path starts there.
    return (
      typeOf(value).startsWith(found) &&
      !isFine &&
      [field, `metadata.${field}`].some((each) => keys.join('.').startsWith(each))
    );
  };
  const [path = []] = [...walk(object)].find(isCulprit) ?? [];
  const plainly = found
    ? `\`${field}\` cannot hold ${TYPE_NAMES[found === 'bool' ? 'boolean' : found] ?? found}`
    : message;
  return {
    path,
    message: (path.length > 0 && wrongValueAt(path, object, schemaAt(schema, path), found === undefined)) || plainly,
  };
}

/** What the value at `path` should have been, in the same words for every kind. */
export function wrongValueAt(
  path: Path,
  object: unknown,
  wanted: Schema | undefined,
  isMalformed: boolean,
): string | undefined {
  const advice = adviceOn(at(object, ...path), wanted, isMalformed);
  return advice && `\`${fieldName(path.slice(path.findLastIndex((key) => typeof key === 'string')))}\` ${advice}`;
}

/** With `isMalformed`, the value is of the right type but cannot be parsed. */
function adviceOn(value: unknown, schema: Schema | undefined, isMalformed: boolean): string | undefined {
  const written =
    value === null ? 'empty' : typeof value === 'object' ? TYPE_NAMES[typeOf(value)] : JSON.stringify(value);
  if (isMalformed && schema?.format === 'byte') return 'must be in base64';
  if (isMalformed) return `must be a quantity, such as 500m, 2 or 64Mi, but is ${written}`;
  // A string of the wrong format, such as a date, is best left to the server's words.
  if (schema?.type === 'string' && typeof value === 'string') return undefined;
  if (schema?.type === 'string' && typeof value !== 'object')
    return `must be a string, but YAML reads it as ${written}; put it in quotes`;
  const wanted = TYPE_NAMES[schema?.type ?? ''];
  return wanted && `must be ${wanted}, but is ${written}`;
}
