import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { LOCAL } from './options.js';

/** Fills the cache before any test's clock starts, since the first build takes minutes. */
export async function setup(): Promise<void> {
  if (process.env.CONFORMANCE_ENV === 'k3s') return;
  const notice = (line: string) => console.error(line);
  const versions = process.env.CONFORMANCE_KAI_VERSION ? { kai: process.env.CONFORMANCE_KAI_VERSION } : {};
  await getLocalPrograms({ ...LOCAL, versions }, { signal: new AbortController().signal, progress() {}, notice }, true);
}
