// A file that git ignores may be private, so no page can have it read.
const CANARY = 'CanaryPrivate';
const PRIVATE = `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: private}\ndata: {key: ${CANARY}}\n`;
const CHART = { 'Chart.yaml': 'apiVersion: v2\nname: kiln\nversion: 0.1.0\n', 'values.yaml': 'size: 1\n' };
const under = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

const FILES = {
  '.gitignore': '.env\n*.local.*\nbuilt/\n',
  '.env': `KEY=${CANARY}\n`,
  'a.local.yaml': PRIVATE,
  'a.local.md': block(
    `apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\ndescription: ${CANARY}`,
  ),
  'built/a.yaml': PRIVATE,
  ...under('built/chart', { ...CHART, 'values.yaml': `key: ${CANARY}` }),
  'alias.yaml': { link: 'a.local.yaml' },
  'mixed/a.yaml': sound('a'),
  'mixed/b.local.yaml': PRIVATE,
  'overlay/kustomization.yaml': 'secretGenerator: [{name: a, envs: [../.env]}]',
  ...under('kiln', { ...CHART, 'templates/a.local.yaml': PRIVATE }),
};

async function pagesOf(root: string, ...paths: string[]) {
  const pages = [
    ...openSite(
      await openProject(
        paths.map((path) => join(root, path)),
        { root },
      ),
    ).pages(),
  ];
  const held = inspect(pages, { depth: null, maxStringLength: null, maxArrayLength: null });
  return { pages, holdsCanary: held.includes(CANARY) };
}

it.each([
  ...[
    'kubectl apply -f .env',
    'kubectl apply -f alias.yaml',
    'kubectl apply -f built/',
    'kubectl apply -k overlay',
    'cat a.local.yaml | kubectl apply -f -',
    "sed 's/a/b/' a.local.yaml | kubectl apply -f -",
    'kubectl create configmap a --from-env-file=.env',
    'kubectl create secret generic a --from-file=key=.env',
    'kubectl patch configmap a --patch-file a.local.yaml',
    'helm install a ./built/chart',
    'helm install a ./kiln -f a.local.yaml',
  ].map((command) => shell(command)),
  '```yaml\n--8<-- "a.local.yaml"\n```\n',
])('skips %j, and says why', async (page) => {
  const { pages, holdsCanary } = await pagesOf(pullRequest({ ...FILES, 'page.md': page }), 'page.md');
  expect(pages[0].examples.map(({ skip }) => skip)).toEqual([
    { code: 'ignored-file', message: expect.stringContaining('git ignores it') },
  ]);
  expect(holdsCanary).toBe(false);
});

it.each([
  shell('kubectl apply -f mixed'),
  shell('helm install a ./kiln'),
  `See [it](a.local.yaml).\n\n${block(sound('a'))}`,
  `See [it](a.local.md).\n\n${block(pod('a', { priorityClassName: 'high' }))}`,
])('tries %j as a fresh clone would', async (page) => {
  const { pages, holdsCanary } = await pagesOf(pullRequest({ ...FILES, 'page.md': page }), 'page.md');
  expect([pages[0].examples.map(({ skip }) => skip), holdsCanary]).toEqual([[undefined], false]);
});

it('finds no ignored file by searching, nor beside a manifest, nor in a submodule', async () => {
  const root = pullRequest({ ...FILES, 'page.md': shell('kubectl apply -f inner/a.local.yaml') });
  cpSync(pullRequest(FILES), join(root, 'inner'), { recursive: true, verbatimSymlinks: true });
  for (const paths of [[], ['mixed'], ['mixed/a.yaml']])
    expect((await pagesOf(root, ...paths)).holdsCanary).toBe(false);
});

it('reads what an argument or the config names', async () => {
  const root = pullRequest({ ...FILES, 'page.md': shell('kubectl apply -f https://example.com/a.yaml') });
  for (const path of ['a.local.yaml', 'a.local.md', 'built'])
    expect((await pagesOf(root, path)).holdsCanary).toBe(true);
  edit(root, config({ urls: { 'https://example.com/': 'built' } }));
  expect((await pagesOf(root, 'page.md')).holdsCanary).toBe(true);
});

it('takes no ignored file from a folder of the set-up, unless that is ignored whole', async () => {
  const objectsOf = async (setup: string[]) => {
    const { plan } = await fixturesFor(
      await openProject([], { root: pullRequest({ ...FILES, 'built/chart': null, ...config({ setup }) }) }),
    );
    return plan(recordedSnapshot()).steps.map(({ label }) => label);
  };
  expect([await objectsOf(['mixed']), await objectsOf(['built'])]).toEqual([['ConfigMap a'], ['ConfigMap private']]);
});

it('lets a bug report read only what git tracks', () => {
  const root = pullRequest(FILES);
  edit(root, { 'new.yaml': PRIVATE, 'issue.md': '' });
  const paths = ['issue.md', 'mixed/a.yaml', 'new.yaml', '.env'];
  expect(paths.filter(readableForReport({ root, targets: ['issue.md'] }).includes)).toEqual(paths.slice(0, 2));
  expect(readableForReport({ root: folderWith({ 'a.yaml': '' }), targets: [] }).includes('a.yaml')).toBe(false);
});

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { openSite } from '../../../../harness/commands/check/check.js';
import { fixturesFor } from '../../../../harness/commands/check/fixtures.js';
import { openProject } from '../../../../harness/commands/check/project.js';
import { readableForReport } from '../../../../harness/commands/check/readable.js';
import { folderWith } from '../../../support/folder.js';
import { block, pod, shell } from '../../../support/pages.js';
import { config, edit, pullRequest, sound } from '../../../support/pull-request.js';
import { recordedSnapshot } from '../../../support/recordings.js';
