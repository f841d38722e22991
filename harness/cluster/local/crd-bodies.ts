import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { cachedJson } from '../../cache.js';
import type { Fields } from '../../json.js';
import { withoutDescriptions } from '../../kube/crds.js';

/** The CRDs in a folder, less their descriptions. */
export async function crdsIn(folder: string): Promise<Fields[]> {
  const files = (await readdir(folder)).filter((name) => /\.ya?ml$/.test(name)).map((name) => join(folder, name));
  const stamps = await Promise.all(files.map((file) => stat(file).then(({ size, mtimeMs }) => [file, size, mtimeMs])));
  const read = async (file: string): Promise<Fields> => withoutDescriptions(parse(await readFile(file, 'utf8')));
  return cachedJson('crds', stamps, () => Promise.all(files.map(read)));
}
