// What a faulty field was most likely meant to be, and whether that is sure enough to edit the page.
import { at, isFields, listAt, type Path } from '../base/json.js';
import { didYouMean, isTypo, nearest } from '../base/typos.js';
import { pathsToField, type Schema, schemaAt } from '../model/kube/schema.js';
import type { Fault, Repair } from '../model/result/fault.js';
import type { Origin } from '../plan/trial.js';
import { isWritten, writtenPath } from './blame.js';
import type { FieldError } from './field-errors.js';
import { fieldName } from './fields.js';

/** How far below its place a misplaced field is looked for. */
const LEVELS_DOWN = 2;

export function suggestion({ path, message }: FieldError, origin: Origin, object: unknown): Partial<Fault> {
  const [parent, word] = [path.slice(0, -1), String(path.at(-1))];
  const siblings = at(object, ...parent);
  const fields = Object.keys(schemaAt(origin.schema, parent)?.properties ?? {}).filter(
    (field) => !(isFields(siblings) && field in siblings),
  );
  const brief = `unknown field "${word}"`;
  const written = writtenPath(origin, path);
  const { manifest } = origin;
  const homes = homesOf(word, parent, origin.schema);

  const longer = fields.filter((field) => field.startsWith(word));
  const key = nearest(word, fields) ?? (longer.length === 1 ? longer[0] : undefined);
  if (key && written) {
    if (!isTypo(word, key) && key !== `${word}Name`) {
      return { brief, message: `${message}; the nearest is \`${key}\`, which may mean something else` };
    }
    // A real field from further down, such as a port's `hostIP`, is not a misspelt `hostIPC`.
    const isRealField =
      homes.length > 0 || pathsToField(schemaAt(origin.schema, parent), word, 2 * LEVELS_DOWN).length > 0;
    const isCertain = !isRealField && !fields.some((field) => field !== key && isTypo(word, field));
    const repair = isCertain ? ({ manifest, path: written, op: 'rename', key } as const) : undefined;
    return { brief, message: `${message}${didYouMean(key)}`, repair };
  }

  const [home, rival] = homes;
  if (!home) return { brief };
  const to = writtenPath(origin, home);
  const isCertain = !rival && !isWritten(origin, [...home, word]) && hasOneWayDown(object, parent, home);
  const repair = isCertain && written && to ? ({ manifest, path: written, op: 'move', to } as const) : undefined;
  return { brief, message: `${message}${didYouMean(fieldName([...home, word]))}`, repair };
}

/** The maps that a misplaced field could belong in: those above it, nearest first, then those a little below. */
function homesOf(key: string, parent: Path, schema: Schema | undefined): Path[] {
  const above = parent.map((_, length) => parent.slice(0, length)).reverse();
  const below = pathsToField(schemaAt(schema, parent), key, LEVELS_DOWN)
    .filter(([first]) => first !== 'initContainers' && first !== 'ephemeralContainers')
    .map((path) => [...parent, ...path]);
  const has = (path: Path): boolean => pathsToField(schemaAt(schema, path), key, 0).length > 0;
  // A workload's `spec.labels` may be for its own metadata as well as for its template's.
  const beside = (parent.at(-1) === 'spec' ? above : [])
    .map((path) => [...path, 'metadata'])
    .filter(has)
    .slice(0, 1);
  const homes = [...above.filter(has), ...(key === 'name' ? [] : beside), ...below];
  // A template's name and namespace are accepted, and ignored.
  const isIgnored = (home: Path): boolean =>
    home.length > 1 && home.at(-1) === 'metadata' && ['name', 'namespace'].includes(key);
  return homes.filter((home) => home[0] !== 'status' && !isIgnored(home));
}

/** Whether each list between the two maps has one item. With more, a move would change which of them the field is for. */
function hasOneWayDown(object: unknown, parent: Path, home: Path): boolean {
  const [shorter, longer] = home.length > parent.length ? [parent, home] : [home, parent];
  return longer.every(
    (key, depth) =>
      depth < shorter.length || typeof key !== 'number' || listAt(object, ...longer.slice(0, depth)).length === 1,
  );
}

/** Quotes keep the very characters that the author wrote, so they cannot change what was meant. */
export function quoting({ path }: FieldError, origin: Origin, object: unknown): Repair | undefined {
  const written = writtenPath(origin, path);
  const isBare = ['boolean', 'number'].includes(typeof at(object, ...path));
  const wantsString = schemaAt(origin.schema, path)?.type === 'string';
  return written && isBare && wantsString ? { manifest: origin.manifest, path: written, op: 'quote' } : undefined;
}
