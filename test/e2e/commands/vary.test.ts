import { expect, it } from 'vitest';
import { docprobe } from '../../support/cli.js';
import { folderWith } from '../../support/folder.js';
import { block, queue } from '../../support/pages.js';

it('tries every combination of values with the same probes', async () => {
  const root = folderWith({ 'page.md': block(queue('lab')) });
  const fields = ['spec.resources.memory.limit=-1,unset', 'spec.resources.gpu.limit=-1,0'];
  const { stdout, stderr, exitCode } = await docprobe(root, ['vary', 'page.md:2', ...fields, '--format', 'json']);
  expect(exitCode, stderr).toBe(0);
  const { rows } = JSON.parse(stdout);
  expect(rows.map(({ values, probes }) => `${Object.values(values)} ${probes[0].outcome}`)).toEqual([
    '-1,-1 running',
    '-1,0 pending',
    'unset,-1 pending',
    'unset,0 pending',
  ]);
  expect(new Set(rows.map(({ probes }) => JSON.stringify(probes[0].requests))).size).toBe(1);
});
