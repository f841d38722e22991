// The pins of the gate's sides. A stranger's lock must not lead the gate to a host that the base does not know, and what
// is already wrong with the base's lock must not stop a change.

import { isDeepStrictEqual } from 'node:util';
import { codeOf, InputError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { type Entry, entriesIn, type Lock, lockOrNone, readLock } from '../../read/config/lock.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import type { Configs } from '../check/gate/configs.js';
import { attempt } from '../check/site.js';
import { keyOfEntry } from './cache.js';
import { type Pinned, pinnedBy, withCrdsOf } from './pinned.js';

type Workspaces = Record<'tip' | 'old' | 'head', Workspace>;

export async function gatePins(
  workspaces: Workspaces,
  configs: Configs,
  isOffline: boolean,
  warnings: string[],
  task: Task,
): Promise<{ old: Pinned; head: Pinned }> {
  const hosts = configs.tip.hosts ?? [];
  const [tip, old] = [lockOrNone(workspaces.tip), lockOrNone(workspaces.old)];
  const inherited = [tip, old].flatMap(entriesIn);
  const head = withKnownHosts(
    lockOfChange(workspaces, configs, warnings),
    [...hosts, ...inherited.flatMap(hostOf)],
    warnings,
  );

  const leaveOut = ({ message }: Error): void => void warnings.push(`A pin of the base is left out: ${message}`);
  const onLost = (error: Error, entry: Entry): void => {
    const isInherited = inherited.some((each) => keyOfEntry(each) === keyOfEntry(entry));
    if (!isInherited || codeOf(error) !== 'LOCK') throw error;
    leaveOut(error);
  };
  const pinned = await pinnedBy(head, { hosts, isOffline, task, onLost });
  if (isDeepStrictEqual(old, head)) return { old: pinned, head: pinned };
  // Without its old pin an example was skipped, so it blocks if it fails under the new one.
  return { old: await pinnedBy(old, { hosts, isOffline, task, onLost: leaveOut }), head: pinned };
}

function lockOfChange(workspaces: Workspaces, configs: Configs, warnings: string[]): Lock {
  const readAt = (side: 'old' | 'head'): Lock | InputError =>
    attempt(() => withCrdsOf(readLock(workspaces[side]), configs[side]));
  const [old, head] = [readAt('old'), readAt('head')];
  if (!(head instanceof InputError)) return head;
  if (!(old instanceof InputError) || old.message !== head.message) throw head;
  warnings.push(`In the base too, ${head.message}`);
  return lockOrNone(workspaces.head);
}

/** The catalogue's address is not the lock's to choose. */
const hostOf = ({ section, name }: Entry): string[] => (section === 'catalog' ? [] : [new URL(name).hostname]);

function withKnownHosts(lock: Lock, known: string[], warnings: string[]): Lock {
  const kept = structuredClone(lock);
  for (const entry of entriesIn(lock).filter((each) => hostOf(each).some((host) => !known.includes(host)))) {
    warnings.push(
      `${entry.name} is used once this is merged: neither the base's lock nor its \`hosts\` names that host.`,
    );
    delete kept[entry.section][entry.name];
  }
  return kept;
}
