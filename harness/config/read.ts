import { InputError } from '../runtime/errors.js';
import { LIMITS } from '../source/limits.js';
import { type Location, locationOf } from '../workspace/location.js';
import { configPath } from '../workspace/patterns.js';
import { readText, typeAt, type Workspace } from '../workspace/workspace.js';
import type { Config } from './schema.js';

/** The names of the root's own config. The first that exists is read. */
export const CONFIG_FILES = ['docprobe.yaml', 'docprobe.yml'] as const;

/** The file that --config names, else the root's own. */
export function configLocation(root: string, workspace: Workspace, given: string | undefined): Location {
  if (given !== undefined) return locationOf(root, given);
  return { path: CONFIG_FILES.find((name) => typeAt(workspace, name)) ?? CONFIG_FILES[0] };
}

export const configTextAt = (workspace: Workspace, { path, outside = workspace }: Location): string | undefined =>
  readText(outside, path, LIMITS.pageBytes);

/** A file that is absent is an empty config, unless it `isRequired`. */
export async function readConfig(workspace: Workspace, location: Location, isRequired: boolean): Promise<Config> {
  const text = configTextAt(workspace, location);
  if (text !== undefined) return withPlainPaths((await import('./parse.js')).parseConfig(text, location.path));
  if (isRequired) throw new InputError('CONFIG', `the config file ${location.path} does not exist. Check --config.`);
  return {};
}

function withPlainPaths(config: Config): Config {
  const { crds, setup, urls } = config;
  return {
    ...config,
    crds: crds?.map(configPath),
    setup: setup?.map(configPath),
    urls: urls && Object.fromEntries(Object.entries(urls).map(([prefix, folder]) => [prefix, configPath(folder)])),
  };
}
