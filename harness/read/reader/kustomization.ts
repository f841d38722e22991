import { posix } from 'node:path';
import { listAt, stringAt } from '../../base/json.js';
import { inside } from '../workspace/workspace.js';
import { parseYaml, YamlProblem } from './yaml/parse.js';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomization = (path: string): boolean => KUSTOMIZATION_FILES.includes(posix.basename(path));

/** The files that a kustomization uses as patches, from its own folder. */
export function patchFilesOf(text: string): string[] {
  const patches = entriesAt(text, ['patches', 'patchesStrategicMerge', 'patchesJson6902']);
  return patches.flatMap((patch) => stringAt(patch, 'path') ?? stringAt(patch) ?? []);
}

/** The texts of the resources that the kustomization in `folder` takes, at any depth. `files` are texts by path. */
export function textsBuiltFrom(folder: string, files: Map<string, string>): string[] {
  const paths = new Set([folder]);
  // A set is iterated with what is added to it meanwhile.
  for (const path of paths) {
    const text = KUSTOMIZATION_FILES.map((name) => files.get(posix.join(path, name))).find(Boolean) ?? '';
    for (const each of entriesAt(text, ['resources', 'bases', 'components']))
      paths.add(inside(posix.join(path, String(each))) ?? folder);
  }
  return [...paths].flatMap((path) => files.get(path) ?? []);
}

function entriesAt(text: string, keys: string[]): unknown[] {
  try {
    const kustomization = parseYaml(text)[0]?.value;
    return keys.flatMap((key) => listAt(kustomization, key));
  } catch (problem) {
    if (problem instanceof YamlProblem) return [];
    throw problem;
  }
}
