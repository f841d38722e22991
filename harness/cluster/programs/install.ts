import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { cacheFolder } from '../../base/cache.js';
import { codeOf, DocprobeError, EnvironmentError, messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { NotYet, waitFor } from '../../base/wait.js';
import type { SOURCE_NAMES } from '../names.js';
import type { Bundle, Source } from './bundles.js';
import { cachedFolder, fileNameOf, isCached } from './cached.js';
import { sourcesOf, sourcesWith, together } from './sources.js';

/** Long enough for another run's first build on a slow machine. */
const LOCK_WAIT_MS = 60 * 60_000;

/** Fills the cache with the bundles. Each appears whole or not at all. */
export async function installBundles(
  bundles: Bundle[],
  choice: (typeof SOURCE_NAMES)[number],
  task: Task,
): Promise<void> {
  let sources = await sourcesOf(choice);
  for (const bundle of bundles) sourcesWith(bundle, sources);
  task.notice(`Getting ${bundles.map(({ name }) => name).join(', ')} into ${cacheFolder()}. This happens once.`);
  try {
    for (const bundle of bundles) {
      const failed = await installFromAny(bundle, sourcesWith(bundle, sources), task);
      // Whatever stopped a source is likely to stop it again, and may take minutes to.
      sources = [...sources.filter((source) => !failed.includes(source)), ...failed];
    }
  } catch (cause) {
    if (cause instanceof DocprobeError || !codeOf(cause) || task.signal.aborted) throw cause;
    const advice = 'Make room or grant access there, or set DOCPROBE_CACHE_DIR to another folder.';
    throw new EnvironmentError('CACHE', `cannot write to ${cacheFolder()}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** Resolves to the sources that failed before one worked. */
async function installFromAny(bundle: Bundle, sources: Source[], task: Task): Promise<Source[]> {
  const errors: EnvironmentError[] = [];
  for (const [index, source] of sources.entries()) {
    try {
      await install(bundle, source, task);
      return sources.slice(0, index);
    } catch (error) {
      if (!(error instanceof EnvironmentError) || task.signal.aborted) throw error;
      errors.push(error);
      const [next, cause] = [sources[index + 1], error.message.split('\n')[0]?.replace(/[.:]$/, '')];
      if (next) task.notice(`Turning to ${next.name} for ${bundle.name}, after: ${cause}.`);
    }
  }
  throw together(errors);
}

async function install(bundle: Bundle, source: Source, task: Task): Promise<void> {
  const folder = cachedFolder(bundle);
  await mkdir(dirname(folder), { recursive: true });
  const release = await acquire(folder, task);
  // The lock makes this name ours, and whatever a killed run left under it is stale.
  const staging = `${folder}.partial`;
  try {
    if (isCached(bundle)) return;
    await rm(staging, { recursive: true, force: true });
    await mkdir(staging);
    await source.install(bundle, staging, task);
    const files = bundle.files.map(fileNameOf);
    const made = await readdir(staging);
    const absent = files.find((file) => !made.includes(file));
    if (absent) {
      throw new EnvironmentError('INSTALL', `${bundle.name} ${bundle.version} has no ${absent}. Try another version.`);
    }
    for (const extra of made.filter((file) => !files.includes(file)))
      await rm(join(staging, extra), { recursive: true });
    await rm(folder, { recursive: true, force: true });
    await rename(staging, folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
    await release();
  }
}

function acquire(folder: string, task: Task): Promise<() => Promise<void>> {
  const attempt = async (): Promise<(() => Promise<void>) | NotYet> => {
    try {
      // A lock is lost when the machine sleeps through its renewal. The install may still finish, so go on.
      const release = await lock(folder, { realpath: false, stale: 20_000, onCompromised: () => {} });
      return () => release().catch(() => {});
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
      task.progress(`Waiting for another docprobe to install ${folder}`);
      return new NotYet('it is locked');
    }
  };
  return waitFor(`another docprobe to install ${folder}`, attempt, { timeoutMs: LOCK_WAIT_MS, signal: task.signal });
}
