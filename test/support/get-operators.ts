import { ADDON_NAMES } from '../../harness/addons/names.js';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { readAddonFiles } from '../../harness/commands/check/own-addons.js';
import { JOBSET_FILE } from './bundles.js';
import { LOCAL, OLDEST } from './options.js';

/** Builds the other add-ons' programs before any test's clock starts. The conformance suite needs none of them. */
export async function setup(): Promise<void> {
  if (process.env.CONFORMANCE_ENV) return;
  const task = { signal: new AbortController().signal, progress() {}, notice: console.error };
  await getLocalPrograms({ ...LOCAL, versions: OLDEST }, task, true);
  await getLocalPrograms(
    { ...LOCAL, addons: [...ADDON_NAMES], ownAddons: await readAddonFiles([JOBSET_FILE]) },
    task,
    true,
  );
}
