import coerce from 'semver/functions/coerce.js';
import { parse } from 'yaml';
import { cacheEntry } from '../base/cache.js';
import { at, type Fields, isFields } from '../base/json.js';
import { readPackageFile } from '../base/package.js';

/** What the entries of a file in environments/ may depend on. Its README has the syntax. */
export interface Circumstances {
  /** That of the add-on whose file it is. */
  version?: string;
  isolated: boolean;
  /** Whether the cluster is for a person, who wants an idle CPU and lasting events, and not for quick trials. */
  byHand: boolean;
  variables: Record<string, string | number>;
}

const parsed = new Map<string, unknown>();

/** The data of a file in environments/, for one cluster. The files are ours, so their shape is trusted. */
export function environmentData<T>(file: string, circumstances: Circumstances): T {
  return resolve(environmentFile(file), circumstances) as T;
}

export function environmentFile(file: string): unknown {
  if (!parsed.has(file)) parsed.set(file, parseOnce(readPackageFile(`environments/${file}`)));
  return parsed.get(file);
}

/** Parsing an add-on's file takes a twentieth of a warm run. */
function parseOnce(text: string): unknown {
  const cached = cacheEntry('environments', text);
  return cached.read() ?? cached.keep(parse(text));
}

/** The data with its variables filled in, and with only the entries that count. */
export function resolve(value: unknown, circumstances: Circumstances): unknown {
  if (typeof value === 'string') {
    const variables: Fields = { ...circumstances.variables, version: circumstances.version };
    // A lone variable keeps its type, for a config file that wants a number.
    const lone = at(variables, /^\$\{(\w+)\}$/.exec(value)?.[1] ?? '');
    return lone ?? value.replace(/\$\{(\w+)\}/g, (written, name: string) => String(at(variables, name) ?? written));
  }
  if (Array.isArray(value))
    return value.map((entry: unknown) => resolve(entry, circumstances)).filter((entry) => entry !== undefined);
  if (!isFields(value)) return value;
  if (isFields(value.when) && 'use' in value)
    return holds(value.when, circumstances) ? resolve(value.use, circumstances) : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [resolve(key, circumstances), resolve(child, circumstances)]),
  );
}

function holds({ since, before, ...flags }: Fields, circumstances: Circumstances): boolean {
  const { version = '0.0.0' } = circumstances;
  return (
    (typeof since !== 'string' || !isBefore(version, since)) &&
    (typeof before !== 'string' || isBefore(version, before)) &&
    Object.entries(flags).every(([flag, wanted]) => circumstances[flag as 'isolated' | 'byHand'] === wanted)
  );
}

/** A release candidate already has the files and flags of its release, so it counts as that release. */
export const isBefore = (version: string, release: string): boolean => coerce(version)?.compare(release) === -1;
