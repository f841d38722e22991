// Cases in which "the control pod runs and this one waits" is not yet the scheduler's last word, or cannot be had.
import { expect, it } from 'vitest';
import { ACCEPTED, describeInBothModes, gpus, object, RUNS, verdictsOf, workload } from '../support/hazards.js';
import { block, directive, kaiPod, NO_LIMIT, pod, podSpec, queue, shell } from '../support/pages.js';

const WALK = directive('walkthrough');
const KAI = { schedulerName: 'kai-scheduler' };
const WAITS = 'passed pending';

const gpuQueue = (name: string, quota: number, spec: object = {}) => {
  const each = { quota, limit: -1 };
  return queue(name, { resources: { cpu: each, memory: each, gpu: each }, ...spec });
};

function gang(minMember: number, members: number, each: number): object[] {
  const annotations = { 'pod-group-name': 'gang' };
  return [
    object('scheduling.run.ai/v2alpha2', 'PodGroup', 'gang', { spec: { queue: 'default-queue', minMember } }),
    ...Array.from({ length: members }, (_, index) => pod(`member-${index}`, KAI, gpus(each), { annotations })),
  ];
}

describeInBothModes('a pod that waits', ({ tryPage, isolated }) => {
  const verdicts = async (page: string, files = {}) => verdictsOf(await tryPage(page, files));
  // With a claim that it waits, an example gets no further nodes.
  const waiting = (reason: string, object: object) => directive(`expect pending reason="${reason}"`) + block(object);

  it('is not failed while the binder reserves its GPU fraction', async () => {
    const resources = { cpu: NO_LIMIT, memory: NO_LIMIT, gpu: { quota: 0, limit: 0.5 } };
    const names = ['a', 'b', 'c', 'd'];
    const results = await verdicts(names.map((name) => block(queue(name, { resources }))).join(''));
    expect(results).toEqual(names.map(() => (isolated ? RUNS : 'skipped not-in-environment')));
  });

  it('is confirmed on a full cluster, and the control pod evicts nobody', async () => {
    const whole = { resources: { limits: { cpu: '32', memory: '128Gi', 'nvidia.com/gpu': 4 } } };
    const page =
      WALK +
      block(kaiPod('fills', 'default-queue', {}, whole)) +
      directive('expect running of=fills') +
      waiting('enough resources', kaiPod('late', 'default-queue', {}, gpus(1)));
    expect(await verdicts(page)).toEqual([RUNS, WAITS]);
  });

  it.each([
    ['kube-scheduler', 'unschedulable', pod('late')],
    ['KAI', 'node', kaiPod('late', 'default-queue')],
  ])('is confirmed by %s when every node is cordoned', async (_, words, late) => {
    const page = WALK + shell('kubectl cordon only') + waiting(words, late);
    expect(await verdicts(page, { 'docprobe.yaml': 'nodes: [{ name: only }]' })).toEqual([ACCEPTED, WAITS]);
  });

  it('runs once kube-scheduler has preempted for it', async () => {
    const page =
      WALK +
      block(pod('victim', {}, gpus(4))) +
      directive('expect preempted of=victim') +
      block(pod('urgent', { priorityClassName: 'inference' }, gpus(4)));
    expect(await verdicts(page)).toEqual([RUNS, RUNS]);
  });

  it.each([
    ['at once', {}],
    ["after its victim's minimum runtime", { preemptMinRuntime: '4s' }],
  ])('runs once KAI has preempted for it, %s', async (_, spec) => {
    const page =
      WALK +
      block(gpuQueue('team', -1, spec), kaiPod('victim', 'team', {}, gpus(4))) +
      directive('expect preempted of=victim') +
      block(kaiPod('urgent', 'team', { priorityClassName: 'build' }, gpus(4)));
    expect(await verdicts(page)).toEqual([RUNS, RUNS]);
  });

  it('runs with its gang, whole or completed by stand-ins', async () => {
    const results = [...(await tryPage(block(...gang(4, 4, 1)))), ...(await tryPage(block(...gang(4, 2, 1))))];
    expect(verdictsOf(results)).toEqual([RUNS, RUNS]);
    expect(results.map(({ standIns = [] }) => standIns.filter((each) => each.startsWith('Pod ')).length)).toEqual([
      0, 2,
    ]);
  });

  it('fails when its gang can never be complete, though the scheduler writes no condition', async () => {
    const labels = { 'kai.scheduler/queue': 'default-queue' };
    const job = object(
      'batch/v1',
      'Job',
      { name: 'few', labels, annotations: { 'kai.scheduler/batch-min-member': '3' } },
      {
        spec: { parallelism: 2, template: { metadata: { labels }, spec: podSpec({ ...KAI, restartPolicy: 'Never' }) } },
      },
    );
    expect(await verdicts(block(job))).toEqual(['failed pending gang-incomplete']);
  });

  it.each([
    ['kube-scheduler', {}],
    ['KAI', KAI],
  ])('runs under %s once its claim is bound', async (_, spec) => {
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
    expect(await verdicts(block(pod('user', { ...spec, volumes })))).toEqual([RUNS]);
  });

  it("is a Deployment's, which is not preemptible, and so needs quota", async () => {
    const served = (quota: number) =>
      block(
        gpuQueue('team', quota),
        workload('Deployment', 'serve', {}, podSpec(KAI, gpus(1)), { 'kai.scheduler/queue': 'team' }),
      );
    expect([await verdicts(served(0)), await verdicts(served(-1))]).toEqual([
      ['failed pending queue-over-quota'],
      [RUNS],
    ]);
  });
});
