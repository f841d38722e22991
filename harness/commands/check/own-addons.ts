// The add-ons that --addon names by their files.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Addons } from '../../addons/addons.js';
import { builtInAddons } from '../../addons/built-in.js';
import { ADDON_NAMES } from '../../addons/names.js';
import { ownAddon } from '../../addons/own/own.js';
import type { AddonFile } from '../../addons/own/schema.js';
import { codeOf, InputError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { addonSpec, builtIn, filesOfAddon, manifestsOfAddon } from '../../cluster/addon-spec.js';
import type { AddonDefinition, ClusterOptions } from '../../cluster/cluster.js';
import { crdsOf } from '../../cluster/local/crd-bodies.js';
import { bundlesOf } from '../../cluster/local/programs.js';
import { getPrograms } from '../../cluster/programs/programs.js';
import { type Location, locationOf } from '../../read/workspace/location.js';

export async function readAddonFiles(paths: string[], binDir?: string): Promise<AddonDefinition[]> {
  if (paths.length === 0) return [];
  const [{ parseWith }, { addonFileSchema }, { definitionOf }] = await Promise.all([
    import('../../read/config/parse.js'),
    import('../../addons/own/schema.js'),
    import('../../addons/own/spec.js'),
  ]);
  const taken = ADDON_NAMES.map(builtIn).flatMap(filesOfAddon);
  return [...new Set(paths)].map((path) => {
    const file = parseWith(addonFileSchema, readAddonFile(path), path, 'docs/addon-file.md');
    const problem = problemWith(file, dirname(path), taken, binDir);
    if (problem) throw new InputError('ADDON', `${path}: ${problem}`);
    taken.push(file.program ?? file.name);
    return definitionOf(file, resolve(dirname(path)));
  });
}

function readAddonFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (cause) {
    throw new InputError('ADDON', `cannot read the add-on ${path} (${codeOf(cause)}). Check --addon.`, { cause });
  }
}

/** `taken` are the names of other add-ons' programs. */
function problemWith(file: AddonFile, folder: string, taken: string[], binDir?: string): string | undefined {
  const { program = file.name, module, image, crds, webhooks, chart, images = [] } = file;
  if (taken.includes(program)) return `another add-on has a program named ${program}. Set \`program\` to another name.`;
  if (!module && !image && !chart && !(binDir && existsSync(join(binDir, program))))
    return `nothing says where its program is. Give --bin-dir a folder that holds ${program}, or name a \`module\` or an \`image\`.`;
  const paths = [...(module ? [] : [crds, webhooks].flat()), chart, ...images.filter((each) => /\.tar\b/.test(each))];
  const absent = paths.find((path) => path && !existsSync(resolve(folder, path)));
  return absent && `${absent} does not exist. Its path starts from the folder of this file.`;
}

/** The files of the user's own add-ons, with the CRDs and webhooks that they name by path. */
export function addonFilesOf(
  root: string,
  { ownAddons = [], addonFiles = [] }: { ownAddons?: AddonDefinition[]; addonFiles?: string[] },
): Location[] {
  const manifests = ownAddons.flatMap((addon) => {
    const spec = addonSpec(addon);
    return [...manifestsOfAddon(spec), spec.k3s?.chart.folder ?? ''].filter(isAbsolute);
  });
  return [...addonFiles, ...manifests].map((path) => locationOf(root, path));
}

/** What is known of the add-ons of a cluster. The kinds of a user's own are read from its CRDs. */
export async function addonsOf(options: ClusterOptions, task: Task): Promise<Addons> {
  const { addons, ownAddons = [] } = options;
  const idle = ownAddons.map((addon) => addonSpec(addon)).find(({ local }) => local.parts.length === 0);
  if (idle && options.env === 'local')
    throw new InputError(
      'ADDON',
      `the add-on ${idle.title} has only a chart. Use --env k3s, or give its file \`args\`.`,
    );
  const own = ownAddons.map(async (addon) => {
    const programs = await getPrograms(bundlesOf(addon, [], options), options, task);
    return ownAddon(addon.name, addonSpec(addon), await crdsOf([addonSpec(addon)], programs));
  });
  return builtInAddons(addons, await Promise.all(own), options.versions);
}
