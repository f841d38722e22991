import { parseDocument } from 'yaml';
import { z } from 'zod';
import { InputError } from '../../base/errors.js';
import { at, fieldsAt, listAt, type Path } from '../../base/json.js';
import { nearest } from '../../base/typos.js';
import { locate } from '../../model/source/manifest.js';
import { placeOfOffset, wholeFile } from '../../model/source/snippet.js';
import { findBreakingSpace } from '../reader/yaml/spaces.js';
import { configSchema, type WrittenConfig } from './schema.js';

export const parseConfig = (text: string, name: string): WrittenConfig =>
  parseWith(configSchema, text, name, 'docs/config.md');

/** `name` is how errors refer to the file, and `page` is its reference. */
export function parseWith<T>(schema: z.ZodType<T>, text: string, name: string, page: string): T {
  const snippet = wholeFile(name, text);
  const refuse = (line: number, problem: string): InputError => new InputError('CONFIG', `${name}:${line}: ${problem}`);
  const fence = snippet.lines.findIndex((line) => /^(?:```|~~~)/.test(line));
  if (fence >= 0) throw refuse(fence + 1, 'this line is a Markdown fence, which is no part of YAML. Remove it.');
  const space = findBreakingSpace(snippet);
  if (space) throw refuse(space.place.line, `${space.message.replace(/, and .*/, '')}. Type it again.`);
  const document = parseDocument(text, { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw refuse(placeOfOffset(snippet, error.pos[0]).line, `${error.message}. Mend the YAML.`);
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (cause) {
    throw refuse(1, `${cause}. Mend the YAML.`);
  }
  const { data, error: invalid } = schema.safeParse(value);
  const [issue] = invalid?.issues ?? [];
  if (!issue) return data as T;
  const { path, problem } = explain(issue, schema, page);
  throw refuse(locate({ snippet, value, node: document.contents ?? undefined, elided: false }, path).line, problem);
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType, page: string): { path: Path; problem: string } {
  const path = issue.path as Path;
  const known = keysAt(schema, issue.code === 'invalid_key' ? path.slice(0, -1) : path);
  const unknown = issue.code === 'unrecognized_keys' ? [...path, issue.keys[0] ?? ''] : undefined;
  const stray = unknown ?? (issue.code === 'invalid_key' && known.length > 0 ? path : undefined);
  if (!stray) {
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    const field = path.length > 0 ? `\`${path.join('.')}\`` : 'the file';
    return { path, problem: `${field} is not valid: ${message.replace(/^Invalid \w+: /, '')}. See ${page}.` };
  }
  const guess = nearest(String(stray.at(-1)), known);
  const advice = guess ? `did you mean \`${guess}\`?` : `the keys here are ${known.join(', ')}. See ${page}.`;
  return { path: stray, problem: `unknown key \`${stray.join('.')}\`; ${advice}` };
}

function keysAt(whole: z.ZodType, path: Path): string[] {
  const schema = path.reduce<unknown>(
    (here, key) => (typeof key === 'number' ? at(here, 'items') : at(here, 'properties', key)),
    z.toJSONSchema(whole),
  );
  return [schema, ...listAt(schema, 'anyOf')].flatMap((each) => [
    ...Object.keys(fieldsAt(each, 'properties')),
    ...listAt(each, 'propertyNames', 'enum').map(String),
  ]);
}
