// Verdicts on pages that are built here: under a config, at random, or after a repair.
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { openProject } from '../../../harness/commands/check/project.js';
import { fixProject } from '../../../harness/commands/fix/fix.js';
import { useCluster } from '../../support/cluster.js';
import { folderWith } from '../../support/folder.js';
import { firstError, verdictOf } from '../../support/labels.js';
import { block, brokenQueue, directive, kaiPod, NO_LIMIT, pod, queue, shell } from '../../support/pages.js';
import { randomQueues } from './random-queues.js';

const { tryPage, newRunner } = useCluster();

const config = (settings: object) => ({ 'docprobe.yaml': stringify(settings) });
const documents = (...objects: object[]) => objects.map((each) => stringify(each)).join('---\n');
const gpus = (count: number) => ({ resources: { limits: { 'nvidia.com/gpu': count } } });

describe('setup', () => {
  const page = block(kaiPod('trainer', 'house', { priorityClassName: 'gentle' }));
  const gentle = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'gentle' }, value: 5 };
  const setUp = (...objects: object[]) => ({
    ...config({ setup: ['setup'] }),
    'setup/all.yaml': documents(...objects),
  });

  it('is in place for every example, and gone for the next project', async () => {
    const results = await tryPage(page + page, setUp(queue('house'), gentle));
    expect(results.map(verdictOf)).toEqual(['passed running', 'passed running']);
    expect((await tryPage(page)).map(verdictOf)).toEqual(['failed denied']);
  });

  it('comes back after a page has replaced, changed or deleted it', async () => {
    const changes = [
      block(brokenQueue('house')),
      shell(`kubectl patch queue house --type merge -p '{"spec":{"parentQueue":"nowhere"}}'`),
      shell('kubectl delete priorityclass gentle'),
    ];
    const [first, ...rest] = await tryPage(changes.join(''), setUp(queue('house'), gentle));
    expect(first && verdictOf(first)).toBe('failed queue-limit-omitted');
    expect(rest.map(verdictOf)).toEqual(['failed queue-parent-missing', 'passed accepted']);
    expect((await tryPage(page, setUp(queue('house'), gentle))).map(verdictOf)).toEqual(['passed running']);
  });

  it('governs a namespace of its own', async () => {
    const metadata = { name: 'none', namespace: 'thrifty' };
    const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard: { 'limits.cpu': '1' } } };
    const asking = (cpu: number) => block(pod('p', {}, { resources: { limits: { cpu } } }, { namespace: 'thrifty' }));
    const results = await tryPage(asking(1) + asking(2), setUp(quota));
    expect(results.map(verdictOf)).toEqual(['passed running', 'failed denied']);
  });

  it('blames the example, and names the cause, when that is in the set-up', async () => {
    const [result] = await tryPage(block(kaiPod('p', 'house', {}, gpus(1))), setUp(queue('house')));
    expect(result && firstError(result)).toMatchObject({ rule: 'queue-limit-omitted', file: 'page.md' });
    expect(result && firstError(result)?.message).toContain('Queue house');
  });

  it('stops the run when it would only get a dry run', async () => {
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'reader' } };
    await expect(tryPage(page, setUp(role))).rejects.toThrow(/ClusterRole reader of the set-up is not installed/);
  });

  it('stops the run when it is refused', async () => {
    await expect(tryPage(page, setUp({ ...gentle, value: 'high' }))).rejects.toThrow(
      /PriorityClass gentle was refused/,
    );
  });
});

describe('nodes', () => {
  const taints = [{ key: 'reserved', effect: 'NoSchedule' }];
  const nodes = [
    { name: 'small', count: 2, labels: { size: 'small' }, resources: { 'nvidia.com/gpu': 1 } },
    { name: 'large', labels: { size: 'large' }, resources: { 'nvidia.com/gpu': 8 }, taints },
  ];

  it('take the place of the default node', async () => {
    const tolerations = [{ key: 'reserved', operator: 'Exists' }];
    const page = [
      directive('expect running node=large') + block(pod('tolerant', { tolerations }, gpus(8))),
      directive('expect running node=small-2') + block(pod('named', { nodeName: 'small-2' })),
      directive('expect pending reason="Insufficient nvidia.com/gpu"') + block(pod('two', {}, gpus(2))),
      block(pod('intolerant', { nodeSelector: { size: 'large' } })),
      block(queue('probed', { resources: { cpu: NO_LIMIT, memory: NO_LIMIT, gpu: NO_LIMIT } })),
    ];
    const results = await tryPage(page.join(''), config({ nodes }));
    expect(results.map(verdictOf)).toEqual([
      'passed running',
      'passed running',
      'passed pending',
      'failed unschedulable',
      'passed running',
    ]);
    expect(results.flatMap(({ standIns = [] }) => standIns).filter((each) => each.startsWith('Node'))).toEqual([]);
  });

  it('give way to the default node again', async () => {
    await tryPage(block(pod('p')), config({ nodes }));
    const results = await tryPage(directive('expect running node=docprobe-node') + block(pod('p', {}, gpus(4))));
    expect(results.map(verdictOf)).toEqual(['passed running']);
  });
});

