// From a lock to what a run reads of it.
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import type { Fields } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import type { FetchedCrds } from '../../plan/fixtures.js';
import { type Lock, readLock } from '../../read/config/lock.js';
import { remoteCrdsOf } from '../../read/config/remote-crds.js';
import type { Config } from '../../read/config/schema.js';
import { parseGitFolder } from '../../read/reader/git-folder.js';
import { textsBuiltFrom } from '../../read/reader/kustomization.js';
import type { RemoteFile } from '../../read/reader/remote.js';
import { decode } from '../../read/workspace/encoding.js';
import type { Workspace } from '../../read/workspace/workspace.js';
import { keyOfEntry } from './cache.js';
import { filesOfChart } from './charts.js';
import { crdsIn } from './fetched-crds.js';
import { type Obtained, type Obtaining, obtain } from './obtain.js';

export interface Pinned {
  /** The manifests, charts and kustomizations, by their names in the lock. */
  files: Map<string, RemoteFile>;
  crds: FetchedCrds;
}

export function pinnedFor(workspace: Workspace, config: Config, isOffline: boolean, task: Task): Promise<Pinned> {
  return pinnedBy(withCrdsOf(readLock(workspace), config), { hosts: config.hosts ?? [], isOffline, task });
}

/** The lock, with just the sources of CRDs that the config names. Throws if one of those has no pin. */
export function withCrdsOf(lock: Lock, config: Config): Lock {
  const pins = remoteCrdsOf(config).map((url) => {
    const pin = lock.crds[url];
    if (pin && !pin.absent) return [url, pin];
    const problem = pin ? 'held no CRD when the lock was written. Mend it, and run' : 'is not pinned. Run';
    throw new InputError(
      'NO_PIN',
      `${url}, in the config's \`crds\`, ${problem} \`docprobe lock${pin ? ' --update' : ''}\`.`,
    );
  });
  return { ...lock, crds: Object.fromEntries(pins) };
}

export async function pinnedBy(lock: Lock, obtaining: Obtaining): Promise<Pinned> {
  const pinned: Pinned = { files: new Map(), crds: { manifests: [], crds: [], catalog: [] } };
  const entries = await obtain(lock, obtaining);
  // Of two installs' copies of a CRD the last is served, and that should be the later version's.
  const sorted = entries.toSorted((a, b) => sortKeyOf(a).localeCompare(sortKeyOf(b), 'en', { numeric: true }));
  for (const entry of sorted) {
    const { file, crds } = contentOf(entry);
    if (file) pinned.files.set(entry.name, file);
    pinned.crds[entry.section === 'crds' || entry.section === 'catalog' ? entry.section : 'manifests'].push(...crds);
  }
  return pinned;
}

/** The config's `crds` keep their own order. */
const sortKeyOf = ({ section, name }: Obtained): string => (section === 'crds' ? '' : name);

function contentOf(entry: Obtained): { file?: RemoteFile; crds: Fields[] } {
  const { section, name, bytes, sha256 = '' } = entry;
  const key = keyOfEntry(entry);
  if (section === 'crds' || section === 'catalog') return { crds: bytes ? crdsIn(bytes, key) : [] };
  if (!bytes) return { file: { is: 'absent' }, crds: [] };
  switch (section) {
    case 'manifests': {
      const crds = crdsIn(bytes, key);
      return {
        crds,
        file: crds.length > 0 ? installOf(bytes) : { is: 'text', text: decode(bytes).replace(/\r\n?/g, '\n') },
      };
    }
    case 'charts': {
      const files = filesOfChart(bytes) ?? {};
      const ofCrds = Object.entries(files).filter(([path]) => /^(?:charts\/[^/]+\/)*crds\//.test(path));
      return {
        file: { is: 'chart', files, sha256 },
        crds: ofCrds.flatMap(([path, content]) => crdsIn(content, `${key}/${path}`)),
      };
    }
    case 'kustomizations': {
      const texts = Object.entries<string>(JSON.parse(bytes.toString()));
      const used = textsBuiltFrom(parseGitFolder(name)?.path ?? '.', new Map(texts));
      const crds = crdsIn(Buffer.from(used.join('\n---\n')), key);
      const files = Object.fromEntries(texts.map(([path, text]) => [path, Buffer.from(text)]));
      // Before it is built, an install's objects lack their final names.
      return { crds, file: crds.length > 0 ? { is: 'install', documentsNamed: () => [] } : { is: 'folder', files } };
    }
  }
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
