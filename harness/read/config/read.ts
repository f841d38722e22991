import { InputError } from '../../base/errors.js';
import { oneVersionEach } from '../../cluster/versions.js';
import { LIMITS } from '../../model/source/limits.js';
import { isUrl } from '../reader/files.js';
import { type Location, locationOf } from '../workspace/location.js';
import { configPath } from '../workspace/patterns.js';
import { readText, type Workspace } from '../workspace/workspace.js';
import type { Config, WrittenConfig } from './schema.js';

/** The names of the root's own config. The first that exists is read. */
export const CONFIG_FILES = ['docprobe.yaml', 'docprobe.yml'] as const;

/** The file that --config names, else the root's own. */
export function configLocation(root: string, workspace: Workspace, given: string | undefined): Location {
  if (given !== undefined) return locationOf(root, given);
  return { path: configFilesIn(workspace)[0] ?? CONFIG_FILES[0] };
}

/** The root's configs in any letter case, since some disks ignore it. The first is read. */
export function configFilesIn(workspace: Workspace): string[] {
  const names = (workspace.list('.') ?? [])
    .map(({ name }) => name)
    .sort()
    .reverse();
  return CONFIG_FILES.flatMap((wanted) => names.filter((name) => name.toLowerCase() === wanted));
}

export const configTextAt = (workspace: Workspace, { path, outside = workspace }: Location): string | undefined =>
  readText(outside, path, LIMITS.pageBytes);

/** A file that is absent is an empty config, unless it `isRequired`. */
export async function readConfig(workspace: Workspace, location: Location, isRequired: boolean): Promise<Config> {
  const text = configTextAt(workspace, location);
  if (text !== undefined)
    return inOneSpelling((await import('./parse.js')).parseConfig(text, location.path), location.path);
  if (isRequired) throw new InputError('CONFIG', `the config file ${location.path} does not exist. Check --config.`);
  return {};
}

function inOneSpelling(config: WrittenConfig, name: string): Config {
  const { addons = {}, versions = {}, crds, setup, urls } = config;
  const choices: [string, string | boolean][] = Array.isArray(addons)
    ? addons.map((addon) => [addon, true])
    : Object.entries(addons);
  const pins = choices.map(([addon, choice]): [string, string | undefined] => [
    addon,
    typeof choice === 'string' ? choice : undefined,
  ]);
  return {
    ...config,
    addons: Object.fromEntries(choices.map(([addon, choice]) => [addon, choice !== false])),
    versions: oneVersionEach([...Object.entries(versions), ...pins], `\`versions\` and \`addons\` in ${name}`),
    crds: crds?.map((entry) => (isUrl(entry) ? entry : configPath(entry))),
    setup: setup?.map(configPath),
    urls: urls && Object.fromEntries(Object.entries(urls).map(([prefix, folder]) => [prefix, configPath(folder)])),
  };
}
