// All of `--env k3s` but k3s itself: a real engine, helm, KAI's chart and operator, on a local control plane.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { at, type Fields, fieldsAt, stringAt } from '../../harness/base/json.js';
import { packagePath } from '../../harness/base/package.js';
import { NotYet } from '../../harness/base/wait.js';
import type { Cluster } from '../../harness/cluster/cluster.js';
import { startK3s } from '../../harness/cluster/k3s/k3s.js';
import { getPrograms } from '../../harness/cluster/programs/programs.js';
import { defaultVersions } from '../../harness/cluster/versions.js';
import { kubeconfigOf } from '../../harness/model/kube/kubeconfig.js';
import { namespaceOf } from '../../harness/model/kube/objects.js';
import { combine } from '../../harness/model/kube/quantity.js';
import { demandOf } from '../../harness/model/kube/workloads.js';
import { tarGz } from '../support/archives.js';
import { type BareCluster, NODE, namespaceObstacle, startBareCluster } from '../support/bare-cluster.js';
import { bundles, KAI_VERSION } from '../support/bundles.js';
import { useCluster } from '../support/cluster.js';
import { itConforms } from '../support/conformance.js';
import { Engine, engineObstacle } from '../support/engine.js';
import { describeUnless, lacking } from '../support/extras.js';
import { playKubelet } from '../support/fake-kubelet.js';
import { closedAddress } from '../support/file-server.js';
import { kaiChartFolder, kaiOperator } from '../support/kai-source.js';
import { useMirrors } from '../support/mirrors.js';
import { K3S } from '../support/options.js';
import { block, pod, queue } from '../support/pages.js';
import { recordingTask } from '../support/recording-task.js';
import { Registry } from '../support/registry.js';

const { k3s, helm, fakeGpuOperator } = { ...defaultVersions.k3s, ...defaultVersions.tools };
const kai = KAI_VERSION;

function standInChart(): Buffer {
  const files = ['Chart.yaml', 'templates/objects.yaml'];
  const entries = files.map((file) => [
    `fake-gpu-operator/${file}`,
    readFileSync(packagePath(`test/support/gpu-chart/${file}`)),
  ]);
  return tarGz(Object.fromEntries(entries));
}

