import { parse } from 'yaml';
import { listAt, stringAt } from '../../../base/json.js';
import type { Task } from '../../../base/task.js';
import { download, getDocument } from './download.js';
import { DownloadError } from './http.js';
import { addressOf, baseOf, type Publisher } from './publishers.js';

/** Saves a chart from a Helm repository, whose index is at `path` below the publisher's address. */
export async function saveIndexedChart(
  {
    publisher,
    repository: path,
    name,
    version,
  }: { publisher: Publisher; repository: string; name: string; version: string },
  file: string,
  task: Task,
): Promise<void> {
  const index = new URL(path, baseOf(publisher));
  const { bytes } = await getDocument(index, {}, task);
  const entries = listAt(parse(bytes.toString(), { logLevel: 'silent' }), 'entries', name);
  const entry = entries.find((each) => stringAt(each, 'version') === version);
  const [address = '', sha256] = [stringAt(entry, 'urls', 0), stringAt(entry, 'digest')];
  const home = `${addressOf(publisher)}/`;
  if (!sha256 || !address.startsWith(home)) throw new DownloadError(index, `it has no ${name} ${version} at ${home}`);
  // A mirror's copy of the index still names the publisher.
  const url = new URL(`./${address.slice(home.length)}`, baseOf(publisher));
  await download({ url, sha256, label: `${name} ${version}` }, file, task);
}
