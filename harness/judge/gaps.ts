// Whether an error of the API server is only about a gap that the page leaves on purpose. waivers.ts ranks these.

import { at, isFields, type Path } from '../base/json.js';
import { wordsOf } from '../base/typos.js';
import { pathsToField, schemaAt } from '../model/kube/schema.js';
import { withoutLiterals } from '../plan/subjects/placeholders.js';
import type { Origin } from '../plan/trial.js';
import { hasMark } from '../read/reader/placeholders.js';
import { isDotsLine } from '../read/reader/yaml/marks.js';
import { isWritten, placeOf, touchesPlaceholder } from './blame.js';
import type { FieldError } from './field-errors.js';

/** An error of the API server about one field of a step's object. */
export interface Refusal extends FieldError {
  origin: Origin;
  object: unknown;
  /** Every error of the same answer. */
  all: FieldError[];
}

export function isAboutPlaceholder({ type, path, message, origin, object }: Refusal): boolean {
  if (type !== 'unknown' && touchesPlaceholder(origin, path)) return true;
  if (type === 'denied') return origin.placeholders.length > 0;
  if (type !== 'invalid') return false;
  // The server copies some fields, such as `clusterIP` to `clusterIPs`, and then refuses the copy.
  if (!isWritten(origin, path)) return origin.placeholders.some((each) => message.includes(`"${at(object, ...each)}"`));
  const value = at(object, ...path);
  // `ON_FAILURE` is a mistake for an allowed value, and no placeholder.
  const allowed = /supported values: (.*)/.exec(message)?.[1]?.split(', ') ?? [];
  const choices = String(value).split(/ ?[/|] ?/);
  if (choices.length > 1 && choices.every((each) => allowed.includes(`"${each}"`))) return true;
  return (
    typeof value === 'string' &&
    hasMark('possible', withoutLiterals(value, origin.manifest)) &&
    !allowed.some((each) => wordsOf(each).join('') === wordsOf(value).join(''))
  );
}

/** Of an excerpt, only what is written can be wrong. */
export function isAboutWhatIsLeftOut({ type, path, message, origin, object }: Refusal): boolean {
  if (!origin.isExcerpt) return false;
  const value = at(object, ...path);
  // An item such as `- # a header` stands for what it describes.
  if (value === null && typeof path.at(-1) === 'number') return true;
  if ((type === 'unknown' && mayLackParents(origin, path)) || mayLackContainer(origin, path)) return true;
  // Dots at the start of a list may stand for its item's dash.
  const [first] = isFields(value) && schemaAt(origin.schema, path)?.type === 'array' ? Object.keys(value) : [];
  if (type === 'wrong-type' && first && followsDots(origin, [...path, first])) return true;
  if (type === 'invalid' && blamesUnshownField(message, path, origin)) return true;
  if (type === 'unknown' || type === 'wrong-type') return path.length > 0 && !isWritten(origin, path);
  // An error about a whole map or list may be about what was left out of it.
  return type !== 'invalid' || !isWritten(origin, path) || value === undefined || typeof value === 'object';
}

/** Whether all that is wrong is an omission that the manifest's role allows. */
export function isAllowedOmission({ all, origin }: Refusal): boolean {
  const { role } = origin.manifest;
  return all.every(({ type, path }) => {
    if (type !== 'required' || isWritten(origin, path)) return false;
    // An author shows the sections that matter to the point, but shows a list's item whole.
    return role === 'completed' || (role === 'shown' && path.every((key) => typeof key === 'string'));
  });
}

/** Whether the server says that a value is wrong only beside another field, which the excerpt does not show. */
function blamesUnshownField(message: string, path: Path, origin: Origin): boolean {
  const words = message.replace(/^`.*?`|"[^"]*"/g, '');
  // "The name of a request" is one in the list `requests`.
  const lists = [...words.matchAll(/\bname of an? (\w+)/g)].map(([, item]) => `${item}s`);
  const named = [...(words.match(/(?<=`)\w+(?=`)|\b[a-z]+[A-Z]\w+/g) ?? []), ...lists];
  return path.some((_, depth) => {
    const holder = path.slice(0, depth);
    const fields = schemaAt(origin.schema, holder)?.properties ?? {};
    return named.some(
      (name) => Object.hasOwn(fields, name) && name !== path[depth] && !isWritten(origin, [...holder, name]),
    );
  });
}

function followsDots(origin: Origin, path: Path): boolean {
  const { snippet } = origin.manifest;
  return isDotsLine(
    snippet.lines.slice(0, placeOf(origin, path).line - snippet.line).findLast((line) => line.trim()) ?? '',
  );
}

/** Dots just above a field that belongs further down may stand for the levels in between. */
function mayLackParents(origin: Origin, path: Path): boolean {
  const below = pathsToField(schemaAt(origin.schema, path.slice(0, -1)), String(path.at(-1)), 3);
  return followsDots(origin, path) && below.length > 0;
}

/** The same for a field that a pod and its containers both have, such as `resources`, where no container is shown. */
function mayLackContainer(origin: Origin, path: Path): boolean {
  return path.some((key, depth) => {
    const containers = [...path.slice(0, depth), 'containers'];
    const isContainers = schemaAt(origin.schema, [...containers, 0])?.properties?.[key] !== undefined;
    return isContainers && !isWritten(origin, containers) && followsDots(origin, path.slice(0, depth + 1));
  });
}
