// What must hold in every environment.
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { readPackageFile } from '../../harness/base/package.js';
import type { Result } from '../../harness/model/result/schema.js';

type TryPage = (markdown: string) => Promise<Result[]>;

const KAI = { schedulerName: 'kai-scheduler' };
const IN_QUEUE = { 'kai.scheduler/queue': 'default-queue' };
const ONE_GPU = { limits: { 'nvidia.com/gpu': 1 } };

const page = (object: object): string => `# Example\n\n\`\`\`yaml\n${stringify(object)}\`\`\`\n`;

/** Its image does not exist and its command fails, so it runs only where neither is used. */
function podSpec(spec: object = {}, container: object = {}): object {
  return {
    ...spec,
    containers: [{ name: 'main', image: 'registry.invalid/absent:1', command: ['false'], ...container }],
  };
}

function pod(metadata: object, spec: object = {}, container: object = {}): object {
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'example', ...metadata }, spec: podSpec(spec, container) };
}

const RUNS: Record<string, object> = {
  'a pod for the default scheduler': pod({}),
  'a pod with all four GPUs': pod({ labels: IN_QUEUE }, KAI, { resources: { limits: { 'nvidia.com/gpu': 4 } } }),
  'a pod that selects a label that the node lacks': pod(
    { labels: IN_QUEUE },
    { ...KAI, nodeSelector: { disk: 'ssd' } },
  ),
  'a Job of two GPU pods': {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'example', labels: IN_QUEUE },
    spec: {
      parallelism: 2,
      completions: 2,
      template: {
        metadata: { labels: IN_QUEUE },
        spec: podSpec({ ...KAI, restartPolicy: 'Never' }, { resources: ONE_GPU }),
      },
    },
  },
};

const FAILS: [title: string, object: object, outcome: string, quote: string][] = [
  ['a misspelt field', pod({}, {}, { resouces: {} }), 'rejected', 'unknown field'],
  [
    'a Queue that does not exist',
    pod({ labels: { 'kai.scheduler/queue': 'absent' } }, KAI),
    'pending',
    'does not exist',
  ],
  [
    'a non-preemptible pod over its quota',
    pod({ labels: IN_QUEUE }, { ...KAI, priorityClassName: 'build' }, { resources: ONE_GPU }),
    'pending',
    'NonPreemptibleOverQuota',
  ],
];

export function itJudgesTheQueuePage(tryPage: TryPage): void {
  it.each([
    ['before', 'pending'],
    ['after', 'running'],
  ])('leaves the three Queues of the queue page, %s its fix, %s', async (name, outcome) => {
    const results = await tryPage(readPackageFile(`docs-under-test/queues/${name}.md`));
    expect(results.map((each) => each.outcome)).toEqual(['accepted', outcome, outcome, outcome]);
  });
}

export function itConforms(tryPage: TryPage): void {
  itJudgesTheQueuePage(tryPage);

  it.each(Object.entries(RUNS))('runs %s, twice', async (_, object) => {
    const passed = [{ status: 'passed', outcome: 'running' }];
    expect([await tryPage(page(object)), await tryPage(page(object))]).toMatchObject([passed, passed]);
  });

  it.each(FAILS)("fails %s, in the cluster's words", async (_, object, outcome, quote) => {
    const findings = expect.arrayContaining([expect.objectContaining({ quote: expect.stringContaining(quote) })]);
    expect(await tryPage(page(object))).toMatchObject([{ status: 'failed', outcome, findings }]);
  });

  it('runs half a GPU, unless it says why it cannot', async ({ skip }) => {
    const [result] = await tryPage(page(pod({ labels: IN_QUEUE, annotations: { 'gpu-fraction': '0.5' } }, KAI)));
    skip(result?.status === 'skipped' && !process.env.CI, result?.reason?.message);
    expect(result).toMatchObject({ status: 'passed', outcome: 'running' });
  });
}