describeUnless(engineObstacle() ?? namespaceObstacle() ?? lacking('docker-registry', 'go'), 'the k3s install', () => {
  const task = recordingTask();
  const undo: (() => unknown)[] = [];
  let bare: BareCluster;
  let cluster: Cluster;

  afterAll(async () => {
    for (const step of undo.reverse()) await step();
  });

  beforeAll(async () => {
    const [chart, operator] = await Promise.all([
      kaiChartFolder(),
      kaiOperator(),
      getPrograms(bundles({ helm }), {}, task),
    ]);
    const engine = await Engine.start();
    undo.push(() => engine.stop());
    const registry = await Registry.start();
    undo.push(registry.stop);
    bare = await startBareCluster();
    undo.push(bare.stop, vi.unstubAllEnvs);

    const script = 'echo Node controller sync successful; exec /busybox sleep 3600';
    await engine.addStandIn(k3s, script, stringify(JSON.parse(kubeconfigOf(bare.access))));
    engine.hostPort = new URL(bare.access.server).port;
    await registry.pushChart('run-ai/fake-gpu-operator/fake-gpu-operator', fakeGpuOperator, standInChart());
    const closed = await closedAddress();
    useMirrors(closed, registry.front.address);
    // helm would fail if it saw any of these.
    const settings = {
      DOCKER_HOST: engine.host,
      KUBECONFIG: packagePath('LICENSE'),
      HELM_DRIVER: 'none',
      HELM_KUBEAPISERVER: closed,
    };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);

    const stop = new AbortController();
    playKubelet(bare, operator).catch((error) => stop.abort(error));
    const signal = AbortSignal.any([stop.signal, bare.control.failed]);
    cluster = await startK3s({ ...K3S, versions: { kai }, charts: { kai: chart } }, { ...task, signal });
    undo.push(cluster.stop);
  });

  it('describes the cluster', () => {
    expect(cluster.capabilities).toMatchObject({ canAddNodes: false, runsOperators: true, images: 'pause' });
    expect(cluster.description).toMatchObject({
      name: 'k3s',
      versions: {
        'KAI-Scheduler': `${kai}+local-chart`,
        Kubernetes: expect.stringMatching(/^v1\./),
        'fake-gpu-operator': fakeGpuOperator,
      },
    });
  });

  it('shows each stage', () => {
    const stages = ['Starting k3s', 'Waiting for the node', 'Installing fake-gpu-operator', 'Installing kai-scheduler'];
    expect(task.lines.join('\n')).toMatch(new RegExp(stages.join('[^]*')));
  });

  it('gives fake-gpu-operator four GPUs, and the namespace that its chart looks for', async () => {
    const topology = await bare.api.get('/api/v1/namespaces/gpu-operator/configmaps/topology');
    expect(at(topology, 'data')).toEqual({ gpus: '4', reservationNamespaceExists: 'true' });
  });

  it.each([
    ['kai-scheduler-default', /--schedule-period[= ]200ms/],
    ['binder', /--fake-gpu-nodes/],
    ['admission', /--gpu-sharing-enabled/],
  ])("has KAI's operator give %s its flag and a published image", async (name, flag) => {
    const deployment = await bare.api.get(`/apis/apps/v1/namespaces/kai-scheduler/deployments/${name}`);
    const container = at(deployment, 'spec', 'template', 'spec', 'containers', 0);
    expect(String(at(container, 'args')).replaceAll(',', ' ')).toMatch(flag);
    expect(stringAt(container, 'image')).toMatch(new RegExp(`^ghcr.io/kai-scheduler/kai-scheduler/\\w+:${kai}$`));
  });

  it('leaves all of the node to the examples', async () => {
    const deployments = await bare.api.list('/apis/apps/v1/namespaces/kai-scheduler/deployments');
    const requests = deployments.map((each) => demandOf(fieldsAt(each, 'spec', 'template', 'spec')));
    expect([deployments.length, combine(requests)]).toMatchObject([6, { cpu: 0, memory: 0 }]);
  });

  it("returns with KAI's webhooks answering", async () => {
    const body = { apiVersion: 'scheduling.run.ai/v2', kind: 'Queue', metadata: { name: 'empty' }, spec: {} };
    const { statusError } = await bare.api.send({ method: 'POST', path: '/apis/scheduling.run.ai/v2/queues', body });
    expect(statusError?.message).toContain('denied the request');
  });

  it('has the log of k3s, and an entry for each pod', async () => {
    const logs = await cluster.logs();
    expect(logs.k3s).toContain('Node controller sync successful');
    expect(Object.keys(logs)).toContainEqual(expect.stringMatching(/^kai-scheduler-default-/));
  });

  const { tryPage, clusters } = useCluster(async () => cluster);
  itConforms(tryPage);

  it('skips a pod that needs a larger node, since none can be added', async () => {
    const large = pod('large', {}, { resources: { requests: { cpu: 64 } } });
    expect(await tryPage(block(large))).toMatchObject([
      { status: 'skipped', reason: { message: expect.stringMatching(/node/) } },
    ]);
  });

  it("skips a pod for which the install's own pods leave no room, and blames no page", async () => {
    const path = '/api/v1/namespaces/kai-scheduler/pods';
    const asking = (cpu: number) => ({ resources: { requests: { cpu } } });
    await bare.api.must({ method: 'POST', path, body: pod('installed', { nodeName: NODE }, asking(3)) });
    await onNode('installed');
    // Another set-up has the node read again.
    const files = { 'docprobe.yaml': 'setup: [setup.yaml]', 'setup.yaml': stringify(queue('unused')) };
    const results = await tryPage(block(pod('fits', {}, asking(5))) + block(pod('not', {}, asking(6))), files);
    expect(results.map(({ status }) => status)).toEqual(['passed', 'skipped']);
  });

  /** The pod `name` once the node has it. */
  const onNode = (name: string): Promise<Fields> =>
    bare.api.until(`pod ${name}`, async () => {
      const [found] = await bare.api.list(`/api/v1/pods?fieldSelector=metadata.name=${name},status.phase=Running`);
      return found ?? new NotYet('it is not running');
    });

  it("keeps a page's image, command and host access from the node, and says so", async () => {
    const volumes = [{ name: 'host', hostPath: { path: '/data' } }];
    const container = {
      command: ['train'],
      securityContext: { privileged: true },
      livenessProbe: { exec: { command: ['true'] } },
      volumeMounts: [{ name: 'host', mountPath: '/data' }],
    };
    const from = stringAt(await bare.api.get('/api/v1/pods?limit=1'), 'metadata', 'resourceVersion');
    const results = await tryPage(block(pod('untrusted', { hostNetwork: true, volumes }, container)));
    expect(results).toMatchObject([{ status: 'passed', notes: [expect.stringContaining('pause image')] }]);

    // The pod has gone, so its events are replayed.
    const path = `/api/v1/pods?watch=1&timeoutSeconds=1&resourceVersion=${from}&fieldSelector=metadata.name=untrusted`;
    const spec = await bare.api.until('the replay', async () => {
      const specs: unknown[] = [];
      for await (const { object } of bare.api.watch(path)) specs.push(object.spec);
      return specs[0] ?? new NotYet('no event');
    });
    expect(at(spec, 'containers')).toMatchObject([{ image: cluster.capabilities.pauseImage }]);
    expect(JSON.stringify(spec)).not.toMatch(/"(command|hostPath|hostNetwork|privileged|livenessProbe)"/);
  });

  it.each([
    ['ImagePullBackOff', 'waiting', {}],
    ['CrashLoopBackOff', 'waiting', {}],
    ['OOMKilled', 'terminated', { exitCode: 137 }],
  ])('with --run-images, fails a pod whose kubelet says %s', async (reason, state, more) => {
    cluster.capabilities.images = 'as-written';
    onTestFinished(() => void Object.assign(cluster.capabilities, { images: 'pause' }));
    const trying = tryPage(block(pod('trusted', {}, { command: ['train'] })));
    const stored = await onNode('trusted');
    const containerStatuses = [{ name: 'main', image: 'example', state: { [state]: { reason, ...more } } }];
    await bare.api.patch(`/api/v1/namespaces/${namespaceOf(stored)}/pods/trusted/status`, {
      status: { containerStatuses },
    });

    expect(at(stored, 'spec', 'containers', 0)).toMatchObject({ image: 'example', command: ['train'] });
    expect(await trying).toMatchObject([{ status: 'failed', findings: [{ rule: 'container-failed', quote: reason }] }]);
  });

  it('needed no second cluster', () => {
    expect(clusters).toHaveLength(1);
  });
});
