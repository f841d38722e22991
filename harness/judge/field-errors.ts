// Splits the API server's refusal into errors, each about one field.

import type { Addons } from '../addons/addons.js';
import { KUBE_SCHEDULER } from '../addons/kube-scheduler/messages.js';
import { at, type Path } from '../base/json.js';
import type { StatusError } from '../model/kube/api.js';
import { ADMISSION, API_SERVER } from '../model/kube/messages.js';
import type { Schema } from '../model/kube/schema.js';
import { findField, quotedEntry, resolveField } from './fields.js';
import { undecodable, wrongValueAt } from './undecodable.js';

export interface FieldError {
  type: 'unknown' | 'wrong-type' | 'required' | 'invalid' | 'denied';
  /** Empty when the server names no field. */
  path: Path;
  message: string;
  /** Whether it follows from how this cluster is set up, so that the reader's cluster need not make it. */
  isLocal?: boolean;
}

type Cause = StatusError['causes'][number];

const MESSAGE_CHARACTERS = 300;

export function fieldErrorsOf(
  { code, message, causes }: StatusError,
  object: unknown,
  schema: Schema | undefined,
  addons: Addons,
): FieldError[] {
  const unknown = [...message.matchAll(new RegExp(API_SERVER.unknownField.pattern, 'g'))].map(
    ([, field = '']): FieldError => {
      const path = resolveField(field, object);
      // A plugin's arguments are decoded apart from the rest, so their paths start part of the way down.
      const found = at(object, ...path) === undefined ? findField(path, object) : path;
      return { type: 'unknown', path: found ?? path, message: `unknown field \`${field}\`` };
    },
  );
  if (unknown.length > 0) return unknown;
  const fielded = [...causes, ...(causes.length === 0 && code === 400 ? causeIn(message) : [])].filter(
    ({ field }) => field && field !== '<nil>' && field !== 'patch',
  );
  if (fielded.length > 0) return fielded.map((cause) => fieldErrorOf(cause, object));
  const undecoded = code === 400 ? API_SERVER.undecodable.pattern.exec(message) : null;
  if (undecoded) return [{ type: 'wrong-type', ...undecodable(undecoded[0], object, schema) }];
  return [
    {
      type: 'denied',
      path: deniedField(message, object, addons) ?? [],
      message: withoutPreamble(message),
      isLocal: isLocal(message, code === 403),
    },
  ];
}

/** Only the server's own explanation counts. What it quotes is the page's text, which may say anything. */
function isLocal(message: string, isForbidden: boolean): boolean {
  const explanation = message.replace(/"(?:\\.|[^"\\])*"/g, '');
  if (API_SERVER.addressRange.pattern.test(explanation)) return true;
  return isForbidden && API_SERVER.featureGate.pattern.test(explanation);
}

/** The field that admission's words are about, if they tell. */
export function deniedField(message: string, object: unknown, addons: Addons): Path | undefined {
  const denials = [...addons.judging.flatMap((each) => each.denials ?? []), ...ADMISSION];
  return denials
    .map(({ pattern, field }) => (pattern.test(message) ? findField([field], object) : undefined))
    .find(Boolean);
}

export const withoutPreamble = (message: string): string => message.replace(API_SERVER.preamble.pattern, '');

/** A program that loads a file words its errors as the server does, but gives only text. */
function causeIn(text: string): Cause[] {
  const [, field, message] = KUBE_SCHEDULER.invalidField.pattern.exec(text) ?? [];
  return field && message ? [{ field, message, reason: message.split(' ')[0] ?? '' }] : [];
}

/** A CRD holds a quantity to a pattern, which the server prints whole. */
const QUANTITY_PATTERN = '[KMGTPE]i';

function fieldErrorOf({ field, reason, message }: Cause, object: unknown): FieldError {
  // Further lines hold a diff of Go structures, which the quote keeps.
  const [line = ''] = message.split('\n');
  const path = quotedEntry(resolveField(field, object), message, object);
  const isQuantity = line.includes(QUANTITY_PATTERN);
  const isWrongType = isQuantity || /TypeInvalid/.test(reason);
  const advice = isWrongType
    ? wrongValueAt(path, object, { type: /must be of type (\w+)/.exec(line)?.[1] }, isQuantity)
    : undefined;
  return {
    type: /Required|NotFound/.test(reason) ? 'required' : isWrongType ? 'wrong-type' : 'invalid',
    isLocal: isLocal(line, reason === 'FieldValueForbidden'),
    path,
    message:
      advice ?? `\`${field}\`: ${line.length > MESSAGE_CHARACTERS ? `${line.slice(0, MESSAGE_CHARACTERS)}…` : line}`,
  };
}
