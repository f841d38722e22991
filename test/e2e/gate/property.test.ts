import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { InputError } from '../../../harness/base/errors.js';
import { startLocal } from '../../../harness/cluster/local/local.js';
import { checkProject } from '../../../harness/commands/check/check.js';
import { clusterOptionsOf, openProject } from '../../../harness/commands/check/project.js';
import { exitCodeOf } from '../../../harness/report/compare/exit-code.js';
import { useCluster } from '../../support/cluster.js';
import { LOCAL } from '../../support/options.js';
import { block, directive, pod, queue, shell } from '../../support/pages.js';
import { type Edits, faulty, gate, pullRequest, sound } from '../../support/pull-request.js';

// Each side has the add-ons of its own config, so the runner keeps a cluster for each choice.
const clusters = {
  on: useCluster(),
  off: useCluster((task) => startLocal({ ...LOCAL, addons: [] }, task), builtInAddons([])),
};

/** It remembers each trial, so only a new one costs cluster time. */
function runnerOfBoth() {
  const [on, off] = [clusters.on.newRunner(), clusters.off.newRunner()];
  const choose = (project) => (clusterOptionsOf(project).addons.includes('kai') ? on : off);
  return {
    read: (project, pages) => choose(project).read(project, pages),
    try: (project, ...rest) => choose(project).try(project, ...rest),
  };
}

const gentle = (value: unknown) =>
  stringify({ apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'gentle' }, value });
const manifest = fc.constantFrom(
  ...[sound('a'), sound('b'), faulty('a'), 'kind: Pod: x\napiVersion: v1\n', 'replicas: 2\n'],
  ...[gentle(5), gentle('high'), stringify(pod('p', { priorityClassName: 'gentle' }))],
  stringify(queue('q', { priorty: 1 })),
);
const piece = fc.oneof(
  manifest.map((text) => block(text)),
  fc
    .constantFrom(
      '-f ex/a.yaml',
      '-f ex',
      '-R -f ex',
      '-f alias.yaml',
      '-f current/a.yaml',
      '-f ../ex/deep/c.yaml',
      '-f .',
    )
    .map((flags) => shell(`kubectl apply ${flags}`)),
  fc
    .constantFrom('./charts/kiln --set size=2', './charts/kiln --set sise=2', 'ours/kiln')
    .map((chart) => shell(`helm install a ${chart}`)),
  fc.constantFrom('Prose.\n\n', 'See [it](/ex/b.yaml).\n\n', '{{< include "ex/b.yaml" >}}\n\n', directive('skip')),
);
const page = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
const link = (...targets: string[]) => fc.constantFrom(...targets).map((target) => ({ link: target }));

const FILES: Record<string, fc.Arbitrary<Edits[string]>> = {
  'README.md': page,
  'docs/a.md': page,
  'docs/b.md': fc.oneof(page, link('../README.md', '../notes.txt')),
  'notes.txt': page,
  'ex/README.md': page,
  'ex/a.yaml': manifest,
  'ex/b.yaml': fc.oneof(manifest, link('../other/a.yaml')),
  'ex/deep/c.yaml': manifest,
  'ex/kustomization.yaml': fc.constantFrom('patches: [{ path: a.yaml }]', 'patches: [{ path: deep/c.yaml }]'),
  'other/a.yaml': manifest,
  'alias.yaml': link('ex/a.yaml', 'other/a.yaml', 'current/a.yaml'),
  current: link('ex', 'other'),
  'docprobe.yaml': fc.constantFrom(
    'pages: [docs]',
    'pages: [./docs, ex]',
    'pages: [ex/]',
    'exclude: [b.md]',
    'pages: ["."]',
    'addons: { kai: false }',
    '{ addons: { kai: false }, pages: [docs, README.md] }',
    'rules: { unknown-field: warning }',
    'proposals: [docs]',
    'exclude: [docs, ex]',
  ),
};

const chartAt = (folder: string, key = 'size'): Edits => ({
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: kiln\nversion: 0.1.0\n',
  [`${folder}/values.yaml`]: `${key}: 1\n`,
});
const chartEdit = fc.constantFrom(
  { charts: null },
  { charts: null, ...chartAt('deploy/kiln') },
  chartAt('charts/kiln', 'sise'),
);

const repository = fc.record(
  Object.fromEntries(Object.entries(FILES).map(([path, content]) => [path, fc.option(content, { freq: 4 })])),
);
const oneEdit = fc.oneof(
  { arbitrary: chartEdit, weight: 2 },
  { arbitrary: fc.option(FILES['docprobe.yaml']).map((text) => ({ 'docprobe.yaml': text })), weight: 5 },
  ...Object.entries(FILES).map(([path, content]) =>
    fc.option(content, { freq: 4 }).map((next): Edits => ({ [path]: next })),
  ),
);
const change = fc.array(oneEdit, { minLength: 1, maxLength: 2 }).map((edits): Edits => Object.assign({}, ...edits));

const exitOf = (work: Promise<number>) =>
  work.catch((error) => (error instanceof InputError ? 2 : Promise.reject(error)));
const settings = { seed: Number(process.env.SEED ?? 12), numRuns: Number(process.env.RUNS ?? 80), endOnFailure: true };

it('--base agrees with --all on whether a pull request blocks', async () => {
  const runner = runnerOfBoth();
  const seen = new Set<unknown>();
  const property = fc.asyncProperty(repository, change, async (base, edits) => {
    const root = pullRequest({ ...base, ...chartAt('charts/kiln') }, edits);
    const answer = (all: boolean) => exitOf(gate(runner, root, all).then(({ exitCode }) => exitCode));
    const exitCode = await answer(false);
    seen.add(exitCode);
    expect(exitCode).toBe(await answer(true));
  });
  await fc.assert(property, settings);
  expect([...seen]).toEqual(expect.arrayContaining([0, 1]));
});

it('blocks a pull request that `check` passes before and fails after', async () => {
  const runner = runnerOfBoth();
  const checkOf = async (root: string) => checkProject(runner, await openProject([], { root }));
  const exitOfCheck = (root: string) => exitOf(checkOf(root).then(exitCodeOf));
  let breaks = 0;
  const property = fc.asyncProperty(
    repository,
    fc.array(change, { minLength: 3, maxLength: 3 }),
    async (files, changes) => {
      // Few random repositories pass, so the pages that fail are emptied.
      const base = { ...files, ...chartAt('charts/kiln') };
      const run = await checkOf(pullRequest(base)).catch(() => ({ examples: [] }));
      for (const { page, status } of run.examples) if (status === 'failed') base[page] = '# Empty\n';
      if ((await exitOfCheck(pullRequest(base))) !== 0) return;
      for (const edits of changes) {
        const root = pullRequest(base, edits);
        if ((await exitOfCheck(root)) !== 1) continue;
        breaks++;
        expect(await exitOf(gate(runner, root).then(({ exitCode }) => exitCode)), JSON.stringify(edits)).toBeOneOf([
          1, 2,
        ]);
      }
    },
  );
  await fc.assert(property, settings);
  expect(breaks).toBeGreaterThan(settings.numRuns / 4);
});
