// Splits a refusal into complaints, each about one field.
import { at, type Path } from '../json.js';
import type { Refusal } from '../kube/api.js';
import type { Schema } from '../kube/schema.js';
import { findField, quotedEntry, resolveField } from './fields.js';
import { UNDECODABLE, undecodable } from './undecodable.js';

export interface Complaint {
  type: 'unknown' | 'wrong-type' | 'required' | 'invalid' | 'denied';
  /** Empty when the server names no field. */
  path: Path;
  message: string;
  /** Whether it follows from how this cluster is set up, so that the reader's cluster need not make it. */
  isLocal?: boolean;
}

type Cause = Refusal['causes'][number];

const MESSAGE_CHARACTERS = 300;

/** Admission names no field, but its words tell which one it means. */
const DENIALS: [RegExp, string][] = [
  [/no PriorityClass/, 'priorityClassName'],
  [/PreemptionPolicy/, 'preemptionPolicy'],
  [/integer value of priority/, 'priority'],
  [/marked as default/, 'globalDefault'],
  [/gpu-fraction/, 'gpu-fraction'],
  [/gpu-memory/, 'gpu-memory'],
  [/requested: (?:count\/)?pods=/, 'replicas'],
  [/quota|usage per|request ratio|must be less than or equal to \S+ limit/, 'resources'],
  [/must specify (?:limits|requests|cpu|memory)/, 'containers'],
  [/namespace/, 'namespace'],
];

export function complaintsOf(
  { code, message, causes }: Refusal,
  object: unknown,
  schema: Schema | undefined,
): Complaint[] {
  const unknown = [...message.matchAll(/unknown field \\?"(.+?)\\?"/g)].map(([, field = '']): Complaint => {
    const path = resolveField(field, object);
    // A plugin's arguments are decoded apart from the rest, so their paths start part of the way down.
    const found = at(object, ...path) === undefined ? findField(path, object) : path;
    return { type: 'unknown', path: found ?? path, message: `unknown field \`${field}\`` };
  });
  if (unknown.length > 0) return unknown;
  const fielded = [...causes, ...(causes.length === 0 && code === 400 ? causeIn(message) : [])].filter(
    ({ field }) => field && field !== '<nil>' && field !== 'patch',
  );
  if (fielded.length > 0) return fielded.map((cause) => complaintOf(cause, object));
  const undecoded = code === 400 ? UNDECODABLE.exec(message) : null;
  if (undecoded) return [{ type: 'wrong-type', ...undecodable(undecoded[0], object, schema) }];
  return [
    {
      type: 'denied',
      path: deniedField(message, object) ?? [],
      message: withoutPreamble(message),
      isLocal: isLocal(message, code === 403),
    },
  ];
}

/** Only the server's own explanation counts. What it quotes is the page's text, which may say anything. */
function isLocal(message: string, isForbidden: boolean): boolean {
  const explanation = message.replace(/"(?:\\.|[^"\\])*"/g, '');
  if (/provided IP .*not in the valid range|not configured on this cluster/.test(explanation)) return true;
  return isForbidden && /\bfeature[ -]gate\b/i.test(explanation);
}

/** The field that admission's words are about, if they tell. */
export function deniedField(words: string, object: unknown): Path | undefined {
  return DENIALS.flatMap(([pattern, key]) => (pattern.test(words) ? [findField([key], object)] : [])).find(Boolean);
}

export const withoutPreamble = (words: string): string =>
  words.replace(/^.*?(?:is forbidden|denied the request|is invalid): /s, '');

/** A program that loads a file words its complaints as the server does, but gives only text. */
function causeIn(words: string): Cause[] {
  const [, field, message] = /^\[?([\w.[\]]+): ((?:Invalid|Unsupported|Required|Duplicate) value.*)/s.exec(words) ?? [];
  return field && message ? [{ field, message, reason: message.split(' ')[0] ?? '' }] : [];
}

function complaintOf({ field, reason, message }: Cause, object: unknown): Complaint {
  // Further lines hold a diff of Go structures, which the quote keeps.
  const [line = ''] = message.split('\n');
  return {
    type: /Required|NotFound/.test(reason) ? 'required' : /TypeInvalid/.test(reason) ? 'wrong-type' : 'invalid',
    isLocal: isLocal(line, reason === 'FieldValueForbidden'),
    path: quotedEntry(resolveField(field, object), message, object),
    message: `\`${field}\`: ${line.length > MESSAGE_CHARACTERS ? `${line.slice(0, MESSAGE_CHARACTERS)}…` : line}`,
  };
}
