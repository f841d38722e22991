// The real programs, served from loopback in their publishers' layouts, and a cluster started from the downloads.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { startLocal } from '../../harness/cluster/local/local.js';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import type { Programs } from '../../harness/cluster/programs/programs.js';
import { hostPlatform } from '../../harness/cluster/programs/releases/platform.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import type { Task } from '../../harness/runtime/task.js';
import { tarGz } from '../support/archives.js';
import { filesOf, KAI_VERSION } from '../support/bundles.js';
import { useCluster } from '../support/cluster.js';
import { itJudgesTheQueuePage } from '../support/conformance.js';
import { describeUnless, lacking } from '../support/extras.js';
import { type FileServer, serveFiles, sha256 } from '../support/file-server.js';
import { useMirrors } from '../support/mirrors.js';
import { LOCAL } from '../support/options.js';
import { Registry } from '../support/registry.js';

const { arch } = hostPlatform();
const { kubernetes, ...pinned } = defaultVersions.local;
const kai = KAI_VERSION;
// The cache may hold other builds of these two than the publishers', whose hashes are pinned.
const [etcd, kwok] = [`${pinned.etcd}-rebuilt`, `${pinned.kwok}-rebuilt`];
const OPTIONS = { ...LOCAL, source: 'releases', versions: { etcd, kwok } } as const;

function publishFiles({ files }: FileServer, programs: Programs): void {
  const publish = (path: string, program: string): void => {
    const bytes = readFileSync(program);
    files.set(path, bytes).set(`${path}.sha256`, sha256(bytes));
  };
  for (const name of filesOf('kubernetes')) publish(`/release/${kubernetes}/bin/linux/${arch}/${name}`, programs[name]);
  publish(`/kubernetes-sigs/kwok/releases/download/${kwok}/kwok-linux-${arch}`, programs.kwok);
  const [release, stem] = [`/etcd-io/etcd/releases/download/${etcd}`, `etcd-${etcd}-linux-${arch}`];
  const archive = tarGz({ [`${stem}/etcd`]: readFileSync(programs.etcd) });
  files.set(`${release}/${stem}.tar.gz`, (_, response) => response.writeHead(302, { location: '/asset' }).end());
  files.set('/asset', archive).set(`${release}/SHA256SUMS`, `${sha256(archive)}  ${stem}.tar.gz\n`);
}

async function publishKai(registry: Registry, programs: Programs): Promise<void> {
  for (const name of filesOf('kai')) {
    const layers = [tarGz({ 'workspace/app': readFileSync(programs[name]) }), tarGz({ 'workspace/NOTICE': '' })];
    await registry.pushImage(`kai-scheduler/kai-scheduler/${name}`, kai, { [`linux/${arch}`]: layers });
  }
  const crds = readdirSync(programs.crds).map((file) => [
    `kai-scheduler/crds/${file}`,
    readFileSync(join(programs.crds, file)),
  ]);
  await registry.pushChart('kai-scheduler/kai-scheduler/kai-scheduler', kai, tarGz(Object.fromEntries(crds)));
}

describeUnless(lacking('docker-registry'), 'a cluster from releases', () => {
  let cache: string | undefined;
  let downloaded: Programs;

  afterAll(() => {
    vi.unstubAllEnvs();
    if (cache) rmSync(cache, { recursive: true });
  });

  async function download(task: Task): Promise<Programs> {
    const programs = await getLocalPrograms(LOCAL, task);
    const [server, registry] = await Promise.all([serveFiles(), Registry.start()]);
    try {
      publishFiles(server, programs);
      await publishKai(registry, programs);
      cache = mkdtempSync(join(tmpdir(), 'cache-'));
      vi.stubEnv('DOCPROBE_CACHE_DIR', cache);
      useMirrors(server.address, registry.front.address);
      return await getLocalPrograms(OPTIONS, task);
    } finally {
      server.close();
      await registry.stop();
    }
  }

  const { tryPage } = useCluster(async (task) => {
    downloaded ??= await download(task);
    return startLocal(OPTIONS, task);
  });

  itJudgesTheQueuePage(tryPage);

  it('used only what it downloaded', () => {
    expect(Object.values(downloaded).filter((path) => !path.startsWith(`${cache}/`))).toEqual([]);
  });
});
