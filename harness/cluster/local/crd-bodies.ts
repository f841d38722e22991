import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { Fields } from '../../data/json.js';
import { withoutDescriptions } from '../../kube/crds.js';
import { isCrd } from '../../kube/discovery.js';
import { cachedJson } from '../../runtime/cache.js';
import { InputError } from '../../runtime/errors.js';
import type { AddonSpec } from '../addon-spec.js';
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
  const path = programs[name] ?? name;
  const paths = (await stat(path)).isDirectory() ? (await readdir(path)).map((each) => join(path, each)) : [path];
  const files = paths.filter((each) => each === path || /\.ya?ml$/.test(each));
  const stamps = await Promise.all(files.map((file) => stat(file).then(({ size, mtimeMs }) => [file, size, mtimeMs])));
  return cachedJson('crds', stamps, async () => (await Promise.all(files.map(objectsIn))).flat());
}

async function objectsIn(file: string): Promise<Fields[]> {
  return parseAllDocuments(await readFile(file, 'utf8')).map((document) => {
    const [error] = document.errors;
    if (error) throw new InputError('MANIFEST', `${file} is not valid YAML: ${error.message}`);
    return withoutDescriptions(document.toJS());
  });
}
