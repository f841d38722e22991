const FILES = { 'a.md': block(pod('a')), 'empty/.keep': '', 'bin/scheduler': '' };

it.each<[string, string, Files?]>([
  ['check --bin-dir empty', 'holds nothing that this run would use'],
  ['check --env local --run-images', 'no effect on the local environment'],
  ['check --env local --k3s-version v1.34.3', 'Add --env k3s'],
  ['check --kai-version v0.16.8', 'Add --addon kai', { 'docprobe.yaml': 'addons: { kai: false }' }],
  ['check --kai-version v0.16.8 --addon kai@v0.16.9', 'two versions'],
  ['check', 'two versions', { 'docprobe.yaml': 'addons: { kai: v0.16.8 }\nversions: { kai: v0.16.9 }' }],
  ['check --kai-version v0.15.2', 'Choose a version in the range'],
  ['compare --kai-versions v0.16.8,v0.16.9 --bin-dir bin', 'both sides would run it'],
  ['compare --kai-versions v0.16.9,0.16.9', 'two that differ'],
  ['compare a.json a.json --addon kueue', 'both sides are saved runs', { 'a.json': '{}' }],
  ['list', 'Markdown fence', { 'docprobe.yaml': '```yaml\npages: [a.md]\n```\n' }],
  ['list', 'U+00A0', { 'docprobe.yaml': 'pages:\u00A0[a.md]\n' }],
  ['list', 'docprobe.YAML:1', { 'docprobe.YAML': 'pagse: []\n' }],
  ['list', 'more than 1000 patterns', { 'docprobe.yaml': 'exclude: ["{1..9999999}{a,b}"]' }],
])('refuses `%s`: %s', async (command, words, files = {}) => {
  const root = folderWith({ ...FILES, ...files });
  chmodSync(join(root, 'bin/scheduler'), 0o755);
  const { exitCode, stderr } = await docprobe(root, command.split(' '));
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
});

it('refuses an option that the library does not have', async () => {
  await expect(check('a.md', { kaiVersoin: 'v0.16.9' })).rejects.toThrow('no option `kaiVersoin`');
});

it('says when an entry of the config matches below the root too', async () => {
  const root = folderWith({ ...FILES, 'vendor/x/a.md': FILES['a.md'], 'docprobe.yaml': 'pages: [a.md]' });
  expect((await docprobe(root, ['list'])).stderr).toContain('also matches vendor/x/a.md');
});

import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { check } from '../../../../harness/commands/index.js';
import { docprobe } from '../../../support/cli.js';
import type { Files } from '../../../support/folder.js';
import { folderWith } from '../../../support/folder.js';
import { block, pod } from '../../../support/pages.js';
