// The add-ons whose operators make pods, and KAI's shards, on a real cluster.
import { describe, expect, it, vi } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { Api } from '../../harness/model/kube/api.js';
import { useCluster } from '../support/cluster.js';
import { describeUnless } from '../support/extras.js';
import { ACCEPTED, gpus, listener, NO_NAMESPACES, object, RUNS, verdictsOf } from '../support/hazards.js';
import { block, directive, kaiPod, podSpec, queue, shell } from '../support/pages.js';

const ADDONS = ['kai', 'kubeflow', 'lws', 'ray'];
const useOperators = () =>
  useCluster((task) => startLocal({ env: 'local', addons: ADDONS }, task), builtInAddons(ADDONS));

const template = (container = {}, spec = {}) => ({
  spec: podSpec({ schedulerName: 'kai-scheduler', ...spec }, { name: 'pytorch', ...container }),
});
const inQueue = (name: string, queueName: string) => ({ name, labels: { 'kai.scheduler/queue': queueName } });

const WORKLOADS = {
  PyTorchJob: (metadata, worker, replicas = 2) =>
    object('kubeflow.org/v1', 'PyTorchJob', metadata, {
      spec: {
        pytorchReplicaSpecs: { Master: { replicas: 1, template: template() }, Worker: { replicas, template: worker } },
      },
    }),
  LeaderWorkerSet: (metadata, worker, replicas = 2) =>
    object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', metadata, {
      spec: { leaderWorkerTemplate: { size: replicas + 1, leaderTemplate: template(), workerTemplate: worker } },
    }),
  RayCluster: (metadata, worker, replicas = 2) =>
    object('ray.io/v1', 'RayCluster', metadata, { spec: raySpec(worker, replicas) }),
  RayJob: (metadata, worker, replicas = 2) =>
    object('ray.io/v1', 'RayJob', metadata, {
      spec: { entrypoint: 'true', rayClusterSpec: raySpec(worker, replicas) },
    }),
};

function raySpec(worker, replicas) {
  const workers = { groupName: 'workers', replicas, minReplicas: replicas, maxReplicas: replicas, template: worker };
  return { headGroupSpec: { template: template() }, workerGroupSpecs: [workers] };
}

