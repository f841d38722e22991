import { createHash } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { EnvironmentError, messageOf } from './errors.js';
import { toolVersion } from './package.js';

/** The folder for what can be made again: programs, and the schemas of each Kubernetes version. */
export function cacheFolder(): string {
  const { DOCPROBE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(DOCPROBE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'docprobe'));
}

/** Where this platform's programs are, within the cache. */
export const PROGRAMS = `programs/${process.platform}-${process.arch}`;

/** Only what docprobe put there goes, since DOCPROBE_CACHE_DIR may name a folder that holds more. */
export async function clearCache(): Promise<void> {
  for (const name of [PROGRAMS, 'derived/catalogs', 'derived/crds']) {
    await rm(join(cacheFolder(), name), { recursive: true, force: true }).catch((cause) => {
      throw new EnvironmentError('CACHE', `cannot clear the cache: ${messageOf(cause)}. Check its permissions.`, {
        cause,
      });
    });
  }
}

/** What `make` gives, made once for each `key` and release. This cache is a convenience, so its failures are ignored. */
export async function cachedJson<T>(folder: 'catalogs' | 'crds', key: unknown, make: () => Promise<T>): Promise<T> {
  const digest = createHash('sha256')
    .update(JSON.stringify([key, toolVersion]))
    .digest('hex');
  const file = join(cacheFolder(), 'derived', folder, `${digest.slice(0, 16)}.json`);
  try {
    return JSON.parse(await readFile(file, 'utf8'));
  } catch {
    const made = await make();
    await mkdir(dirname(file), { recursive: true })
      .then(() => writeFileAtomic(file, JSON.stringify(made), { fsync: false }))
      .catch(() => {});
    return made;
  }
}
