import { InputError } from '../../base/errors.js';
import { type Fields, fieldsAt } from '../../base/json.js';
import { LIMITS } from '../../model/source/limits.js';
import { wholeFile } from '../../model/source/snippet.js';
import { readYaml } from '../reader/yaml/read.js';
import { isManifestFile } from '../workspace/file-types.js';
import { filesUnder } from '../workspace/find-files.js';
import type { Location } from '../workspace/location.js';
import { readText, typeAt, Unreadable, type Workspace } from '../workspace/workspace.js';

/** The objects in some files, and what is wrong with the files that gave none. */
export interface Manifests {
  objects: Fields[];
  problems: string[];
}

/** The manifest files at a location. Empty when there are none. */
export function filesAt(workspace: Workspace, { path, outside = workspace }: Location): string[] {
  return typeAt(outside, path) === 'file' ? [path] : filesUnder(outside, path).filter(isManifestFile);
}

export function requireFiles(workspace: Workspace, location: Location): string[] {
  const files = filesAt(workspace, location);
  if (files.length > 0) return files;
  throw new InputError('NO_MANIFESTS', `there is no YAML at ${location.path}. Check the path in --crds or the config.`);
}

/** With `mentioning`, files that lack that word are not parsed. */
export function manifestsAt(workspace: Workspace, locations: Location[], mentioning = ''): Manifests {
  const all = locations.flatMap((location) =>
    requireFiles(workspace, location).map((file) => manifestsIn(location.outside ?? workspace, file, mentioning)),
  );
  return { objects: all.flatMap(({ objects }) => objects), problems: all.flatMap(({ problems }) => problems) };
}

function manifestsIn(workspace: Workspace, file: string, mentioning: string): Manifests {
  let text: string;
  try {
    text = readText(workspace, file, LIMITS.fileBytes) ?? '';
  } catch (error) {
    if (error instanceof Unreadable) return { objects: [], problems: [error.message] };
    throw error;
  }
  if (!text.includes(mentioning)) return { objects: [], problems: [] };
  const { actions, faults, skip } = readYaml(wholeFile(file, text), { verb: 'apply', inFile: true });
  const problem = faults[0]?.message ?? (skip?.code === 'not-a-manifest' ? undefined : skip?.message);
  const where = `${file}:${faults[0]?.place.line ?? 1}`;
  return {
    objects: actions.map(({ manifest }) => fieldsAt(manifest.value)),
    problems: problem ? [`${where}: ${problem}. Give plain manifests in --crds and the config.`] : [],
  };
}