describe('rules', () => {
  const page = block(brokenQueue('a')) + block(pod('b', { replicas: 2 })) + block(kaiPod('c', 'nowhere'));

  it('waive a failure, which is then skipped and never passed', async () => {
    const results = await tryPage(
      page,
      config({ rules: { 'queue-limit-omitted': 'warning', 'unknown-field': 'off' } }),
    );
    expect(results.map(verdictOf)).toEqual(['skipped waived', 'skipped waived', 'failed queue-missing']);
    expect(results.map(({ findings }) => findings.map(({ severity }) => severity))).toEqual([
      ['warning'],
      [],
      ['error'],
    ]);
  });

  it('turn a warning into a failure', async () => {
    const template = kaiPod('p', 'one', { restartPolicy: 'Never' }, gpus(1)) as { metadata: object; spec: object };
    const spec = { parallelism: 2, template: { metadata: template.metadata, spec: template.spec } };
    const metadata = { name: 'elastic', annotations: { 'kai.scheduler/batch-min-member': '1' } };
    const one = queue('one', { resources: { cpu: NO_LIMIT, memory: NO_LIMIT, gpu: { limit: 1 } } });
    const elastic = block(one, { apiVersion: 'batch/v1', kind: 'Job', metadata, spec });
    expect(await tryPage(elastic)).toMatchObject([{ status: 'passed', findings: [{ rule: 'partly-running' }] }]);
    const strict = await tryPage(elastic, config({ rules: { 'partly-running': 'error' } }));
    expect(strict.map(verdictOf)).toEqual(['failed partly-running']);
  });
});

describe('crds', () => {
  const spec = { type: 'object', properties: { wingSpan: { type: 'integer' }, tailLength: { type: 'integer' } } };
  const version = { name: 'v1', served: true, storage: true };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'kites.toys.example.com' },
    spec: {
      group: 'toys.example.com',
      scope: 'Cluster',
      names: { kind: 'Kite', plural: 'kites' },
      versions: [{ ...version, schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } }],
    },
  };
  const kite = (fields: object) =>
    block({ apiVersion: 'toys.example.com/v1', kind: 'Kite', metadata: { name: 'red' }, spec: fields });
  const page = kite({ wingSpan: 2 }) + kite({ wingspan: 2 }) + block({ spec: { wingSpan: 2, tailLength: 'long' } });

  it("let a project's own kinds, and their fragments, be tried", async () => {
    const results = await tryPage(page, {
      ...config({ crds: ['crds'] }),
      'crds/kite.yaml': documents(crd, pod('ignored')),
    });
    expect(results.map(verdictOf)).toEqual(['passed accepted', 'failed unknown-field', 'failed wrong-type']);
    const without = await tryPage(page);
    expect(without.map(verdictOf)).toEqual(['skipped unknown-api', 'skipped unknown-api', 'skipped no-host']);
  });
});

describe('random queues', () => {
  it.each([1, 2])('get their verdicts, whatever their names and order (seed %i)', async (seed) => {
    const queues = randomQueues(seed);
    const results = await tryPage(queues.map(({ object }) => block(object)).join(''));
    expect(results.map(verdictOf)).toEqual(queues.map(({ verdict }) => verdict));
    for (const [index, { culprit }] of queues.entries()) {
      const line = results[index] && firstError(results[index])?.line;
      const blamed = line === undefined ? undefined : queues[results.findLastIndex((each) => each.line < line)];
      expect(blamed?.name).toBe(culprit);
    }
  });
});

describe('a Queue with no resources', () => {
  const head = 'apiVersion: scheduling.run.ai/v2\nkind: Queue\nmetadata:\n  name: bare\n';

  it.each(['', 'spec:\n  displayName: Bare\n', 'spec: {}\n'])('is mended by fix, given %j', async (spec) => {
    const root = folderWith({ 'page.md': block(head + spec) });
    const { files, comparison } = await fixProject(newRunner(), await openProject([root], { root }));
    expect(comparison.rows).toMatchObject([{ change: 'fixed', after: { outcome: 'running' } }]);
    const mended = parse(new TextDecoder().decode(files.get('page.md')?.after).replace(/^```.*/gm, ''));
    expect(mended.spec.resources).toEqual({ cpu: NO_LIMIT, memory: NO_LIMIT, gpu: NO_LIMIT });
  });
});

it('lists a namespace as a stand-in only if a reader would have to make it', async () => {
  const inside = (namespace: string) => block({ ...pod('web'), metadata: { name: 'web', namespace } });
  const results = await tryPage(block(pod('web')) + inside('kube-system') + inside('shop'));
  expect(results.map(({ standIns }) => standIns)).toEqual([[], [], ['Namespace shop']]);
});

it("skips what the repository's own webhook may fill in, and no other fault", async () => {
  const crd = (plural: string, kind: string) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Cluster',
      names: { plural, kind },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema } }],
    },
  });
  const spec = { type: 'object', required: ['size'], properties: { size: { type: 'integer' } } };
  const schema = { type: 'object', properties: { spec } };
  const rules = [{ apiGroups: ['example.com'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['fans'] }];
  const files = {
    ...config({ crds: ['crds.yaml'] }),
    'crds.yaml': documents(crd('fans', 'Fan'), crd('vents', 'Vent')),
    'config/webhook/manifests.yaml': stringify({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name: 'defaults' },
      webhooks: [{ name: 'defaults.example.com', rules }],
    }),
  };
  const shown = (kind: string, spec: object) =>
    `Apply this:\n\n${block({ apiVersion: 'example.com/v1', kind, metadata: { name: 'a' }, spec })}`;
  const page = shown('Fan', {}) + shown('Vent', {}) + shown('Fan', { size: 'big' });
  expect((await tryPage(page, files)).map(verdictOf)).toEqual([
    'skipped not-in-environment',
    'failed invalid-field',
    'failed wrong-type',
  ]);
});
