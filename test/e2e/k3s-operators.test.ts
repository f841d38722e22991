// What k3s does for an add-on's operator, on a local control plane.
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { create } from 'tar';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { listAt } from '../../harness/base/json.js';
import { NotYet } from '../../harness/base/wait.js';
import { addonSpec, builtIn } from '../../harness/cluster/addon-spec.js';
import { checkReady } from '../../harness/cluster/addon-steps.js';
import { chooseCharts, locateChart } from '../../harness/cluster/k3s/charts.js';
import { helmInstall } from '../../harness/cluster/k3s/helm.js';
import { crdsOf } from '../../harness/cluster/local/crd-bodies.js';
import { installCrds } from '../../harness/cluster/local/parts.js';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { getTool } from '../../harness/cluster/programs/tools.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import { type BareCluster, namespaceObstacle, startBareCluster } from '../support/bare-cluster.js';
import { describeUnless, lacking } from '../support/extras.js';
import { folderWith } from '../support/folder.js';
import { useMirrors } from '../support/mirrors.js';
import { K3S, LOCAL } from '../support/options.js';
import { podSpec } from '../support/pages.js';
import { recordingTask } from '../support/recording-task.js';
import { Registry } from '../support/registry.js';

const OPTIONS = { ...K3S, addons: ['lws', 'ray'] };
const { k3s } = defaultVersions.k3s;
const [, lwsChart, rayChart] = chooseCharts(OPTIONS);
const PODS = '/api/v1/namespaces/default/pods';

const template = { spec: podSpec() };

/** Logs each request that it is sent. */
const PROXY = `require('node:http').createServer(({ url }, response) => response.end(console.log(url)))
  .listen(Number(process.argv[1]), '127.0.0.1')`;

describeUnless(namespaceObstacle() ?? lacking('docker-registry', 'go'), 'an operator on k3s', () => {
  const task = recordingTask();
  let bare: BareCluster;

  beforeAll(async () => {
    bare = await startBareCluster();
  });
  afterAll(() => bare.stop());

  it("keeps KubeRay's calls to the proxy of its chart's values", async () => {
    const { api, control } = bare;
    const programs = await getLocalPrograms({ ...LOCAL, addons: ['ray'] }, task, true);
    await installCrds(api, await crdsOf([addonSpec(builtIn('ray'))], programs));
    const env = Object.fromEntries(listAt(rayChart.values[0], 'env').map(({ name, value }) => [name, value]));
    const [{ args }] = addonSpec(builtIn('ray')).local.parts[0].processes;
    // Both run in the cluster's own network namespace.
    await control.call('start', {
      name: 'proxy',
      command: process.execPath,
      args: ['-e', PROXY, new URL(env.HTTP_PROXY).port],
    });
    await control.call('start', { name: 'ray', command: programs['ray-operator'], args, env });

    const workers = { groupName: 'workers', replicas: 1, minReplicas: 1, maxReplicas: 1, template };
    const rayClusterSpec = { enableInTreeAutoscaling: true, headGroupSpec: { template }, workerGroupSpecs: [workers] };
    const spec = { entrypoint: 'true', rayClusterSpec };
    const body = { apiVersion: 'ray.io/v1', kind: 'RayJob', metadata: { name: 'untrusted' }, spec };
    await api.must({ method: 'POST', path: '/apis/ray.io/v1/namespaces/default/rayjobs', body });

    // The head, the worker and the submitter.
    await expect
      .poll(() => api.list(`${PODS}?fieldSelector=status.phase=Running`), { timeout: 120_000 })
      .toHaveLength(3);
    await expect
      .poll(async () => (await control.call('logs', undefined)).proxy, { timeout: 60_000 })
      .toMatch(/^http:\/\/untrusted-.*-head-svc\./);
  });

  it("installs LeaderWorkerSet's own chart from a registry, with its own image and no requests", async () => {
    const { api, access } = bare;
    const { version, bundles, k3s: data } = addonSpec(builtIn('lws'));
    const program = await getTool('helm', k3s, {}, task);
    const { stdout } = await execa('go', ['mod', 'download', '-json', `${bundles[0].module}@${version}`], {
      cwd: tmpdir(),
    });
    const source = join(JSON.parse(stdout).Dir, 'charts/lws');
    const registry = await Registry.start();
    onTestFinished(() => registry.stop().finally(vi.unstubAllEnvs));
    const archive = await create({ cwd: dirname(source), gzip: true }, [basename(source)]).concat();
    await registry.pushChart('lws/charts/lws', version.slice(1), archive);
    useMirrors(registry.front.address);

    const folder = folderWith();
    const path = await locateChart(lwsChart, folder, task);
    await helmInstall({ program, folder, access }, lwsChart, path, { timeoutMs: 60_000, signal: api.signal });

    // Its other check needs the controller itself.
    await api.until('the Deployment', () => checkReady(api, data.ready[0]), 60_000);
    const [{ spec }] = await api.list(`/api/v1/namespaces/${lwsChart.namespace}/pods`);
    expect(spec.containers).toMatchObject([
      { image: expect.stringContaining('lws/lws'), resources: { requests: { cpu: '0', memory: '0' } } },
    ]);
    expect(await checkReady(api, data.ready[1])).toBeInstanceOf(NotYet);
  });
});
