// A chart that a page installs from a repository or a registry.
import type { Surroundings } from '../applied-files.js';
import type { Chart } from '../commands.js';
import { PLACEHOLDER } from '../placeholders.js';
import { isFetchable, workspaceWith } from '../remote.js';
import { chartAt } from './charts.js';

const REPO_ADD = /\bhelm3? +repo +add +(?:--force-update +)?([\w.-]+)[ \\\n]+["']?(https?:\/\/[^\s"'`;&]+)/g;

export const repositoriesIn = (text: string): Map<string, string> =>
  new Map([...text.matchAll(REPO_ADD)].map(([, name = '', url = '']) => [name, url]));

/** Notes the chart for the lock, and gives it if it is pinned. `repo` and `version` are the command's flags. */
export function pinnedChart(
  reference: string,
  repo: string | undefined,
  version: string | undefined,
  around: Surroundings,
): (Chart & { files: Record<string, Uint8Array> }) | undefined {
  const [alias = '', ...rest] = reference.split('/');
  const below = (url: string | undefined, name: string): string => (url ? `${url.replace(/\/$/, '')}/${name}` : '');
  const address = /^oci:|^https?:.*\.tgz$/.test(reference)
    ? reference
    : rest.length === 1
      ? below(around.repositories.get(alias), rest.join())
      : below(repo, reference);
  const [, path = address, tag] = /^(oci:.*\/[^:/]+):([^/]+)$/.exec(address) ?? [];
  const wanted = version ?? tag;
  const isPlain = !PLACEHOLDER.test(`${path} ${wanted}`) && /^(?:[~^]?v?\d[\w.+-]*)?$/.test(wanted ?? '');
  if (!isPlain || !isFetchable(path.replace(/^oci:/, 'https:'))) return undefined;

  const name = wanted ? `${path}#${wanted}` : path;
  around.charts.push(name);
  const pinned = around.pinned.get(name);
  const chart = pinned?.is === 'chart' && chartAt(workspaceWith(pinned.files), '.');
  if (!chart) return undefined;
  // Under the gate, a page is tried again when one of its texts changes.
  around.files.texts.set(name, pinned.sha256);
  return { ...chart, folder: `${path} ${chart.version}`, files: pinned.files };
}
