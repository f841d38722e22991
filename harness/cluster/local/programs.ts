import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { EnvironmentError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import type { AddonPart } from '../addon-schema.js';
import { addonSpec, addonVersion, definitionsOf, filesOfAddon, isChart, manifestsOfAddon } from '../addon-spec.js';
import type { AddonDefinition, ClusterOptions } from '../cluster.js';
import { type Bundle, coreBundle } from '../programs/bundles.js';
import { findGiven, getPrograms, type Programs } from '../programs/programs.js';
import { chooseVersions, defaultVersions, requireSupported } from '../versions.js';
import { startsAtBoot } from './deferral.js';

/** The version of each program and add-on that a local cluster would run. */
export function localVersions(options: ClusterOptions): typeof defaultVersions.local & Record<string, string> {
  const addons = definitionsOf(options).map((addon) => [addon.name, addonVersion(addon, options)]);
  return { ...chooseVersions(defaultVersions.local, options.versions), ...Object.fromEntries(addons) };
}

/** The bundles of an add-on that hold its CRDs, and the programs of these parts. */
export function bundlesOf(addon: AddonDefinition, parts: AddonPart[], options: ClusterOptions): Bundle[] {
  const version = addonVersion(addon, options);
  const spec = addonSpec(addon, { version });
  const { bundles, crds } = spec;
  const helm = coreBundle('helm', chooseVersions(defaultVersions.tools, options.versions).helm);
  const isWanted = (bundle: Omit<Bundle, 'version'>): boolean =>
    bundle.files.some((file) => [crds].flat().includes(file.name)) ||
    parts.some((part) => part.bundles?.includes(bundle.name));
  const own = bundles.filter(isWanted).map((bundle) => ({ ...bundle, version }));
  return manifestsOfAddon(spec).some(isChart) ? [...own, helm] : own;
}

/** The programs that a cluster starts with or, with `all`, those that start on demand too. */
export function getLocalPrograms(options: ClusterOptions, task: Task, all = false): Promise<Programs> {
  if (process.platform !== 'linux') {
    throw new EnvironmentError('NOT_LINUX', 'the local environment runs only on Linux. Use --env k3s.');
  }
  const { etcd, kubernetes, kwok } = localVersions(options);
  requireSupported(kubernetes);
  const addons = definitionsOf(options).flatMap((addon) => {
    const parts = addonSpec(addon).local.parts.filter((part) => all || startsAtBoot(part, options));
    return bundlesOf(addon, parts, options);
  });
  return getPrograms(
    [coreBundle('etcd', etcd), coreBundle('kubernetes', kubernetes), ...addons, coreBundle('kwok', kwok)],
    options,
    task,
  );
}

/** The version that Go built into a program, if it did. */
async function builtVersionOf(path: string): Promise<string | undefined> {
  const bytes = await readFile(path);
  const start = bytes.lastIndexOf('\nmod\t');
  const [, version] = /^\nmod\t\S+\t(v\d\S*)/.exec(bytes.toString('latin1', Math.max(start, 0), start + 300)) ?? [];
  return version?.startsWith('v0.0.0') ? undefined : version;
}

/** What a report calls the program `file` of `name`. One from --bin-dir goes by its own version, the declared one, or its digest. */
export async function reportedVersion(name: string, file: string, options: ClusterOptions): Promise<string> {
  const [given, chosen = ''] = [findGiven({ name: file }, options), localVersions(options)[name]];
  if (!given) return chosen;
  return (await builtVersionOf(given)) ?? (options.versions?.[name] ? chosen : digestOfProgram(given));
}

const digests = new Map<string, string>();

function digestOfProgram(path: string): string {
  const key = `${path} ${statSync(path).mtimeMs}`;
  if (!digests.has(key)) digests.set(key, createHash('sha256').update(readFileSync(path)).digest('hex'));
  return `sha256:${digests.get(key)?.slice(0, 12)}`;
}

/** The add-ons' programs that --bin-dir holds, each with the start of its SHA-256, which tells one build from another. */
export function buildsOf(options: ClusterOptions): string[] {
  const { binDir } = options;
  if (binDir === undefined) return [];
  return definitionsOf(options)
    .flatMap(filesOfAddon)
    .flatMap((name) => {
      const path = resolve(binDir, name);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [`${name} ${digestOfProgram(path)}`] : [];
    });
}
