// The pinned files on this machine.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, PINS } from '../../base/cache.js';
import { writeWhole } from '../../base/write-whole.js';
import type { Entry } from '../../read/config/lock.js';

export const digestOf = (content: Uint8Array | string): string => createHash('sha256').update(content).digest('hex');

/** The address is part of the key, so that an edited lock cannot pass one file off as another. */
export const keyOfEntry = ({ section, name, sha256, commit }: Entry): string =>
  digestOf(JSON.stringify([section, name, sha256, commit]));

const fileOf = (entry: Entry): string => join(cacheFolder(), PINS, keyOfEntry(entry));

/** Undefined if the cache lacks it, or holds it damaged. */
export function cached(entry: Entry): Buffer | undefined {
  const bytes = existsSync(fileOf(entry)) ? readFileSync(fileOf(entry)) : undefined;
  return bytes && (!entry.sha256 || digestOf(bytes) === entry.sha256) ? bytes : undefined;
}

export const keep = (entry: Entry, bytes: Buffer): void => writeWhole(fileOf(entry), bytes);
