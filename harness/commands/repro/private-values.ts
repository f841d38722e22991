// The values that a bundle never holds. They are known by where they stand, since a secret cannot be recognised.

import { at, fieldsAt, type Path, stringAt, walk } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import { kindOf, nameOf } from '../../model/kube/objects.js';
import { dataUsesOf } from '../../plan/references.js';
import { type Example, manifestsOf, type Page } from '../../read/reader/example.js';
import type { SentStep } from './sent.js';

/** What is left of a Secret. Any other value may be data that is misspelt or misplaced. */
const SECRET_FRAME =
  /^(?:apiVersion|kind|type|immutable|metadata\.(?:name|generateName|namespace)|metadata\.annotations\.kubernetes\.io\/service-account\.name)$/;
const ENV_OR_HEADERS = /^env(?:s|_?vars|ironment)?$|headers?$/i;
/** The flags of kubectl that give a variable, or a Secret's data. */
const PRIVATE_FLAG = /^--(?:env|docker-password|from-literal)=/;

const ASSIGNMENT = /(?<![\w-])[A-Z][A-Z\d_]*=(?:"([^"$]+)"|'([^']+)'|([^\s"'$;][^\s;]*))/g;
const HEADER = /(?:^|["'])(?:Authorization|Cookie|[A-Z]\w*(?:-\w+)+): *([^"'\n$]+)/g;
const JSON_VARIABLE = /"value": *"([^"]+)"/g;

export const isSecret = (kind: string): boolean => ['Secret', 'SecretList'].includes(kind) || isTypo(kind, 'Secret');

export interface PrivateValue {
  path: Path;
  value: unknown;
  /** Whether Kubernetes reads it as base64. */
  isEncoded: boolean;
}

/** Those of an object of this kind, or of a patch of one. */
export function privateValuesIn(body: unknown, kind: string): PrivateValue[] {
  return [...walk(body)].flatMap(([path, value]) => {
    const field = fieldAt(path, body);
    if (typeof value === 'object' || value === undefined || !field) return [];
    const isNamedValue =
      typeof path.at(-2) === 'number' &&
      field.at(-1) === 'value' &&
      at(body, ...path.slice(0, -1), 'name') !== undefined;
    // `NAME=value` may stand where only a name belongs.
    const isAssignment = field.some((key) => ENV_OR_HEADERS.test(key)) && String(value).includes('=');
    const isPrivate = isSecret(kind)
      ? !SECRET_FRAME.test(field.join('.'))
      : isNamedValue || isAssignment || isVariable(field);
    return isPrivate ? [{ path, value, isEncoded: isSecret(kind) && field[0] === 'data' }] : [];
  });
}

/** The field of the object that a path of `body` sets. In a JSON patch, only `value` sets one. */
function fieldAt(path: Path, body: unknown): string[] | undefined {
  if (!Array.isArray(body)) return path.map(String);
  const [index = 0, member, ...rest] = path;
  const pointer = (stringAt(body, index, 'path') ?? '').split('/').slice(1);
  return member === 'value' ? [...pointer, ...rest.map(String)] : undefined;
}

/** A variable's name, and a reference to its value, are kept. A label may well be called `env`. */
function isVariable(field: string[]): boolean {
  const start = field.findIndex((key) => ENV_OR_HEADERS.test(key));
  const below = field.slice(start + 1);
  const isLabel = /(?:labels|selector|annotations)$/i.test(field[start - 1] ?? '');
  return (
    start >= 0 && !isLabel && below.length > 0 && below.at(-1) !== 'name' && !below.slice(0, -1).includes('valueFrom')
  );
}

/** The value that a word of a kubectl command gives to a variable or a Secret, if it does. */
export function privateValueOf(word: string, verb: string): string | undefined {
  const isGiven = word.startsWith('-') ? PRIVATE_FLAG.test(word) && verb !== 'create configmap' : verb === 'set env';
  return isGiven ? /^(?:--docker-password|(?:--[\w-]+=)?[^=]*)=(.+)$/s.exec(word)?.[1] : undefined;
}

/** Every private value that the report shows, whether or not its block could be tried, and that was sent for it. */
export function privateValuesOf({ examples, linked }: Page, sent: SentStep[]): string[] {
  const objects = [...examples.flatMap(manifestsOf), ...linked].map(({ value }) => ({
    body: value,
    kind: kindOf(value),
  }));
  const bodies = sent.flatMap(({ call, role }) =>
    'resource' in call && role !== 'stub'
      ? [{ body: at(call, 'object') ?? at(call, 'patch'), kind: call.resource.kind }]
      : [],
  );
  const inObjects = [...objects, ...bodies].flatMap(({ body, kind }) =>
    privateValuesIn(body, kind || (at(body, 'stringData') ? 'Secret' : '')).flatMap(({ value, isEncoded }) => [
      String(value),
      ...(isEncoded ? [Buffer.from(String(value), 'base64').toString()] : []),
    ]),
  );
  const inCommands = examples.flatMap(({ kubectl }) =>
    kubectl ? [...kubectl.flags, ...kubectl.operands].flatMap((word) => privateValueOf(word, kubectl.verb) ?? []) : [],
  );
  const all = [...objects, ...bodies];
  const inTexts = all.flatMap(({ body }) => [...walk(body)].flatMap(([path, value]) => inText(path, value)));
  return [
    ...inObjects,
    ...inCommands,
    ...inTexts,
    ...inEnvMaps(all),
    ...all.flatMap(strayKeysOf),
    ...examples.flatMap(inUnparsed),
  ];
}

/** What a container's command sets as a variable or a header, and the variables in an annotation that holds JSON. */
function inText(path: Path, text: unknown): string[] {
  if (typeof text !== 'string') return [];
  const isCommand = path.includes('command') || path.includes('args');
  const patterns = isCommand ? [ASSIGNMENT, HEADER] : path.includes('annotations') ? [JSON_VARIABLE] : [];
  return patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? ''));
}

/** The data of the ConfigMaps from which a container takes its variables. */
function inEnvMaps(objects: { body: unknown; kind: string }[]): string[] {
  const uses = objects
    .flatMap(({ body }) => dataUsesOf(fieldsAt(body)))
    .filter(({ path }) => !path.includes('volumes'));
  const maps = objects.filter(({ body, kind }) => uses.some((use) => use.kind === kind && use.name === nameOf(body)));
  return maps.flatMap(({ body }) => Object.values(fieldsAt(body, 'data')).map(String));
}

/** With no space after its colon, an entry of a Secret is all key. */
function strayKeysOf({ body, kind }: { body: unknown; kind: string }): string[] {
  return isSecret(kind) ? [...walk(body)].flatMap(([path]) => /[:=](.+)/.exec(String(path.at(-1)))?.[1] ?? []) : [];
}

/** Of a Secret that does not parse, there are only the lines to go by. */
function inUnparsed({ actions, text }: Example): string[] {
  if (actions.length > 0 || !/\bkind: *["']?secret/i.test(text)) return [];
  const lines = text.split('\n').filter((line) => !/^\s*(?:apiVersion|kind|type|name|namespace):/.test(line));
  return lines.map((line) => line.replace(/^\s*(?:[\w.-]+:)?\s*["']?|["']$/g, ''));
}
