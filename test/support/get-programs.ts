import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { CONFORMANCE_VERSIONS, LOCAL } from './options.js';

/** Fills the cache before any test's clock starts, since the first build takes minutes. */
export async function setup(): Promise<void> {
  if (process.env.CONFORMANCE_ENV === 'k3s') return;
  const notice = (line: string) => console.error(line);
  await getLocalPrograms(
    { ...LOCAL, versions: CONFORMANCE_VERSIONS },
    { signal: new AbortController().signal, progress() {}, notice },
    true,
  );
}
