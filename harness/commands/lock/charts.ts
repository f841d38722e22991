// Finds a published chart, and unpacks it in memory.
import { gunzipSync } from 'node:zlib';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { Parser } from 'tar';
import { parse } from 'yaml';
import { at, listAt, stringAt } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import { getDocument } from '../../cluster/programs/releases/download.js';
import { DownloadError } from '../../cluster/programs/releases/http.js';
import { Repository } from '../../cluster/programs/releases/oci.js';
import { LIMITS } from '../../model/source/limits.js';
import { inside } from '../../read/workspace/workspace.js';

/** `name` is as read/reader/helm/published.ts writes it. With `version`, that one is taken and no other. */
export async function fetchChart(
  name: string,
  version: string | undefined,
  hosts: string[],
  task: Task,
): Promise<{ bytes: Buffer; version?: string }> {
  const [address = '', wanted = '*'] = name.split('#');
  const url = new URL(address);
  const get = async (from: URL): Promise<Buffer> =>
    (await getDocument(from, {}, task, { maxBytes: LIMITS.pinBytes, hosts })).bytes;
  const choose = (versions: string[]): string => {
    const range = version ?? wanted;
    const chosen = versions.includes(range) ? range : maxSatisfying(versions, range);
    if (!chosen) throw new DownloadError(url, `it has no version ${range}`, { status: 404, headers: {} });
    return chosen;
  };
  if (url.protocol === 'oci:') {
    // A registry that the user vouches for and that names a port is, as a rule, a local one with no TLS.
    const scheme = hosts.includes(url.hostname) && url.port ? 'http' : 'https';
    const repository = new Repository(url.pathname.slice(1), task, new URL(`${scheme}://${url.host}`), hosts);
    const exact = version ?? /^v?\d+\.\d+\.\d[\w.+-]*$/.exec(wanted)?.[0];
    // Helm sees only the tags that are strict semver.
    const tag = exact ?? choose((await repository.tags()).filter((each) => /^\d/.test(each)));
    return {
      bytes: await repository.read(`blobs/${await repository.chartDigest(tag)}`, LIMITS.pinBytes),
      version: tag,
    };
  }
  if (address.endsWith('.tgz')) return { bytes: await get(url) };
  const index = new URL('index.yaml', url);
  const entries = listAt(dataIn(await get(index), index), 'entries', url.pathname.split('/').at(-1) ?? '');
  const chosen = choose(entries.map((each) => String(at(each, 'version'))));
  const entry = entries.find((each) => String(at(each, 'version')) === chosen);
  const archive = URL.parse(stringAt(entry, 'urls', 0) ?? '', index.href) ?? index;
  return archive.protocol === 'oci:'
    ? fetchChart(archive.href.replace(/:[^:/]+$/, ''), chosen, hosts, task)
    : { bytes: await get(archive), version: chosen };
}

function dataIn(bytes: Buffer, url: URL): unknown {
  try {
    return parse(bytes.toString(), { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
  } catch {
    throw new DownloadError(url, 'it is not the index of a Helm repository');
  }
}

/** The first bytes of gzip and of zstd. */
const COMPRESSED = /^(?:1f8b|28b52ffd)/;

/** The regular files below the archive's one folder. Undefined if it is no chart, or is past a limit. */
export function filesOfChart(archive: Buffer): Record<string, Buffer> | undefined {
  const files = new Map<string, Buffer[]>();
  const parser = new Parser({
    onReadEntry(entry) {
      const path = entry.type === 'File' && inside(entry.path.replace(/^[^/]*\//, ''));
      const chunks: Buffer[] = [];
      if (path) files.set(path, chunks);
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  try {
    const tar = gunzipSync(archive, { maxOutputLength: LIMITS.pinBytes });
    // The parser would unpack a second layer of compression, with no limit.
    if (COMPRESSED.test(tar.toString('hex', 0, 4))) return undefined;
    parser.end(tar);
  } catch {
    return undefined;
  }
  if (!files.has('Chart.yaml') || files.size > LIMITS.filesPerChart) return undefined;
  return Object.fromEntries([...files].map(([path, chunks]) => [path, Buffer.concat(chunks)]));
}
