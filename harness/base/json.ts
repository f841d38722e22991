// Reading and writing untrusted data by path. Pages hold any shape, so a wrong type reads as absent.

export type Path = readonly (string | number)[];
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function at(value: unknown, ...path: Path): unknown {
  let here = value;
  for (const key of path) {
    if (typeof here !== 'object' || here === null || !Object.hasOwn(here, key)) return undefined;
    here = (here as Fields)[key];
  }
  return here;
}

export function stringAt(value: unknown, ...path: Path): string | undefined {
  const found = at(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function numberAt(value: unknown, ...path: Path): number | undefined {
  const found = at(value, ...path);
  return typeof found === 'number' ? found : undefined;
}

export function listAt(value: unknown, ...path: Path): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function fieldsAt(value: unknown, ...path: Path): Fields {
  const found = at(value, ...path);
  return isFields(found) ? found : {};
}

/** A copy of `value` with `leaf` at `path`, making parents as needed. An undefined leaf removes the field. */
export function withValue<T>(value: T, path: Path, leaf: unknown): T {
  const [key, ...rest] = path;
  if (key === undefined) return leaf as T;
  if (leaf === undefined && at(value, ...path) === undefined) return value;
  const child = withValue(at(value, key), rest, leaf);
  if (typeof key === 'number') {
    return (child === undefined ? listAt(value).toSpliced(key, 1) : listAt(value).toSpliced(key, 1, child)) as T;
  }
  const { [key]: _, ...others } = fieldsAt(value);
  return (child === undefined ? others : { ...fieldsAt(value), [key]: child }) as T;
}

/** Every value inside `value`, with its path, parents first. */
export function* walk(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  yield [path, value];
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* walk(item, [...path, index]);
  else if (isFields(value)) for (const [key, child] of Object.entries(value)) yield* walk(child, [...path, key]);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => path[index] === key);
}
