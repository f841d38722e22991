import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { EnvironmentError, messageOf } from './errors.js';
import { toolVersion } from './package.js';
import { writeWhole } from './write-whole.js';

/** The folder for what can be made again: programs, and the schemas of each Kubernetes version. */
export function cacheFolder(): string {
  const { DOCPROBE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(DOCPROBE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'docprobe'));
}

/** Where this platform's programs are, within the cache. */
export const PROGRAMS = `programs/${process.platform}-${process.arch}`;

/** Where the files that locks pin are, each under its digest. */
export const PINS = 'pins';

const DERIVED = ['catalogs', 'crds', 'environments'] as const;

/** Only what docprobe put there goes, since DOCPROBE_CACHE_DIR may name a folder that holds more. */
export async function clearCache(): Promise<void> {
  for (const name of [PROGRAMS, PINS, ...DERIVED.map((each) => `derived/${each}`)]) {
    await rm(join(cacheFolder(), name), { recursive: true, force: true }).catch((cause) => {
      throw new EnvironmentError('CACHE', `cannot clear the cache: ${messageOf(cause)}. Check its permissions.`, {
        cause,
      });
    });
  }
}

/** What is kept for a `key` and this release. This cache is a convenience, so its failures are ignored. */
export function cacheEntry<T>(
  folder: (typeof DERIVED)[number],
  key: unknown,
): { read(): T | undefined; keep(made: T): T } {
  const digest = createHash('sha256')
    .update(JSON.stringify([key, toolVersion]))
    .digest('hex');
  const file = join(cacheFolder(), 'derived', folder, `${digest.slice(0, 16)}.json`);
  return {
    read() {
      try {
        return JSON.parse(readFileSync(file, 'utf8'));
      } catch {
        return undefined;
      }
    },
    keep(made) {
      try {
        writeWhole(file, JSON.stringify(made));
      } catch {
        // It is made again the next time.
      }
      return made;
    },
  };
}
