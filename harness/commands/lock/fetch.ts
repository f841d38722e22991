// Gets what the lock's entries name, into the cache.
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { messageOf } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import type { Task } from '../../base/task.js';
import { getDocument } from '../../cluster/programs/releases/download.js';
import { DownloadError } from '../../cluster/programs/releases/http.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Entry, Pin } from '../../read/config/lock.js';
import { parseGitFolder } from '../../read/reader/git-folder.js';
import { digestOf, keep, keyOfEntry } from './cache.js';
import { fetchChart, filesOfChart } from './charts.js';
import { crdsIn } from './fetched-crds.js';
import { withRemote } from './git-remote.js';

const CATALOG = 'https://github.com/CustomResourceDefinition/catalog';
const AT_ONCE = 8;
const UNREACHABLE = /EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED/;

export const catalogUrl = (): string | undefined =>
  process.env.DOCPROBE_CRD_CATALOG === 'off' ? undefined : process.env.DOCPROBE_CRD_CATALOG || CATALOG;

const ABSENT: Pin = { absent: true };

function kept({ section, name }: Entry, pin: Pin, bytes: Buffer): Pin {
  const entry = { section, name, ...pin };
  // A forge answers the address of a file's page with HTML.
  if ((section === 'crds' || section === 'catalog') && crdsIn(bytes, keyOfEntry(entry)).length === 0) return ABSENT;
  keep(entry, bytes);
  return pin;
}

/** Undefined for a plain file. An entry that has a commit is read there, and not at the ref in its name. */
function placeInGit({ section, name, commit }: Entry): { url: string; ref: string; path: string } | undefined {
  const isFolder = section === 'kustomizations' || (section === 'crds' && name.lastIndexOf('//') > name.indexOf('//'));
  const place =
    section === 'catalog'
      ? { url: catalogUrl() ?? '', path: `definitions/${name}.yaml`, ref: undefined }
      : isFolder && parseGitFolder(name);
  return place ? { ...place, ref: commit ?? place.ref ?? 'HEAD' } : undefined;
}

/** One failure does not keep the others from being fetched. A repository is fetched once for all of its entries. */
export async function fetchAll<T extends Entry>(
  all: T[],
  hosts: string[],
  task: Task,
): Promise<Map<T, Pin | DownloadError>> {
  const results = new Map<T, Pin | DownloadError>();
  const fetchGroup = async (group: T[]): Promise<void> => {
    const [first] = group as [T];
    const place = placeInGit(first);
    if (!place) return void results.set(first, await fetchOne(first, hosts, task));
    // The catalogue's address is the user's own choice, and may be a folder.
    const url = URL.parse(place.url) ?? pathToFileURL(place.url);
    await withRemote(
      url,
      place.ref,
      first.section === 'catalog' ? undefined : hosts,
      task,
      async ({ commit, read, readFolder }) => {
        for (const each of group) {
          const path = placeInGit(each)?.path ?? '';
          // A kustomization's bases are in its top folder, as a rule.
          const bytes = await (each.section === 'kustomizations' ? readFolder(path.replace(/\/.*/, '')) : read(path));
          results.set(each, bytes ? kept(each, { commit }, bytes) : ABSENT);
        }
      },
    );
  };
  const groups = groupBy(all, (each) => {
    const place = placeInGit(each);
    return `${each.section} ${place ? `${place.url} ${place.ref}` : each.name}`;
  });
  // Each try at a host that cannot be reached is retried for seconds, and a site may name it a hundred times.
  const unreachable = new Map<string | undefined, string>();
  const unlessUnreachable = async (group: T[]): Promise<void> => {
    const url = group[0]?.section === 'catalog' ? null : URL.parse(group[0]?.name ?? '');
    const why = url && unreachable.get(url.host);
    if (why) throw new DownloadError(url, why);
    await fetchGroup(group).catch((error) => {
      const code = UNREACHABLE.exec(messageOf(error))?.[0];
      if (code && url && messageOf(error).includes(url.host))
        unreachable.set(url.host, `its host cannot be reached (${code})`);
      throw error;
    });
  };
  const inTurn = pLimit(AT_ONCE);
  await Promise.all(
    [...groups.values()].map((group) =>
      inTurn(() => unlessUnreachable(group)).catch((error) => {
        if (!(error instanceof DownloadError)) throw error;
        for (const each of group.filter((one) => !results.has(one))) results.set(each, error);
      }),
    ),
  );
  return results;
}

async function fetchOne(entry: Entry, hosts: string[], task: Task): Promise<Pin> {
  const { section, name, version } = entry;
  const url = new URL(name);
  task.progress(`Fetching ${name}`);
  try {
    if (section !== 'charts') {
      const { bytes } = await getDocument(url, {}, task, { maxBytes: LIMITS.pinBytes, hosts });
      return kept(entry, { sha256: digestOf(bytes) }, bytes);
    }
    const { bytes, ...chart } = await fetchChart(name, version, hosts, task);
    if (!filesOfChart(bytes)) throw new DownloadError(url, 'it is no chart, or is over a limit on its files');
    return kept(entry, { sha256: digestOf(bytes), ...chart }, bytes);
  } catch (error) {
    if (error instanceof DownloadError && [404, 410].includes(error.refusal?.status ?? 0)) return ABSENT;
    throw error;
  }
}
