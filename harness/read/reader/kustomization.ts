import { posix } from 'node:path';
import { listAt, stringAt } from '../../base/json.js';
import { parseYaml, YamlProblem } from './yaml/parse.js';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml'];

export const isKustomization = (path: string): boolean => KUSTOMIZATION_FILES.includes(posix.basename(path));

/** The files that a kustomization uses as patches, from its own folder. */
export function patchFilesOf(text: string): string[] {
  try {
    const kustomization = parseYaml(text)[0]?.value;
    const patches = ['patches', 'patchesStrategicMerge', 'patchesJson6902'].flatMap((key) =>
      listAt(kustomization, key),
    );
    return patches.flatMap((patch) => stringAt(patch, 'path') ?? stringAt(patch) ?? []);
  } catch (problem) {
    if (problem instanceof YamlProblem) return [];
    throw problem;
  }
}
