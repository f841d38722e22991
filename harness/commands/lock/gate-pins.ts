// The pins of the gate's sides. A stranger's lock must not lead the gate to a host that the base does not know.

import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { type Lock, lockOrNone, readLock } from '../../read/config/lock.js';
import type { Config } from '../../read/config/schema.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import { type Pinned, pinnedBy, withCrdsOf } from './pinned.js';

/** `hosts` are the base's, and `config` is the change's own. */
export async function gatePins(
  workspaces: Record<'tip' | 'old' | 'head', Workspace>,
  hosts: string[],
  config: Config,
  isOffline: boolean,
  warnings: string[],
  task: Task,
): Promise<{ old: Pinned; head: Pinned }> {
  const [tip, old, head] = [
    lockOrNone(workspaces.tip),
    lockOrNone(workspaces.old),
    withCrdsOf(readLock(workspaces.head), config),
  ];
  const hostOf = (url: string): string => new URL(url).hostname;
  const urls = [tip, old].flatMap((lock) =>
    Object.keys({ ...lock.manifests, ...lock.charts, ...lock.kustomizations, ...lock.crds }),
  );
  const known = new Set([...hosts, ...urls.map(hostOf)]);
  const allowed = (pins: Lock['manifests']): Lock['manifests'] =>
    Object.fromEntries(
      Object.entries(pins).filter(([url]) => {
        if (!known.has(hostOf(url)))
          warnings.push(
            `${url} is used once this is merged: neither the base's lock nor its \`hosts\` names that host.`,
          );
        return known.has(hostOf(url));
      }),
    );
  const next = {
    ...head,
    manifests: allowed(head.manifests),
    charts: allowed(head.charts),
    kustomizations: allowed(head.kustomizations),
    crds: allowed(head.crds),
  };
  const pinned = await pinnedBy(next, hosts, isOffline, task);
  if (isDeepStrictEqual(old, next)) return { old: pinned, head: pinned };
  // A change that renews a pin must not fail because the old file is gone from its address.
  const before = await pinnedBy(old, hosts, isOffline, task).catch((error) => {
    if (codeOf(error) !== 'LOCK') throw error;
    warnings.push("A file that the base pins has changed at its address, so both sides use this change's pins.");
    return pinned;
  });
  return { old: before, head: pinned };
}
