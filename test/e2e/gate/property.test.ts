import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { InputError } from '../../../harness/runtime/errors.js';
import { useCluster } from '../../support/cluster.js';
import { block, directive, pod, shell } from '../../support/pages.js';
import { type Edits, faulty, gate, pullRequest, sound } from '../../support/pull-request.js';

const { newRunner } = useCluster();

const gentle = (value: unknown) =>
  stringify({ apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'gentle' }, value });
const manifest = fc.constantFrom(
  ...[sound('a'), sound('b'), faulty('a'), 'kind: Pod: x\napiVersion: v1\n', 'replicas: 2\n'],
  ...[gentle(5), gentle('high'), stringify(pod('p', { priorityClassName: 'gentle' }))],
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
  ),
};

const repository = fc.record(
  Object.fromEntries(Object.entries(FILES).map(([path, content]) => [path, fc.option(content, { freq: 4 })])),
);
const oneEdit = fc.oneof(
  ...Object.entries(FILES).map(([path, content]) =>
    fc.option(content, { freq: 4 }).map((next): Edits => ({ [path]: next })),
  ),
);
const change = fc.array(oneEdit, { minLength: 1, maxLength: 2 }).map((edits): Edits => Object.assign({}, ...edits));

it('--base agrees with --all on whether a pull request blocks', async () => {
  // One runner remembers each trial, so the second answer costs no cluster time.
  const runner = newRunner();
  const seen = new Set<unknown>();
  const property = fc.asyncProperty(repository, change, async (base, edits) => {
    const root = pullRequest(base, edits);
    const answer = (all: boolean) =>
      gate(runner, root, all).then(
        ({ exitCode }) => exitCode,
        (error) => (error instanceof InputError ? 2 : Promise.reject(error)),
      );
    const exitCode = await answer(false);
    seen.add(exitCode);
    expect(exitCode).toBe(await answer(true));
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 12),
    numRuns: Number(process.env.RUNS ?? 80),
    endOnFailure: true,
  });
  expect([...seen]).toEqual(expect.arrayContaining([0, 1]));
});
