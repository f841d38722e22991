// The real programs, served from loopback in their publishers' layouts, and a cluster started from the downloads.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { ADDON_NAMES } from '../../harness/addons/names.js';
import type { Task } from '../../harness/base/task.js';
import { addonSpec, builtIn } from '../../harness/cluster/addon-spec.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { bundlesOf, getLocalPrograms } from '../../harness/cluster/local/programs.js';
import type { Programs } from '../../harness/cluster/programs/programs.js';
import { hostPlatform } from '../../harness/cluster/programs/releases/platform.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import { tarGz } from '../support/archives.js';
import { filesOf } from '../support/bundles.js';
import { useCluster } from '../support/cluster.js';
import { itJudgesTheQueuePage } from '../support/conformance.js';
import { describeUnless, lacking } from '../support/extras.js';
import { type FileServer, serveFiles, sha256 } from '../support/file-server.js';
import { NO_NAMESPACES, object, RUNS, verdictsOf } from '../support/hazards.js';
import { useMirrors } from '../support/mirrors.js';
import { LOCAL } from '../support/options.js';
import { block, podSpec } from '../support/pages.js';
import { Registry } from '../support/registry.js';

const { arch } = hostPlatform();
const { kubernetes, ...pinned } = defaultVersions.local;
// The cache may hold other builds of these two than the publishers', whose hashes are pinned.
const [etcd, kwok] = [`${pinned.etcd}-rebuilt`, `${pinned.kwok}-rebuilt`];
const addons = [...ADDON_NAMES];
const OPTIONS = { ...LOCAL, addons, source: 'releases', versions: { etcd, kwok } } as const;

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

/** Every add-on's programs go into images, and its manifests into a chart or a source tree. */
async function publishAddons({ files: served }: FileServer, registry: Registry, programs: Programs): Promise<void> {
  const bundles = ADDON_NAMES.map(builtIn).flatMap((addon) => bundlesOf(addon, addonSpec(addon).local.parts, OPTIONS));
  for (const { version, files } of bundles) {
    for (const { name, image, chart, address } of files) {
      const contents = (): [string, Buffer][] =>
        readdirSync(programs[name]).map((file) => [file, readFileSync(join(programs[name], file))]);
      if (image) {
        const layers = [tarGz({ [image.path]: readFileSync(programs[name]) }), tarGz({ NOTICE: '' })];
        await registry.pushImage(image.repository, image.tag ?? version, { [`linux/${arch}`]: layers });
      }
      if (chart) {
        const crds = contents().map(([file, bytes]) => [`chart/crds/${file}`, bytes]);
        await registry.pushChart(chart, version, tarGz(Object.fromEntries(crds)));
      }
      if (address) for (const [file, bytes] of contents()) served.set(`/${address}/${file}`, bytes);
    }
  }
}

describeUnless(lacking('docker-registry'), 'a cluster from releases', () => {
  let cache: string | undefined;
  let downloaded: Programs;

  afterAll(() => {
    vi.unstubAllEnvs();
    if (cache) rmSync(cache, { recursive: true });
  });

  async function download(task: Task): Promise<Programs> {
    const programs = await getLocalPrograms({ ...LOCAL, addons }, task, true);
    const [server, registry] = await Promise.all([serveFiles(), Registry.start()]);
    try {
      publishFiles(server, programs);
      await publishAddons(server, registry, programs);
      cache = mkdtempSync(join(tmpdir(), 'cache-'));
      vi.stubEnv('DOCPROBE_CACHE_DIR', cache);
      useMirrors(server.address, registry.front.address);
      return await getLocalPrograms(OPTIONS, task, true);
    } finally {
      server.close();
      await registry.stop();
    }
  }

  const { tryPage } = useCluster(async (task) => {
    downloaded ??= await download(task);
    return startLocal(OPTIONS, task);
  }, builtInAddons(addons));

  itJudgesTheQueuePage(tryPage);

  it.skipIf(NO_NAMESPACES)("runs each operator's workload", async () => {
    const template = { spec: podSpec({}, { name: 'pytorch' }) };
    const workloads = [
      ['kubeflow.org/v1', 'PyTorchJob', { pytorchReplicaSpecs: { Master: { replicas: 1, template } } }],
      ['leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', { leaderWorkerTemplate: { workerTemplate: template } }],
      ['ray.io/v1', 'RayCluster', { headGroupSpec: { template } }],
    ] as const;
    const page = workloads.map(([apiVersion, kind, spec]) =>
      block(object(apiVersion, kind, { name: 'one' }, { spec })),
    );
    expect(verdictsOf(await tryPage(page.join('')))).toEqual([RUNS, RUNS, RUNS]);
  });

  it('used only what it downloaded', () => {
    expect(Object.values(downloaded).filter((path) => !path.startsWith(`${cache}/`))).toEqual([]);
  });
});
