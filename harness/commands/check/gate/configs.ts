// Whose config applies. A change must pass under the base's config, and under its own if that differs.

import { isDeepStrictEqual } from 'node:util';
import gt from 'semver/functions/gt.js';
import { InputError } from '../../../base/errors.js';
import { at, isFields, listAt, withValue } from '../../../base/json.js';
import { addonSpec, builtIn } from '../../../cluster/addon-spec.js';
import { defaultVersions, type Versions } from '../../../cluster/versions.js';
import { configLocation, configTextAt, readConfig } from '../../../read/config/read.js';
import type { Config } from '../../../read/config/schema.js';
import { isUrl } from '../../../read/reader/files.js';
import type { Location } from '../../../read/workspace/location.js';
import { typeAt, type Workspace } from '../../../read/workspace/workspace.js';
import type { Unconfigured } from '../project.js';
import { attempt } from '../site.js';

/** The config as three revisions have it. */
export interface Configs {
  /** The tip of the base. */
  tip: Config;
  /** The merge base. Where the work tree differs from it, the change has edited the config. */
  old: Config;
  head: Config;
}

export async function readConfigs(
  { root, options, configFile }: Unconfigured,
  workspaces: Record<keyof Configs, Workspace>,
  warnings: string[],
): Promise<Configs> {
  const locate = (where: Workspace): Location => configLocation(root, where, options.config);
  const read = (where: Workspace, isRequired = false): Promise<Config | InputError> =>
    readConfig(where, locate(where), isRequired).catch((error) => {
      if (error instanceof InputError) return error;
      throw error;
    });
  const [tip, old, head] = await Promise.all([
    read(workspaces.tip),
    read(workspaces.old),
    read(workspaces.head, options.config !== undefined),
  ]);
  const textIn = (where: Workspace): unknown => attempt(() => configTextAt(where, locate(where)));
  const isInherited =
    old instanceof InputError &&
    !configFile.outside &&
    isDeepStrictEqual(textIn(workspaces.head), textIn(workspaces.old));
  if (head instanceof InputError && !isInherited) throw head;
  const sound = (config: Config | InputError): Config => (config instanceof InputError ? {} : config);
  if (!(tip instanceof InputError)) return { tip, old: sound(old), head: sound(head) };
  // With no config to go by, the cluster is as the change describes it, and the defaults say what is checked.
  warnings.push(`The base's config is broken, so the defaults apply: ${tip.message}`);
  const { env, addons, versions, crds, setup, nodes, urls } = sound(head);
  const cluster = { env, addons, versions, crds, setup, nodes, urls };
  return { tip: cluster, old: cluster, head: sound(head) };
}

/** The config that merging the change would give, but for `charts`, which run with privileges. */
export function mergedConfig({ tip, old, head }: Configs): Config {
  return { ...(merged(tip, old, head) as Config), charts: tip.charts };
}

function merged(tip: unknown, old: unknown, head: unknown): unknown {
  if (isDeepStrictEqual(head, old)) return tip;
  if (isDeepStrictEqual(tip, old)) return head;
  if (isFields(tip) && isFields(head)) {
    const entries = Object.keys({ ...tip, ...head }).map((key) => [key, merged(tip[key], at(old, key), head[key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  if (!Array.isArray(tip) || !Array.isArray(head)) return head;
  const has = (list: unknown, entry: unknown): boolean => listAt(list).some((each) => isDeepStrictEqual(each, entry));
  const kept = tip.filter((entry) => has(head, entry) || !has(old, entry));
  return [...kept, ...head.filter((entry) => !has(old, entry) && !has(tip, entry))];
}

/** `config` with each version that `own` raises, so that an upgrade can come with its docs. */
export function withRaisedVersions(config: Config, own: Config): Config {
  const raised = Object.keys({ ...config.versions, ...own.versions }).filter((name) =>
    gt(versionIn(own, name), versionIn(config, name), { loose: true }),
  );
  return raised.reduce((result, name) => withValue(result, ['versions', name], own.versions?.[name]), config);
}

function versionIn({ versions }: Config, name: string): string {
  const defaults: Versions = { ...defaultVersions.local, ...defaultVersions.k3s };
  return versions?.[name] ?? defaults[name] ?? addonSpec(builtIn(name)).version;
}

/** `config` with the paths of `own` in place of those that `workspace` lacks, so that a folder can move with its entry. */
export function withMovedPaths(config: Config, own: Config, workspace: Workspace): Config {
  const isThere = (path: string): boolean => isUrl(path) || typeAt(workspace, path) !== undefined;
  const followed = (key: 'crds' | 'setup'): string[] | undefined => {
    const entries = config[key];
    if (!entries || entries.every(isThere)) return entries;
    return [...new Set([...(own[key] ?? []), ...entries.filter(isThere)])];
  };
  const urls = Object.entries(config.urls ?? {}).map(([prefix, folder]) => [
    prefix,
    isThere(folder) ? folder : (own.urls?.[prefix] ?? folder),
  ]);
  return { ...config, crds: followed('crds'), setup: followed('setup'), urls: Object.fromEntries(urls) };
}

/** The keys in which two configs differ. An empty map says no more than an absent one. */
export function differingKeys(a: Config, b: Config): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => !isDeepStrictEqual(at(a, key) ?? {}, at(b, key) ?? {}));
}
