// From an add-on's definition to what holds on one cluster.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { InputError } from '../base/errors.js';
import type { AddonSpec } from './addon-schema.js';
import type { AddonDefinition, ClusterOptions } from './cluster.js';
import { type Circumstances, environmentFile, resolve } from './environment-data.js';
import { chooseVersions } from './versions.js';

export const builtIn = (name: string): AddonDefinition => ({ name, data: environmentFile(`addons/${name}.yaml`) });

/** The user's own come last, since a queueing system may hold their workloads back. */
export function definitionsOf({
  addons,
  ownAddons = [],
}: Pick<ClusterOptions, 'addons' | 'ownAddons'>): AddonDefinition[] {
  return [...addons.map(builtIn), ...ownAddons];
}

export const digestOf = (data: unknown): string =>
  createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 8);

/** For what does not depend on a cluster, such as `kinds`, the circumstances can be left out. */
export function addonSpec({ data }: AddonDefinition, circumstances: Partial<Circumstances> = {}): AddonSpec {
  return resolve(data, { isolated: true, byHand: false, variables: {}, ...circumstances }) as AddonSpec;
}

export function addonVersion(addon: AddonDefinition, { versions }: Pick<ClusterOptions, 'versions'>): string {
  const { title, version, supported } = addonSpec(addon);
  const chosen = chooseVersions({ [addon.name]: version }, versions)[addon.name] ?? '';
  if (!supported || satisfies(chosen, supported, { includePrerelease: true })) return chosen;
  throw new InputError(
    'VERSION',
    `docprobe cannot run ${title} ${chosen}. Choose a version in the range ${supported}.`,
  );
}

/** The names of an add-on's programs and folders, in the cache and in --bin-dir. */
export const filesOfAddon = (addon: AddonDefinition): string[] =>
  addonSpec(addon).bundles.flatMap(({ files }) => files.map((file) => file.name));

/** Where its CRDs and webhooks are: each a bundle's file, or a path of the user's own. */
export const manifestsOfAddon = ({ crds, local }: AddonSpec): string[] =>
  [crds, local.parts.flatMap(({ webhooks }) => webhooks?.manifests ?? [])].flat();

export const isChart = (path: string): boolean => isAbsolute(path) && existsSync(join(path, 'Chart.yaml'));
