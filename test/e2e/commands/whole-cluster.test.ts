import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { dumpOf, storedPod } from '../../support/dumps.js';
import { folderWith } from '../../support/folder.js';
import { useOwnClusters } from '../../support/warm.js';

const { run } = useOwnClusters();

it.each([
  ['a pod that is larger than any node', storedPod('acme-wide', {}, 12), /is topped at 8/],
  ['a rack that no node is in', storedPod('acme-far', { nodeSelector: { 'acme.io/rack': 'acme-b' } }), /didn't match/],
])("shrinks kubectl's own dump of a cluster with %s", async (_, waiting, words) => {
  const root = folderWith({ 'made.json': dumpOf({ nodes: 20, podsPerNode: 7, waiting }) });
  const first = await run(root, ['repro', 'made.json']);
  expect(first.stdout, first.stderr).toMatch(words);
  const [, KUBECONFIG, kubectl = ''] = /export KUBECONFIG=(\S+)\n +(\S+) get pods/.exec(first.stdout) ?? [];
  const kinds = 'nodes,pods,queues,podgroups.scheduling.run.ai,priorityclasses';
  const dump = await execa(kubectl, ['get', kinds, '-A', '-o', 'yaml'], { env: { KUBECONFIG, HOME: folderWith() } });
  writeFileSync(join(root, 'dump.yaml'), dump.stdout);
  await run(root, ['down']);

  const { stdout, stderr } = await run(root, ['repro', 'dump.yaml', '--shrink', '--bundle', 'small']);
  expect(stdout, stderr).toContain('`docprobe check` passes on it');
  const page = readFileSync(join(root, 'small/minimal.md'), 'utf8');
  expect(page).toMatch(words);
  expect(page).not.toContain('acme');
  expect(page.match(/^kind: /gm)?.length).toBeLessThanOrEqual(5);
  await run(root, ['down']);
});
