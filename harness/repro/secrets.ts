// A bundle is attached to a public issue, so it holds no Secret's data, wherever that turns up.

import type { Addons } from '../addons/addons.js';
import { at, type Path, walk, withValue } from '../data/json.js';
import type { SentStep } from './sent.js';

const MASK = 'redacted';

/** Shorter values are masked in their Secret only: elsewhere they would match ordinary words. */
const SHORTEST_SEARCHED = 6;

/** Whether a copy of a value at `path` names nothing, so that masking it cannot change what the cluster does. */
function isFreeText(path: Path, addons: Addons): boolean {
  const key = String(path.at(-1));
  if (path.at(-2) === 'annotations') return !addons.planning.some((each) => each.metadataFieldOf?.([key]));
  if (path.includes('env')) return key === 'value';
  return path.some((each) => ['args', 'command', 'data', 'stringData'].includes(String(each)));
}

const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];

/** The paths and values of a Secret's data, in the object or in a patch of it. */
function dataOf(body: unknown): { path: (string | number)[]; value: string; isEncoded: boolean }[] {
  return [...walk(body)].flatMap(([path, value]) => {
    const field = String(Array.isArray(body) ? path[1] === 'value' && at(body, path[0] ?? 0, 'path') : path[0]);
    const isData = /^\/?(data|stringData)\b/.test(field) && typeof value !== 'object';
    return isData ? [{ path: [...path], value: String(value), isEncoded: !field.includes('stringData') }] : [];
  });
}

function bodyOf({ call }: SentStep): { key: string; isSecret: boolean } | undefined {
  if (!('resource' in call)) return undefined;
  return { key: 'object' in call ? 'object' : 'patch', isSecret: call.resource.kind === 'Secret' };
}

/** A function that masks the data of the steps' Secrets, and the `credentials`, in any text. */
export function maskerOf(sent: SentStep[], credentials: string[]): (text: string) => string {
  const values = sent.flatMap((step) => {
    const body = bodyOf(step);
    return body?.isSecret && step.role !== 'stub' ? dataOf(at(step.call, body.key)) : [];
  });
  const forms = values.flatMap(({ value, isEncoded }) => [
    value,
    isEncoded ? Buffer.from(value, 'base64').toString() : Buffer.from(value).toString('base64'),
  ]);
  const words = [...new Set([...forms, ...credentials].map((word) => word.trim()))]
    .filter((word) => word.length >= SHORTEST_SEARCHED)
    .sort((a, b) => b.length - a.length);
  return (text) => words.reduce((masked, word) => masked.replaceAll(word, MASK), text);
}

export function withoutSecrets(step: SentStep, mask: (text: string) => string, addons: Addons): SentStep {
  const { key, isSecret } = bodyOf(step) ?? {};
  if (!key) return step;
  let body: unknown = withValue(at(step.call, key), LAST_APPLIED, undefined);
  for (const [path, value] of walk(body)) {
    const isFree = typeof value === 'string' && isFreeText(path, addons);
    if (isFree && mask(value) !== value) body = withValue(body, path, mask(value));
  }
  for (const { path, isEncoded } of isSecret ? dataOf(body) : []) {
    // Some types of Secret must hold JSON.
    const masked = /dockerc(onfigjson|fg)$/.test(String(path.at(-1))) ? '{}' : MASK;
    body = withValue(body, path, isEncoded ? Buffer.from(masked).toString('base64') : masked);
  }
  return withValue(step, ['call', key], body);
}
