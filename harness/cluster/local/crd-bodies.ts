import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Fields } from '../../data/json.js';
import { withoutDescriptions } from '../../kube/crds.js';
import { isCrd } from '../../kube/discovery.js';
import { cachedJson } from '../../runtime/cache.js';
import type { AddonSpec } from '../addon-spec.js';
import type { Programs } from '../programs/programs.js';

/** The CRDs of the add-ons, installed yet or not. */
export async function crdsOf(addons: AddonSpec[], programs: Programs): Promise<Fields[]> {
  return (await Promise.all(addons.map(({ crds }) => crdsIn(programs[crds] ?? '')))).flat().filter(isCrd);
}

/** The objects in a folder, less their descriptions. */
async function crdsIn(folder: string): Promise<Fields[]> {
  const files = (await readdir(folder)).filter((name) => /\.ya?ml$/.test(name)).map((name) => join(folder, name));
  const stamps = await Promise.all(files.map((file) => stat(file).then(({ size, mtimeMs }) => [file, size, mtimeMs])));
  const read = async (file: string): Promise<Fields> => withoutDescriptions(parse(await readFile(file, 'utf8')));
  return cachedJson('crds', stamps, () => Promise.all(files.map(read)));
}
