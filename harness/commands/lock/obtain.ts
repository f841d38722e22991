// The bytes of a lock's entries: from the cache, or else from their pinned addresses.
import { EnvironmentError, InputError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { type Entry, entriesIn, type Lock } from '../../read/config/lock.js';
import { cached } from './cache.js';
import { catalogUrl, fetchAll } from './fetch.js';

export interface Obtaining {
  hosts: string[];
  isOffline: boolean;
  task: Task;
  /** Told of an entry that is not to be had, which is then left out. By default the error is thrown. */
  onLost?(error: Error, entry: Entry): void;
}

/** An absent entry has no bytes. */
export type Obtained = Entry & { bytes?: Buffer };

export async function obtain(lock: Lock, { hosts, isOffline, task, onLost }: Obtaining): Promise<Obtained[]> {
  const all = entriesIn(lock)
    .filter(({ section }) => section !== 'catalog' || catalogUrl())
    .map((entry) => ({ ...entry, bytes: cached(entry) }));
  const lacking = all.filter(({ bytes, absent }) => !bytes && !absent);
  if (isOffline && lacking[0])
    throw new EnvironmentError('OFFLINE', `the cache lacks ${lacking[0].name}. Run once without --offline.`);
  for (const [entry, result] of await fetchAll(lacking, hosts, task)) {
    entry.bytes = cached(entry);
    if (entry.bytes) continue;
    const error =
      result instanceof Error
        ? new EnvironmentError('DOWNLOAD', `${result.message}. Try again, or run \`docprobe lock --update\`.`)
        : new InputError(
            'LOCK',
            `${entry.name} has changed since it was pinned. To take it, run \`docprobe lock --update\`.`,
          );
    if (!onLost) throw error;
    onLost(error, entry);
  }
  return all.filter(({ bytes, absent }) => bytes || absent);
}
