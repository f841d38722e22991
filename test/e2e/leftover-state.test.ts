// Each test is followed by the checks of describeInBothModes, which are its real point.
import { expect, it } from 'vitest';
import {
  ACCEPTED,
  describeInBothModes,
  gpus,
  OMITS_LIMIT,
  object,
  RUNS,
  verdictsOf,
  workload,
} from '../support/hazards.js';
import { block, brokenQueue, directive, kaiPod, pod, podSpec, queue, shell } from '../support/pages.js';
import { widgetCrd } from '../support/steering.js';

const WALK = directive('walkthrough');
const HELD = { finalizers: ['example.com/never'] };
const TWO_CORES = { resources: { requests: { cpu: '2' }, limits: { cpu: '2' } } };
const TWO_NODES = { 'docprobe.yaml': 'nodes: [{ name: worker, count: 2 }]' };

const priorityClass = (name: string, rest: object) => object('scheduling.k8s.io/v1', 'PriorityClass', name, rest);
const jobSpec = (spec: object = {}) => ({ template: { spec: podSpec({ restartPolicy: 'Never' }) }, ...spec });
const patch = (target: string, body: object, flags = '') =>
  shell(`kubectl patch ${target} --type merge ${flags} -p '${JSON.stringify(body)}'`);

describeInBothModes('what an example leaves', ({ tryPage, api, isolated, allowReplacement }) => {
  const verdicts = async (page: string, files = {}) => verdictsOf(await tryPage(page, files));

  it.each([
    ['Deployment', workload('Deployment', 'many', { replicas: 100_000 })],
    ['Job', object('batch/v1', 'Job', 'many', { spec: jobSpec({ parallelism: 100_000 }) })],
  ])('is capped, and says so, for a %s of 100,000 pods', async (_, many) => {
    const results = await tryPage(block(many));
    expect(results).toMatchObject([
      { status: 'passed', notes: [expect.stringContaining('capped at 64 of its 100000')] },
    ]);
  });

  it('is capped when the pods come by a patch, a scale or a pause', async () => {
    const many = { replicas: 100_000 };
    const results = await tryPage(
      WALK +
        block(workload('Deployment', 'grows')) +
        patch('deployment grows', { spec: many }) +
        patch('deployment grows', { spec: many }, '--subresource scale') +
        patch('deployment grows', { spec: { ...many, paused: true } }) +
        patch('deployment grows', { spec: { replicas: 3 } }),
    );
    expect(results.map(({ status, notes }) => [status, /cap on pods/.test(String(notes))])).toEqual(
      [false, true, true, true, false].map((isCapped) => ['passed', isCapped]),
    );
  });

  it('goes despite finalizers, on custom objects and their CRD too, which can then be made again', async () => {
    const page =
      WALK +
      block(widgetCrd(), object('example.com/v1', 'Widget', { name: 'held', ...HELD })) +
      block(object('v1', 'ConfigMap', { name: 'held', ...HELD }), {
        ...queue('held'),
        metadata: { name: 'held', ...HELD },
      }) +
      block(pod('held', {}, {}, HELD)) +
      block(
        object(
          'batch/v1',
          'Job',
          { name: 'held', ...HELD },
          { spec: { template: { ...jobSpec().template, metadata: HELD } } },
        ),
      );
    const expected = [ACCEPTED, RUNS, RUNS, RUNS];
    expect([await verdicts(page), await verdicts(page)]).toEqual([expected, expected]);
  });

  it('includes a global default class, which reaches neither probes, control pods nor the next example', async () => {
    const page =
      WALK +
      block(priorityClass('everyone', { value: 1000, globalDefault: true })) +
      block(queue('good')) +
      block(brokenQueue('broken')) +
      block(kaiPod('plain', 'default-queue', {}, gpus(1)));
    expect(await verdicts(page)).toEqual([ACCEPTED, RUNS, OMITS_LIMIT, 'failed pending queue-over-quota']);
  });

  it.each([
    ['ResourceQuota', object('v1', 'ResourceQuota', 'small', { spec: { hard: { cpu: '1' } } })],
    [
      'LimitRange',
      object('v1', 'LimitRange', 'small', { spec: { limits: [{ type: 'Container', max: { cpu: '1' } }] } }),
    ],
    [
      'Pod Security label',
      object('v1', 'Namespace', { name: 'default', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } }),
    ],
  ])('includes a %s, which holds for its first pod and for no later example', async (_, restriction) => {
    for (let round = 0; round < 4; round++) {
      const [refused] = await tryPage(block(restriction, pod('large', {}, TWO_CORES)));
      expect([refused?.outcome, await verdicts(block(pod('large', {}, TWO_CORES)))]).toEqual(['rejected', [RUNS]]);
    }
  });

  it.each([
    ['declares again', block(brokenQueue('default-queue')), [OMITS_LIMIT]],
    [
      'gives another value',
      block(priorityClass('train', { value: 500 }), kaiPod('a', 'default-queue', {}, gpus(1))),
      ['failed pending queue-over-quota'],
    ],
    ['patches', patch('queue default-queue', { spec: { resources: { gpu: { limit: 0 } } } }), [RUNS]],
    [
      'deletes',
      shell('kubectl delete queue default-parent-queue\nkubectl delete priorityclass train'),
      [ACCEPTED, ACCEPTED],
    ],
  ])('is restored, where it %s something installed', async (_, page, expected) => {
    expect(await verdicts(page)).toEqual(expected);
  });

  it('keeps the nodes and namespaces that it deletes, itself or through an owner that is gone', async () => {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Namespace', name: 'gone', uid: 'gone' }];
    const results = await tryPage(
      WALK +
        block(object('v1', 'Namespace', 'team')) +
        shell('kubectl delete namespace team\nkubectl delete namespace kai-scheduler\nkubectl delete node worker-1') +
        patch('namespace team', { metadata: { ownerReferences } }) +
        patch('node worker-1', { metadata: { ownerReferences } }) +
        block(pod('later', { nodeSelector: { 'kubernetes.io/hostname': 'worker-1' } })),
      TWO_NODES,
    );
    expect(verdictsOf(results)).toEqual([...Array(6).fill(ACCEPTED), RUNS]);
    for (const { notes } of results.slice(1, -1)) expect(notes?.join()).toMatch(/got a dry run only/);
  });

  it('leaves a namespace empty and unlabelled, for the next example to declare', async () => {
    const declare = (labels: object) =>
      block(object('v1', 'Namespace', { name: 'shared', labels }), pod('same', {}, {}, { namespace: 'shared' }));
    expect([await verdicts(declare({ team: 'a' })), await verdicts(declare({}))]).toEqual([[RUNS], [RUNS]]);
  });

  it('includes the pods and claims of every kind of controller', async () => {
    const claim = {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const controllers = [
      workload('Deployment', 'a', { replicas: 2 }),
      workload('DaemonSet', 'b'),
      workload('StatefulSet', 'c', { replicas: 2, volumeClaimTemplates: [claim] }),
      object('batch/v1', 'Job', 'd', { spec: jobSpec({ parallelism: 2 }) }),
      object('batch/v1', 'CronJob', 'e', { spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: jobSpec() } } }),
    ];
    expect(await verdicts(controllers.map((each) => block(each)).join(''))).toEqual(controllers.map(() => RUNS));
    expect(await api().list('/apis/apps/v1/replicasets')).toEqual([]);
  });

  it('has no claim of a StatefulSet that it grows', async () => {
    const claim = {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const results = await tryPage(
      WALK +
        block(workload('StatefulSet', 'grows', { replicas: 0, volumeClaimTemplates: [claim] })) +
        patch('statefulset grows', { spec: { replicas: 1 } }),
    );
    expect(results[1]).toMatchObject({ status: 'passed', notes: [expect.stringContaining('no storage')] });
  });

  it('includes the Secrets that a quota of the set-up counts', async () => {
    const quota = {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'few' },
      spec: { hard: { secrets: '2' } },
    };
    const files = { 'docprobe.yaml': 'setup: [quota.yaml]', 'quota.yaml': JSON.stringify(quota) };
    const chain = (name: string) => shell(`kubectl create secret generic ${name}\nkubectl label secret ${name} a=b`);
    const results = await tryPage(['a', 'b', 'c', 'd'].map(chain).join(''), files);
    expect(results.map(({ status }) => status)).toEqual(Array(8).fill('passed'));
  });

  it('spoils no later example by evicting a pod of the set-up', async () => {
    const files = {
      'docprobe.yaml': 'setup: [resident.yaml]',
      'resident.yaml': JSON.stringify(pod('resident', {}, gpus(4))),
    };
    const page =
      block(pod('urgent', { priorityClassName: 'inference' }, gpus(4))) +
      directive('expect pending reason="Insufficient"') +
      block(pod('late', {}, gpus(4)));
    allowReplacement();
    expect(await verdicts(page, files)).toEqual([RUNS, 'passed pending']);
  });

  it("includes a node's taints, cordon and status", async () => {
    const noGpus = { 'nvidia.com/gpu': '0' };
    const spoil = (name: string) =>
      shell(`kubectl taint node ${name} closed=yes:NoExecute\nkubectl cordon ${name}`) +
      patch(`node ${name}`, { status: { capacity: noGpus, allocatable: noGpus } }, '--subresource status');
    expect(await verdicts(WALK + spoil('worker-1') + spoil('worker-2'), TWO_NODES)).toEqual(Array(6).fill(ACCEPTED));
    const [result] = await tryPage(block(kaiPod('all', 'default-queue', {}, gpus(4))), TWO_NODES);
    expect([result?.outcome, result?.standIns?.filter((each) => /node/i.test(each))]).toEqual(['running', []]);
  });

  it('includes what holds a GPU for a fraction', async () => {
    const metadata = { annotations: { 'gpu-fraction': '0.5' }, labels: { 'kai.scheduler/queue': 'default-queue' } };
    const half = block(pod('half', { schedulerName: 'kai-scheduler' }, {}, metadata));
    expect(await verdicts(half)).toEqual([isolated ? RUNS : 'skipped not-in-environment']);
    expect(await api().list('/apis/scheduling.run.ai/v1alpha2/bindrequests')).toEqual([]);
  });
});
