// A user's own add-on as the base has it. Judged by the change's CRDs or webhooks, a break would look like an old one.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../../base/errors.js';
import { LIMITS } from '../../../model/source/limits.js';
import { filesAt } from '../../../read/config/manifests.js';
import { isManifestFile } from '../../../read/workspace/file-types.js';
import { filesUnder } from '../../../read/workspace/find-files.js';
import type { Changes } from '../../../read/workspace/git/changes.js';
import { locationOf } from '../../../read/workspace/location.js';
import { isWithin, typeAt, type Workspace } from '../../../read/workspace/workspace.js';
import { addonFilesOf, readAddonFiles } from '../own-addons.js';
import type { Options, Unconfigured } from '../project.js';
import { attempt } from '../site.js';

/** The options for the base's side. If the change edits an add-on's files, their old contents are copied to `scratch`. */
export async function withBaseAddons(
  { root, options }: Unconfigured,
  old: Workspace,
  { paths }: Changes,
  scratch: string,
): Promise<Options> {
  const places = addonFilesOf(root, options).flatMap(({ path, outside }) => (outside ? [] : [path]));
  const isOfAddon = (path: string): boolean => places.some((place) => isWithin(path, place));
  if (![...paths.keys()].some(isOfAddon)) return options;

  // The old file may name other paths, and what was at those has then changed too.
  for (const file of [
    ...places.flatMap((path) => (typeAt(old, `${path}/Chart.yaml`) ? filesUnder(old, path) : filesAt(old, { path }))),
    ...[...paths.keys()].filter(isManifestFile),
  ]) {
    const bytes = attempt(() => old.read(file, LIMITS.fileBytes));
    if (!bytes || bytes instanceof InputError) continue;
    mkdirSync(dirname(join(scratch, file)), { recursive: true });
    writeFileSync(join(scratch, file), bytes);
  }
  const addonFiles = options.addonFiles?.map((given) => {
    const { path, outside } = locationOf(root, given);
    if (!outside) return join(scratch, path);
    throw new InputError(
      'ADDON',
      `the change edits what ${given} names, so that file must be in the root. Move it there.`,
    );
  });
  // An add-on that the base lacks, or that is broken there, served none of its kinds.
  const ownAddons = await readAddonFiles(addonFiles?.filter((file) => existsSync(file)) ?? [], options.binDir).catch(
    (error) => {
      if (error instanceof InputError) return [];
      throw error;
    },
  );
  return { ...options, ownAddons };
}
