import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { readPackageFile } from '../../../harness/base/package.js';
import { type Files, folderWith } from '../../support/folder.js';
import { block, brokenQueue, directive, kaiPod, NO_LIMIT, pod, queue, shell } from '../../support/pages.js';
import { useWarmCluster } from '../../support/warm.js';

const { run } = useWarmCluster();

async function fix(page: string, files: Files = {}) {
  const root = folderWith({ 'page.md': page, ...files });
  const result = await run(root, ['fix', 'page.md', '--write']);
  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  return { ...result, root, read, page: read('page.md') };
}

const changed = (before: string, after: string, side: 'added' | 'removed') =>
  diffLines(before, after).flatMap((part) => (part[side] ? part.value.trim().split(/\s*\n\s*/) : []));

it('only adds eleven lines to the queue page, after which check passes and a second fix changes nothing', async () => {
  const before = readPackageFile('docs-under-test/queues/before.md').replaceAll('\n', '\r\n');
  const dry = folderWith({ 'page.md': before });
  expect((await run(dry, ['fix', 'page.md'])).stdout).toMatch(/^--- a\/page.md\n[\s\S]*\n3 fixed/);
  expect(readFileSync(join(dry, 'page.md'), 'utf8')).toBe(before);

  const { exitCode, page, root, read } = await fix(before);
  expect([exitCode, changed(before, page, 'removed'), changed(before, page, 'added').length]).toEqual([0, [], 11]);
  expect(page).not.toMatch(/[^\r]\n|quota: -1/);
  expect((await run(root, ['check', 'page.md'])).exitCode).toBe(0);
  expect((await run(root, ['fix', 'page.md', '--write'])).stderr).toBe('No edit to make.');
  expect(read('page.md')).toBe(page);
});

it("mends a parent's block, in the file that the page applies", async () => {
  const parent = stringify(queue('parent', { resources: { cpu: { quota: 500 }, memory: NO_LIMIT } }));
  const text = shell('kubectl apply -f parent.yaml') + block(queue('child', { parentQueue: 'parent' }));
  const { exitCode, page, read } = await fix(text, { 'parent.yaml': parent });
  expect([exitCode, page, read('parent.yaml')]).toEqual([
    0,
    text,
    parent.replace('quota: 500\n', 'quota: 500\n      limit: -1\n'),
  ]);
});

it('mends a near miss, an unserved version and a missing scheduler, in a heredoc too', async () => {
  const labelled = pod('b', {}, {}, { labels: { 'kai.scheduler/queue': 'default-queue' } });
  const before = [
    block(pod('a', {}, { resouces: {} })),
    block({ ...queue('old'), apiVersion: 'scheduling.run.ai/v1' }),
    shell(`kubectl apply -f - <<EOF\n${stringify(labelled)}EOF`),
  ].join('');
  const { exitCode, page } = await fix(before);
  expect([exitCode, changed(before, page, 'added')]).toEqual([
    0,
    ['resources: {}', 'apiVersion: scheduling.run.ai/v2', 'schedulerName: kai-scheduler'],
  ]);
});

it('leaves a limit that the author wrote, and offers no half of a fix', async () => {
  const before =
    block(queue('tiny', { resources: { cpu: { quota: 2, limit: 4 }, memory: NO_LIMIT } })) +
    block(queue('half', { resources: { cpu: { quota: 1000 }, memory: { quota: 8, limit: 8 } } }));
  const { exitCode, page, stderr } = await fix(before);
  expect([exitCode, page]).toEqual([1, before]);
  expect(stderr).toMatch(
    /Not mended: page.md:1: only its author can say[^\n]*\nNot mended: page.md:\d+: an edit is not enough/,
  );
});

it('offers no edit that breaks another example', async () => {
  const waiting = kaiPod('waits', 'team', {}, { resources: { requests: { memory: '1Gi' } } });
  const before = block(brokenQueue('team')) + directive('expect pending reason="Limit is 0 GB"') + block(waiting);
  const { exitCode, page, stderr } = await fix(before);
  expect([exitCode, page, stderr]).toEqual([1, before, expect.stringContaining('its edit would break page.md:')]);
});

it('makes no rename that could change the meaning', async () => {
  const budget = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'd' },
    spec: { maxAvailable: 1 },
  };
  const before =
    block(pod('a', {}, { securityContext: { unprivileged: true } })) +
    block(budget) +
    block(pod('b', { hostIP: true }));
  expect(await fix(before)).toMatchObject({ exitCode: 1, page: before });
});

it('quotes a value, and moves a field only where it has one place to go', async () => {
  const two = pod('c', { containers: ['a', 'b'].map((name) => ({ name, image: name })), imagePullPolicy: 'Never' });
  const page = (fast: unknown, spec: object, container: object) =>
    block(pod('a', { nodeSelector: { fast } })) + block(pod('b', spec, container)) + block(two);
  const policy = { imagePullPolicy: 'Never' };
  expect((await fix(page(true, policy, {}))).page).toBe(page('true', {}, policy));
});

it('pushes no line out of the range that any page includes', async () => {
  const file = stringify(queue('q', { resources: { cpu: { quota: 1 }, memory: NO_LIMIT }, priority: 200 }));
  const range = `\`\`\`yaml file=q.yaml#L1-L${file.split('\n').length - 1}\n\`\`\`\n`;
  const { read, stderr } = await fix(shell('kubectl apply -f q.yaml'), { 'q.yaml': file, 'other.md': range });
  expect([read('q.yaml'), stderr]).toEqual([
    file,
    expect.stringContaining('which lines of q.yaml the page other.md shows'),
  ]);
});

it('keeps both edits to a file that has two names', async () => {
  const root = folderWith({
    'real.yaml': ['a', 'b'].map((name) => JSON.stringify(brokenQueue(name))).join('\n---\n'),
    'a.md': '--8<-- "real.yaml:1:1"\n',
    'b.md': '--8<-- "link.yaml:3:3"\n',
  });
  symlinkSync('real.yaml', join(root, 'link.yaml'));
  await run(root, ['fix', '--write']);
  expect(readFileSync(join(root, 'real.yaml'), 'utf8').match(/memory/g)).toHaveLength(2);
});
