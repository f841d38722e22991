import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { Control } from '../../../harness/cluster/local/control.js';
import { Api } from '../../../harness/model/kube/api.js';
import { folderWith, writeFiles } from '../../support/folder.js';
import { block, brokenQueue, directive, kaiPod, pod, queue, shell } from '../../support/pages.js';
import { useWarmCluster } from '../../support/warm.js';

const { run, clusterFolders } = useWarmCluster();
const check = (
  page = block(kaiPod('a', 'default-queue', {}, { resources: { requests: { cpu: 1 } } })),
  ...args: string[]
) => run(folderWith({ 'page.md': page }), ['check', ...args]);

describe('a warm cluster', () => {
  it('is used again after trials of every sort, and after a second up', async () => {
    const folders = clusterFolders();
    const busy = [
      block(brokenQueue('default-queue')),
      block(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'lab', labels: { a: 'b' } } },
        pod('a', {}, {}, { namespace: 'lab' }),
      ),
      block(pod('half', { schedulerName: 'kai-scheduler' }, {}, { annotations: { 'gpu-fraction': '0.5' } })),
      block(
        pod('picky', {
          nodeSelector: { disk: 'ssd' },
          volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'c' } }],
        }),
      ),
    ];
    expect(await check(busy.join(''))).toMatchObject({ exitCode: 1, stderr: '' });
    expect(await run(folderWith(), ['up'])).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await check()).toMatchObject({ exitCode: 0, stderr: '' });
    expect(clusterFolders()).toEqual(folders);
  });

  it('is left alone by a run with other programs, and by one that finds it taken', async () => {
    const [folder = ''] = clusterFolders();
    expect(await check(undefined, '--addon=lws')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('other versions or programs'),
    });
    const control = await Control.connect(folder);
    await control?.call('lease', undefined);
    expect(await check()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('Another run has') });
    await control?.call('release', { idleMs: 600_000, pause: true });
    control?.close();
    expect(clusterFolders()).toEqual([folder]);
  });

  async function expectReplacement(old: string) {
    expect(await check()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('a new one takes its place') });
    expect(clusterFolders()).toEqual([expect.not.stringContaining(old)]);
    expect(await check()).toMatchObject({ exitCode: 0, stderr: '' });
  }

  it('is replaced when somebody has changed it', async () => {
    const [folder = ''] = clusterFolders();
    const { access } = JSON.parse(readFileSync(join(folder, 'kept.json'), 'utf8')).booted;
    const api = new Api(access, new AbortController().signal);
    await api.patch('/apis/scheduling.run.ai/v2/queues/default-queue', { spec: { resources: { cpu: { limit: 0 } } } });
    await expectReplacement(folder);
  });

  it('is replaced when it is dead', async () => {
    const [folder = ''] = clusterFolders();
    process.kill(-Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL');
    await expectReplacement(folder);
  });
});

it('check --watch tries again only what a save affects, and hands the warm cluster back', async () => {
  const folders = clusterFolders();
  const root = folderWith({
    'a.md': block(brokenQueue('a')),
    'b.md': shell('kubectl apply -f .files/b.yaml'),
    '.files/b.yaml': JSON.stringify(queue('b')),
  });
  const elsewhere = folderWith({ 'config.yaml': '' });
  const watching = run(root, ['check', '--watch', '--format=json', `--config=${elsewhere}/config.yaml`]);
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    watching[name].on('data', (chunk) => {
      seen[name] += chunk;
    });
  }
  const expectNext = async (...verdicts: string[]) => {
    const latest = () => JSON.parse(seen.stdout.slice(seen.stdout.lastIndexOf('{\n  "schemaVersion"')));
    await vi.waitFor(
      () => expect(latest().examples.map((each) => `${each.page} ${each.status}`)).toEqual(verdicts),
      60_000,
    );
    seen.stdout = '';
  };
  try {
    await expectNext('a.md failed', 'b.md passed');
    writeFiles(root, { '.a.swap': block(queue('a')) });
    renameSync(join(root, '.a.swap'), join(root, 'a.md'));
    await expectNext('a.md passed');
    writeFiles(root, { '.files/b.yaml': JSON.stringify(brokenQueue('b')) });
    await expectNext('b.md failed');
    writeFiles(root, { 'new/c.md': block(pod('c')) });
    await expectNext('new/c.md passed');
    writeFiles(elsewhere, { 'config.yaml': 'exclud: [new]' });
    await vi.waitFor(() => expect(seen.stderr).toContain('did you mean `exclude`'), 60_000);
    writeFiles(elsewhere, { 'config.yaml': 'exclude: [new]' });
    await expectNext('a.md passed', 'b.md failed');
  } finally {
    watching.kill('SIGINT');
  }
  expect((await watching).exitCode).toBe(130);
  expect(clusterFolders()).toEqual(folders);
});

it('a run that `down` interrupts leaves no warm cluster behind', async () => {
  await run(folderWith(), ['up']);
  const waits = directive('expect evicted of=a within=8s') + block(pod('a'));
  const running = check(waits, '--verbose');
  await new Promise((resolve) =>
    running.stderr.on(
      'data',
      (chunk) => String(chunk).includes('POST /api/v1/namespaces/default/pods') && resolve(undefined),
    ),
  );
  await run(folderWith(), ['down']);
  await running;
  expect(clusterFolders()).toEqual([]);
});

it('a warm cluster stops by itself once it has been idle', async () => {
  const control = await Control.connect(clusterFolders()[0] ?? '');
  await control?.call('lease', undefined);
  await control?.call('release', { idleMs: 200, pause: true });
  await control?.closed;
  await vi.waitFor(() => expect(clusterFolders()).toEqual([]), 10_000);
  expect((await run(folderWith(), ['down'])).stdout).toBe('No cluster was up.');
});
