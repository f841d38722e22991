// `fix` offers no edit that could say something else than the author did.

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { openProject } from '../../../harness/commands/check/project.js';
import { fixProject } from '../../../harness/commands/fix/fix.js';
import { useCluster } from '../../support/cluster.js';
import type { Files } from '../../support/folder.js';
import { folderWith, writeFiles } from '../../support/folder.js';
import { block, directive, pod, queue, shell } from '../../support/pages.js';
import { sound } from '../../support/pull-request.js';

const { newRunner } = useCluster();

const open = (root: string) => openProject([join(root, 'a.md')], { root });
const editsTo = async (files: Files) => {
  const fixed = await fixProject(newRunner(), await open(folderWith(files)));
  return { ...fixed, texts: [...fixed.files.values()].map(({ after }) => after.toString()) };
};
const budget = (selector: string) =>
  block(
    `apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec:\n  maxUnavailable: 0\n  selector: ${selector}`,
  );
const MISSPELT = sound('a').replace('\ndata:', '\ndta:');

it.each<[string, Files, string]>([
  ['an empty selector', { 'a.md': budget('{matchLabels: {}}') }, 'means something else'],
  ['a mistake under a heading', { 'a.md': `## Wrong\n\n${block(MISSPELT)}` }, 'on purpose'],
  [
    'a quota of 0',
    { 'a.md': block(queue('a', { resources: { cpu: { quota: 0 }, memory: { limit: -1 } } })) },
    'only its author',
  ],
  [
    "sed's placeholder",
    {
      'a.md': shell("sed 's/PORT/8080/' t.yaml | kubectl apply -f -"),
      't.yaml': stringify(pod('a', {}, { env: [{ name: 'A', value: 'PORT' }] })),
    },
    'placeholder',
  ],
  [
    'a file that an unnamed page expects to be refused',
    {
      'a.md': shell('kubectl apply -f m.yaml'),
      'm.yaml': MISSPELT,
      'more/b.md': directive('expect rejected reason="unknown field"') + shell('kubectl apply -f m.yaml'),
    },
    'would break more/b.md',
  ],
])('leaves %s alone', async (_, files, why) => {
  const { texts, unmended } = await editsTo(files);
  expect([texts, unmended.map((each) => each.why)]).toEqual([[], [expect.stringContaining(why)]]);
});

it("moves a workload's namespace to its own metadata, and takes a plain selector to v1", async () => {
  const job =
    'apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\nspec:\n  namespace: lab\n  template:\n    metadata: {labels: {app: b}}\n    spec:\n      restartPolicy: Never\n      containers: [{name: a, image: a}]';
  const { texts } = await editsTo({
    'a.md': block(job) + budget('{matchLabels: {app: b}}').replace('{name: a}', '{name: a, namespace: lab}'),
  });
  expect(texts).toEqual([expect.stringMatching(/name: a\n {2}namespace: lab\nspec:.*policy\/v1\n/s)]);
});

it('no longer holds once the set-up or the config has changed', async () => {
  const root = folderWith({ 'a.md': block(MISSPELT), 'setup/a.yaml': sound('s'), 'docprobe.yaml': 'setup: [setup]' });
  const fixed = await fixProject(newRunner(), await open(root));
  expect([fixed.files.size, fixed.holdsFor(await open(root))]).toEqual([1, true]);
  writeFiles(root, { 'setup/b.yaml': sound('t') });
  expect(fixed.holdsFor(await open(root))).toBe(false);
});
