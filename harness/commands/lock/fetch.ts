// Gets what the lock's entries name, into a cache by digest.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { cacheFolder, PINS } from '../../base/cache.js';
import { messageOf } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import type { Task } from '../../base/task.js';
import { writeWhole } from '../../base/write-whole.js';
import { getDocument } from '../../cluster/programs/releases/download.js';
import { DownloadError } from '../../cluster/programs/releases/http.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Pin, Section } from '../../read/config/lock.js';
import { fetchChart, filesOfChart } from './charts.js';
import { withRemote } from './git-remote.js';

/** With `commit`, a repository is read there, and not at the ref that `name` gives. */
export interface Wanted {
  section: Section;
  name: string;
  commit?: string;
  /** The same for a chart's version. */
  version?: string;
}

const CATALOG = 'https://github.com/CustomResourceDefinition/catalog';
const AT_ONCE = 8;
const UNREACHABLE = /EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED/;

export const catalogUrl = (): string | undefined =>
  process.env.DOCPROBE_CRD_CATALOG === 'off' ? undefined : process.env.DOCPROBE_CRD_CATALOG || CATALOG;

const digestOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
const fileOf = (sha256: string): string => join(cacheFolder(), PINS, sha256);

/** Undefined if the cache lacks it, or holds it damaged. */
export function cached(sha256: string): Buffer | undefined {
  const bytes = existsSync(fileOf(sha256)) ? readFileSync(fileOf(sha256)) : undefined;
  return bytes && digestOf(bytes) === sha256 ? bytes : undefined;
}

function keep(bytes: Buffer | undefined, commit?: string): Pin {
  if (!bytes) return { absent: true };
  const sha256 = digestOf(bytes);
  writeWhole(fileOf(sha256), bytes);
  return { sha256, ...(commit && { commit }) };
}

/** Undefined for a plain file. */
function placeInGit({ section, name, commit }: Wanted): { url: string; ref: string; path: string } | undefined {
  if (section === 'catalog')
    return { url: catalogUrl() ?? '', ref: commit ?? 'HEAD', path: `definitions/${name}.yaml` };
  const [, url, path, ref = 'HEAD'] = /^(\w+:\/\/.+?)\/\/([^?]*)(?:\?ref=(\w[\w./+-]*))?$/.exec(name) ?? [];
  return (section === 'crds' || section === 'kustomizations') && url
    ? { url, ref: commit ?? ref, path: path || '.' }
    : undefined;
}

/** One failure does not keep the others from being fetched. A repository is fetched once for all of its entries. */
export async function fetchAll(all: Wanted[], hosts: string[], task: Task): Promise<Map<Wanted, Pin | DownloadError>> {
  const results = new Map<Wanted, Pin | DownloadError>();
  const fetchGroup = async (group: Wanted[]): Promise<void> => {
    const [first] = group as [Wanted];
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
          const bytes = await (each.section === 'kustomizations' ? readFolder(path.replace(/\/.*/, '')) : read(path));
          results.set(each, keep(bytes, commit));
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
  const unlessUnreachable = async (group: Wanted[]): Promise<void> => {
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

async function fetchOne({ section, name, version }: Wanted, hosts: string[], task: Task): Promise<Pin> {
  const url = new URL(name);
  task.progress(`Fetching ${name}`);
  if (section === 'charts') {
    const { bytes, ...chart } = await fetchChart(name, version, hosts, task);
    if (!filesOfChart(bytes)) throw new DownloadError(url, 'it is no chart, or is over a limit on its files');
    return { ...keep(bytes), ...chart };
  }
  try {
    return keep((await getDocument(url, {}, task, { maxBytes: LIMITS.pinBytes, hosts })).bytes);
  } catch (error) {
    if (error instanceof DownloadError && [404, 410].includes(error.refusal?.status ?? 0)) return keep(undefined);
    throw error;
  }
}
