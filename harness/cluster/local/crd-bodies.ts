import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { cacheEntry } from '../../base/cache.js';
import { InputError } from '../../base/errors.js';
import type { Fields } from '../../base/json.js';
import { withValue } from '../../base/json.js';
import { withoutDescriptions } from '../../model/kube/crds.js';
import { isCrd } from '../../model/kube/discovery.js';
import { nameOf } from '../../model/kube/objects.js';
import type { AddonSpec } from '../addon-schema.js';
import { isChart, manifestsOfAddon } from '../addon-spec.js';
import { withConversion } from '../addon-steps.js';
import type { Programs } from '../programs/programs.js';

/** The CRDs of the add-ons, installed yet or not. */
export async function crdsOf(addons: AddonSpec[], programs: Programs): Promise<Fields[]> {
  const parts = addons.flatMap(({ local }) => local.parts);
  const all = addons.flatMap(({ crds, values }) => [crds].flat().map((each) => manifestsIn(each, programs, values)));
  const byName = new Map(
    (await Promise.all(all))
      .flat()
      .filter(isCrd)
      .map((crd) => [nameOf(crd), crd]),
  );
  return [...byName.values()].map((crd) => withConversion(crd, parts));
}

/** The objects in a folder of `programs`, or else in the file, folder or chart at this path, less their descriptions. */
export async function manifestsIn(name: string, programs: Programs, values: Fields = {}): Promise<Fields[]> {
  const stamps = stampsOf(programs[name] ?? name);
  const cached = cacheEntry<Fields[]>('crds', isChart(name) ? [stamps, values] : stamps);
  const read = async (): Promise<Fields[]> =>
    isChart(name)
      ? objectsIn(await rendered(name, values, programs), name).map((each) =>
          withValue(each, ['spec', 'conversion'], undefined),
        )
      : (await Promise.all(stamps.map(async ([file]) => objectsIn(await readFile(file, 'utf8'), file)))).flat();
  return cached.read() ?? cached.keep(await read());
}

async function rendered(chart: string, values: Fields, { helm = 'helm' }: Programs): Promise<string> {
  const { execa } = await import('execa');
  const args = ['template', 'release', chart, '--include-crds', '--skip-schema-validation', '--values=-'];
  const { failed, stdout, stderr } = await execa(helm, args, {
    input: JSON.stringify(values),
    extendEnv: false,
    reject: false,
  });
  if (failed) throw new InputError('ADDON', `helm cannot render ${chart}: ${stderr}. Check the add-on's \`values\`.`);
  return stdout;
}

/** Changes when a manifest that an add-on takes from the user's own folders does. */
export const stampOfOwnManifests = (spec: AddonSpec): unknown =>
  manifestsOfAddon(spec).filter(isAbsolute).map(stampsOf);

function stampsOf(path: string): [file: string, size: number, modifiedMs: number][] {
  const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: isChart(path), encoding: 'utf8' }) : [''];
  return names
    .filter((name) => name === '' || /\.(?:ya?ml|tpl)$/.test(name))
    .map((name) => join(path, name))
    .map((file) => {
      const { size, mtimeMs } = statSync(file);
      return [file, size, mtimeMs];
    });
}

function objectsIn(text: string, file: string): Fields[] {
  return parseAllDocuments(text).map((document) => {
    const [error] = document.errors;
    if (error) throw new InputError('MANIFEST', `${file} is not valid YAML: ${error.message}`);
    return withoutDescriptions(document.toJS() ?? {});
  });
}
