import { getLocalPrograms, localVersions } from '../../harness/cluster/local/programs.js';
import { getTool } from '../../harness/cluster/programs/tools.js';
import { CONFORMANCE_VERSIONS, LOCAL } from './options.js';

/** Fills the cache before any test's clock starts, since the first build takes minutes. */
export async function setup(): Promise<void> {
  if (process.env.CONFORMANCE_ENV === 'k3s') return;
  const notice = (line: string) => console.error(line);
  const task = { signal: new AbortController().signal, progress() {}, notice };
  const options = { ...LOCAL, versions: CONFORMANCE_VERSIONS };
  await getLocalPrograms(options, task, true);
  await getTool('kubectl', localVersions(options).kubernetes, options, task);
}
