// From a lock to the files that it pins.
import { EnvironmentError, InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import type { Task } from '../../base/task.js';
import type { FetchedCrds } from '../../plan/fixtures.js';
import { type Lock, type Pin, readLock, type Section } from '../../read/config/lock.js';
import type { Config } from '../../read/config/schema.js';
import { isUrl } from '../../read/reader/files.js';
import { textsBuiltFrom } from '../../read/reader/kustomization.js';
import type { RemoteFile } from '../../read/reader/remote.js';
import { decode } from '../../read/workspace/encoding.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import { filesOfChart } from './charts.js';
import { cached, catalogUrl, fetchAll, type Wanted } from './fetch.js';
import { crdsIn } from './fetched-crds.js';

export interface Pinned {
  /** The manifests and the charts, by their names in the lock. */
  files: Map<string, RemoteFile>;
  crds: FetchedCrds;
}

const SECTIONS: Section[] = ['manifests', 'charts', 'kustomizations', 'crds', 'catalog'];

export const entriesOf = (lock: Lock): (Wanted & { pin: Pin })[] =>
  SECTIONS.flatMap((section) => Object.entries(lock[section]).map(([name, pin]) => ({ section, name, pin })));

export function pinnedFor(workspace: Workspace, config: Config, isOffline: boolean, task: Task): Promise<Pinned> {
  return pinnedBy(withCrdsOf(readLock(workspace), config), config.hosts ?? [], isOffline, task);
}

/** The lock, with just the sources of CRDs that the config names. Throws if one of those has no pin. */
export function withCrdsOf(lock: Lock, { crds = [] }: Config): Lock {
  const pins = crds.filter(isUrl).map((url) => {
    const pin = lock.crds[url];
    if (pin && 'sha256' in pin) return [url, pin];
    const problem = pin ? 'held no YAML when the lock was written. Mend it, and run' : 'is not pinned. Run';
    throw new InputError(
      'NO_PIN',
      `${url}, in the config's \`crds\`, ${problem} \`docprobe lock${pin ? ' --update' : ''}\`.`,
    );
  });
  return { ...lock, crds: Object.fromEntries(pins) };
}

/** Downloads what the cache lacks, from its pinned address. */
export async function pinnedBy(lock: Lock, hosts: string[], isOffline: boolean, task: Task): Promise<Pinned> {
  const all = entriesOf(lock).filter(({ section }) => section !== 'catalog' || catalogUrl());
  const present = all.flatMap(({ pin, ...entry }) =>
    'sha256' in pin ? [{ ...entry, ...pin, bytes: cached(pin.sha256) }] : [],
  );
  const lacking = present.filter(({ bytes }) => !bytes);
  if (isOffline && lacking[0])
    throw new EnvironmentError('OFFLINE', `the cache lacks ${lacking[0].name}. Run once without --offline.`);
  const fetched = await fetchAll(lacking, hosts, task);

  const pinned: Pinned = { files: new Map(), crds: { manifests: [], crds: [], catalog: [] } };
  for (const { section, name, pin } of all)
    if ((section === 'manifests' || section === 'kustomizations') && 'absent' in pin)
      pinned.files.set(name, { is: 'absent' });
  for (const entry of present) {
    const bytes = entry.bytes ?? cached(entry.sha256);
    if (!bytes) throw failureOf(entry, fetched.get(entry));
    if (entry.section === 'charts') {
      const files = filesOfChart(bytes) ?? {};
      pinned.files.set(entry.name, { is: 'chart', files });
      for (const [path, content] of Object.entries(files))
        if (/^(?:charts\/[^/]+\/)*crds\//.test(path))
          pinned.crds.manifests.push(...crdsIn(content, `${entry.sha256}/${path}`));
      continue;
    }
    if (entry.section === 'kustomizations') {
      const texts = Object.entries<string>(JSON.parse(bytes.toString()));
      const folder = /[^:]\/\/([^?]*)/.exec(entry.name)?.[1] ?? '.';
      const used = Buffer.from(textsBuiltFrom(folder, new Map(texts)).join('\n---\n'));
      const crds = crdsIn(used, `${entry.sha256}/${folder}`);
      const files = Object.fromEntries(texts.map(([path, text]) => [path, Buffer.from(text)]));
      pinned.crds.manifests.push(...crds);
      // Before it is built, its objects lack their final names.
      pinned.files.set(
        entry.name,
        crds.length > 0 ? { is: 'install', documentsNamed: () => [] } : { is: 'folder', files },
      );
      continue;
    }
    const crds = crdsIn(bytes, entry.sha256);
    pinned.crds[entry.section].push(...crds);
    if (entry.section !== 'manifests') continue;
    if (crds.length > 0) pinned.files.set(entry.name, installOf(bytes));
    else pinned.files.set(entry.name, { is: 'text', text: decode(bytes).replace(/\r\n?/g, '\n') });
  }
  return pinned;
}

/** An install is large, and is split only if some command changes an object that its page does not make. */
function installOf(bytes: Buffer): RemoteFile {
  let byName: Map<string, string[]> | undefined;
  const nameIn = (document: string): string | undefined =>
    /^metadata:\n(?: .*\n)*? {2}name: *["']?([\w.:-]+)/m.exec(document)?.[1];
  return {
    is: 'install',
    documentsNamed(name) {
      byName ??= groupBy(
        decode(bytes)
          .replace(/\r\n?/g, '\n')
          .split(/^---.*$/m),
        nameIn,
      );
      return byName.get(name) ?? [];
    },
  };
}

function failureOf({ name }: Wanted, result: Pin | Error | undefined): Error {
  return result instanceof Error
    ? new EnvironmentError('DOWNLOAD', `${result.message}. Try again, or run \`docprobe lock --update\`.`)
    : new InputError('LOCK', `${name} has changed since it was pinned. To take it, run \`docprobe lock --update\`.`);
}