describeUnless(NO_NAMESPACES, 'with the operators', () => {
  const { tryPage, clusters, session } = useOperators();

  it.each(Object.entries(WORKLOADS))('follows a %s down to its pods', async (_, make) => {
    const results = await tryPage(
      directive('expect running pods=3') +
        block(make(inQueue('same', 'default-queue'), template(gpus(3)))) +
        block(make(inQueue('same', 'absent'), template())) +
        block(make(inQueue('same', 'default-queue'), template({}, { priorityClassName: 'absent' }))) +
        block(make(inQueue('same', 'default-queue'), template(), 5000)),
    );
    expect(verdictsOf(results)).toEqual([
      RUNS,
      'failed pending queue-missing',
      'failed rejected pods-refused',
      'skipped pod-cap',
    ]);
    expect(clusters).toHaveLength(1);
  });

  it('blames the template that names no scheduler', async () => {
    const worker = {
      metadata: { annotations: { 'kai.scheduler/segment-size': '2' } },
      spec: podSpec({}, { name: 'pytorch' }),
    };
    const job = WORKLOADS.PyTorchJob('split', worker);
    delete job.spec.pytorchReplicaSpecs.Master.template.spec.schedulerName;
    expect(verdictsOf(await tryPage(block(job)))).toEqual(['failed running wrong-scheduler']);
  });

  it('fails what an operator accepts and then calls invalid', async () => {
    const [result] = await tryPage(block(WORKLOADS.RayCluster(inQueue('r'.repeat(60), 'default-queue'), template())));
    expect(result).toMatchObject({ status: 'failed', findings: [{ quote: expect.stringContaining('name') }] });
  });

  it('gives no change to a workload the chance to pass the cap', async () => {
    const page =
      block(WORKLOADS.LeaderWorkerSet(inQueue('grows', 'default-queue'), template())) +
      shell(`kubectl patch leaderworkerset grows --type merge -p '{"spec": {"replicas": 5000}}'`);
    expect((await tryPage(page))[1].notes).toEqual([expect.stringContaining('dry run only')]);
  });

  it('waits out a minimum runtime for an expected preemption, and fails a deadline that it misses', async () => {
    const resources = { cpu: { quota: -1, limit: -1 }, memory: { quota: -1, limit: -1 }, gpu: { quota: 1, limit: 1 } };
    const pageWith = (expectation: string, preemptMinRuntime: string) =>
      directive('walkthrough') +
      block(
        queue('oven', { preemptMinRuntime, resources }),
        kaiPod('loaf', 'oven', { priorityClassName: 'train' }, gpus(1)),
      ) +
      directive(expectation) +
      block(kaiPod('pizza', 'oven', { priorityClassName: 'inference' }, gpus(1)));
    const verdictOn = async (...settings: [string, string]) => verdictsOf(await tryPage(pageWith(...settings)))[1];
    expect(await verdictOn('expect preempted of=loaf', '25s')).toBe(RUNS);
    expect(await verdictOn('expect evicted of=loaf within=1s', '2m')).toBe('failed pending expectation');
    expect(await verdictOn('expect preempted of=loaf', '1h')).toBe('skipped too-long');
  });

  it('sees a stale gang evicted, under the grace period that a shard sets', async () => {
    const member = (name: string) => {
      const made = kaiPod(name, 'default-queue');
      return { ...made, metadata: { ...made.metadata, annotations: { 'pod-group-name': 'rowers' } } };
    };
    const page =
      directive('walkthrough') +
      block(
        object('kai.scheduler/v1', 'SchedulingShard', 'default', {
          spec: { args: { 'default-staleness-grace-period': '2s' } },
        }),
      ) +
      block(
        object('scheduling.run.ai/v2alpha2', 'PodGroup', 'rowers', { spec: { queue: 'default-queue', minMember: 2 } }),
        member('bow'),
        member('stroke'),
      ) +
      directive('expect evicted of=bow within=30s') +
      shell('kubectl delete pod stroke');
    expect(verdictsOf(await tryPage(page))).toEqual([ACCEPTED, RUNS, ACCEPTED]);
  });

  // It comes last, since it leaves the cluster unclean.
  it("lets Ray's operator reach no address that a page names", async () => {
    const { port, connections } = await listener();
    const status = { dashboardURL: `127.0.0.1:${port}` };
    const job = WORKLOADS.RayJob(inQueue('caller', 'default-queue'), template());
    job.spec.submissionMode = 'HTTPMode';
    const patch = shell(
      `kubectl patch rayjob caller --subresource status --type merge -p '${JSON.stringify({ status })}'`,
    );
    const results = await tryPage(directive('walkthrough') + block(job) + patch);
    expect(verdictsOf(results)[0]).toBe(RUNS);
    expect(results[1].notes).toEqual([expect.stringContaining('dry run only')]);

    // Even with that patch let through, the operator dials in a network of its own.
    const end = new AbortController();
    const api = new Api(clusters[0].access, end.signal);
    const jobs = '/apis/ray.io/v1/namespaces/default/rayjobs';
    await api.must({ method: 'POST', path: jobs, body: job });
    const logAfterPatch = async () => {
      await api.patch(`${jobs}/caller/status`, { status });
      return (await clusters[0].logs())['ray-operator'];
    };
    await expect
      .poll(logAfterPatch, { timeout: 60_000, interval: 250 })
      .toContain(`${port}: connect: connection refused`);
    await session.discard();
    end.abort();
    expect(connections()).toBe(0);
  });
});

describe('without namespaces', () => {
  const { tryPage, clusters } = useOperators();

  it('starts no operator, and says so', async () => {
    vi.stubEnv('DOCPROBE_NAMESPACES', 'off');
    const workloads = Object.values(WORKLOADS).map((make) => block(make('idle', template())));
    const results = await tryPage(workloads.join('')).finally(vi.unstubAllEnvs);
    expect(verdictsOf(results)).toEqual(workloads.map(() => 'skipped not-in-environment'));
    expect(Object.keys(await clusters[0].logs()).filter((name) => name.includes('operator'))).toEqual([]);
  });
});
