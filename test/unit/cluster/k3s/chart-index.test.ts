import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { chooseCharts, locateChart } from '../../../../harness/cluster/k3s/charts.js';
import { serveFiles, sha256 } from '../../../support/file-server.js';
import { folderWith } from '../../../support/folder.js';
import { useMirrors } from '../../../support/mirrors.js';
import { K3S } from '../../../support/options.js';
import { recordingTask } from '../../../support/recording-task.js';

const PATH = '/ray-project/kuberay-helm/releases/download/kuberay-operator-1.9.9/kuberay-operator-1.9.9.tgz';
const ENTRY = { version: '1.9.9', digest: sha256(Buffer.from('chart')), urls: [`https://github.com${PATH}`] };

async function getChart(entry: object): Promise<string> {
  const server = await serveFiles();
  onTestFinished(() => void [server.close(), vi.unstubAllEnvs()]);
  useMirrors(server.address);
  const index = { entries: { 'kuberay-operator': [{ ...ENTRY, version: '2.0.0', digest: 'other' }, entry] } };
  server.files.set(PATH, 'chart').set('/ray-project/kuberay-helm/raw/gh-pages/index.yaml', stringify(index));
  const [, chart] = chooseCharts({ ...K3S, addons: ['ray'], versions: { ray: 'v1.9.9' } });
  return readFileSync(await locateChart(chart, folderWith(), recordingTask()), 'utf8');
}

describe("KubeRay's chart", () => {
  it('is found in the index, and taken from the mirror', async () => {
    expect(await getChart(ENTRY)).toBe('chart');
  });

  it.each([
    ['has another digest', { digest: '0'.repeat(64) }, /its SHA-256 checksum is/],
    ['is not listed', { version: '1.9.8' }, /no kuberay-operator 1.9.9.*\n.*--addon ray@VERSION.*GITHUB_MIRROR/],
    ['is listed at another host', { urls: [`http://127.0.0.1:1${PATH}`] }, /no kuberay-operator 1.9.9/],
  ])('is refused when it %s', async (_, change, message) => {
    await expect(getChart({ ...ENTRY, ...change })).rejects.toThrow(message);
  });
});
