// Between the server's names for fields and paths into an object.
import { at, isFields, type Path, walk } from '../base/json.js';
import { API_SERVER } from '../model/kube/messages.js';

/** The path that a field such as `spec.containers[0].env` means. A key may itself hold dots. */
export function resolveField(field: string, object: unknown): Path {
  const path: (string | number)[] = [];
  for (let rest = field; rest !== ''; ) {
    const here = at(object, ...path);
    const bracketed = /^\[([^\]]*)\]/.exec(rest);
    const known = Object.keys(isFields(here) ? here : {}).filter(
      (key) => rest.startsWith(key) && /^[.[]?$/.test(rest.charAt(key.length)),
    );
    const text = bracketed?.[0] ?? known.sort((a, b) => b.length - a.length)[0] ?? /^[^.[]*/.exec(rest)?.[0] ?? '';
    const key = bracketed?.[1] ?? text;
    path.push(bracketed && /^\d+$/.test(key) && !isFields(here) ? Number(key) : key);
    rest = rest.slice(Math.max(text.length, 1)).replace(/^\./, '');
  }
  return path;
}

/** Such as `spec.containers[0].env`. */
export const fieldName = (path: Path): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('');

/** The server names a whole map or list when one entry is at fault, and quotes that entry's key or value. */
export function quotedEntry(path: Path, message: string, object: unknown): Path {
  const quoted = API_SERVER.quotedValue.pattern.exec(message)?.[1]?.replace(/\\(["\\])/g, '$1');
  const entries = [...walk(at(object, ...path), path)].filter(
    ([each, value]) =>
      each.length === path.length + 1 && typeof value !== 'object' && [each.at(-1), String(value)].includes(quoted),
  );
  return entries[0]?.[0] ?? path;
}

/** The first field whose path ends in `tail`. */
export function findField(tail: Path, object: unknown): Path | undefined {
  return [...walk(object)].find(([path]) => tail.every((key, index) => path.at(index - tail.length) === key))?.[0];
}
