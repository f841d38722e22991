import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { cacheEntry } from '../../base/cache.js';
import { InputError } from '../../base/errors.js';
import type { Fields } from '../../base/json.js';
import { withoutDescriptions } from '../../model/kube/crds.js';
import { isCrd } from '../../model/kube/discovery.js';
import type { AddonSpec } from '../addon-schema.js';
import { withConversion } from '../addon-steps.js';
import type { Programs } from '../programs/programs.js';

/** The CRDs of the add-ons, installed yet or not. */
export async function crdsOf(addons: AddonSpec[], programs: Programs): Promise<Fields[]> {
  const parts = addons.flatMap(({ local }) => local.parts);
  const all = await Promise.all(addons.map(({ crds }) => manifestsIn(crds, programs)));
  return all.flat().flatMap((each) => (isCrd(each) ? [withConversion(each, parts)] : []));
}

/** The objects in a folder of `programs`, or else in the file or folder at this path, less their descriptions. */
export async function manifestsIn(name: string, programs: Programs): Promise<Fields[]> {
  const stamps = stampsOf(programs[name] ?? name);
  const cached = cacheEntry<Fields[]>('crds', stamps);
  return cached.read() ?? cached.keep((await Promise.all(stamps.map(([file]) => objectsIn(file)))).flat());
}

/** Changes when a manifest that an add-on takes from the user's own folders does. */
export function stampOfOwnManifests({ crds, local }: AddonSpec): unknown {
  const names = [crds, ...local.parts.flatMap(({ webhooks }) => webhooks?.manifests ?? [])];
  return names.filter((name) => isAbsolute(name)).map(stampsOf);
}

function stampsOf(path: string): [file: string, size: number, modifiedMs: number][] {
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((each) => join(path, each)) : [path];
  return paths
    .filter((each) => each === path || /\.ya?ml$/.test(each))
    .map((file) => {
      const { size, mtimeMs } = statSync(file);
      return [file, size, mtimeMs];
    });
}

async function objectsIn(file: string): Promise<Fields[]> {
  return parseAllDocuments(await readFile(file, 'utf8')).map((document) => {
    const [error] = document.errors;
    if (error) throw new InputError('MANIFEST', `${file} is not valid YAML: ${error.message}`);
    return withoutDescriptions(document.toJS());
  });
}
