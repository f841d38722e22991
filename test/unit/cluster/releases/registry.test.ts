import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { getPrograms } from '../../../../harness/cluster/programs/programs.js';
import { Repository } from '../../../../harness/cluster/programs/releases/oci.js';
import { baseOf } from '../../../../harness/cluster/programs/releases/publishers.js';
import { releasesFor } from '../../../../harness/cluster/programs/releases/releases.js';
import { tarGz } from '../../../support/archives.js';
import { bundle, bundles, filesOf } from '../../../support/bundles.js';
import { describeUnless, lacking } from '../../../support/extras.js';
import { sha256 } from '../../../support/file-server.js';
import { useMirrors } from '../../../support/mirrors.js';
import { recordingTask } from '../../../support/recording-task.js';
import { Registry } from '../../../support/registry.js';
import { emptyCache } from './cache.js';

const KAI = 'kai-scheduler/kai-scheduler';
const BASE = tarGz({ 'workspace/app': 'from the base image' });

describeUnless(lacking('docker-registry'), "KAI's images and chart", () => {
  let registry: Registry;
  let cache: ReturnType<typeof emptyCache>;
  const getKai = (version: string) => getPrograms(bundles({ kai: version }), { source: 'releases' }, recordingTask());

  beforeAll(async () => {
    registry = await Registry.start();
    for (const program of filesOf('kai')) {
      const layers = (arch: string): Buffer[] => [
        BASE,
        tarGz({ './workspace/app': `${program} ${arch}` }),
        tarGz({ NOTICE: '' }),
      ];
      await registry.pushImage(`${KAI}/${program}`, 'v0.18.0', {
        'unknown/unknown': [Buffer.from('an attestation')],
        'linux/arm64': layers('arm64'),
        'linux/amd64': layers('amd64'),
      });
    }
    await registry.pushImage(`${KAI}/scheduler`, 'v0.16.1', { 'linux/riscv64': [BASE] });
    const chart = tarGz({
      'kai-scheduler/crds/queues.yaml': 'the CRD',
      'kai-scheduler/crds/embed.go': '',
      'kai-scheduler/charts/other/crds/other.yaml': '',
    });
    for (const prefix of ['', 'cache/']) await registry.pushChart(`${prefix}${KAI}/kai-scheduler`, 'v0.18.0', chart);
    return registry.stop;
  });

  beforeEach(() => {
    cache = emptyCache();
    registry.tampered = undefined;
    useMirrors(registry.front.address);
  });

  it.each(['amd64', 'arm64'])('give the programs for %s, from the highest layer that has each', async (arch) => {
    await releasesFor({ os: 'linux', arch }).install(bundle('kai', 'v0.18.0'), cache.folder, recordingTask());
    for (const program of filesOf('kai'))
      expect(readFileSync(join(cache.folder, program), 'utf8')).toBe(`${program} ${arch}`);
    expect(registry.storage.requests.filter(({ url }) => url?.endsWith(sha256(BASE)))).toEqual([]);
  });

  it.each(['', '/cache'])("give the chart's own CRDs, through a mirror at '%s'", async (path) => {
    useMirrors(registry.front.address + path);
    const { crds } = await getPrograms(bundles({ 'kai-crds': 'v0.18.0' }), { source: 'releases' }, recordingTask());
    expect([readdirSync(crds), cache.files()]).toEqual([['queues.yaml'], ['queues.yaml']]);
    expect(registry.front.requests.at(-1)?.url).toContain(`/v2${path}/${KAI}`);
  });

  it('keep the token from the host that a blob redirects to', async () => {
    await getKai('v0.18.0');
    expect(new Set(registry.storage.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([undefined]),
    );
  });

  it('get a new token when one expires', async () => {
    const repository = new Repository(`${KAI}/binder`, recordingTask(), baseOf('ghcr'));
    const [lowest = ''] = await repository.imageLayers('v0.18.0', 'amd64').then((all) => all.slice(1));
    registry.epoch++;
    await repository.saveBlob(lowest, join(cache.folder, 'layer'));
    expect(cache.files()).toEqual(['layer']);
  });

  it.each([/manifests\/v0/, /manifests\/sha256/, /binder\/blobs/])('are refused when %s is altered', async (path) => {
    registry.tampered = path;
    await expect(getKai('v0.18.0')).rejects.toThrow(/checksum is \w+, but should be/);
    expect(cache.files()).toEqual([]);
  });

  it('say when a version or an architecture does not exist', async () => {
    await expect(getKai('v0.99.0')).rejects.toThrow(/manifests\/v0.99.0: the server answered 404/);
    await expect(getKai('v0.16.1')).rejects.toThrow(/has no image for linux\//);
  });
});
