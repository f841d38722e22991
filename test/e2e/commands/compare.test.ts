import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packagePath, readPackageFile } from '../../../harness/base/package.js';
import { folderWith, writeFiles } from '../../support/folder.js';
import { commit, repositoryWith } from '../../support/git.js';
import { block, brokenQueue, pod, queue, shell } from '../../support/pages.js';
import { useWarmCluster } from '../../support/warm.js';

const { run } = useWarmCluster();
const [BEFORE, AFTER] = ['before', 'after'].map((name) => readPackageFile(`docs-under-test/queues/${name}.md`));
const changesOf = (stdout: string) => JSON.parse(stdout).rows.map((row) => row.change);

describe('compare', () => {
  it('writes what reports/ holds; `npm run generate` renews it', async () => {
    const pages = Object.fromEntries(
      [BEFORE, AFTER].map((text, index) => [`docs-under-test/queues/${index ? 'after' : 'before'}.md`, text]),
    );
    const root = folderWith(pages);
    const outputs = ['markdown=out/queues.md', 'terminal=out/queues.txt', 'json=out/queues.json'].map(
      (each) => `--output=${each}`,
    );
    expect((await run(root, ['compare', ...Object.keys(pages), '--root=.', ...outputs])).exitCode).toBe(0);
    // Without namespaces the verdicts are the same, and only the list of what was absent is longer.
    const read = (path: string) => readFileSync(path, 'utf8').replace(/(Absent|"absent").*?(\n\n|\]|\n- |$)/gs, '');
    for (const name of readdirSync(join(root, 'out'))) {
      expect(read(join(root, 'out', name))).toBe(read(packagePath(`reports/${name}`)));
    }
  });

  it('exits 1 with the pages swapped, however they are saved', async () => {
    const root = folderWith({
      'a.md': `\uFEFF${AFTER.replaceAll('\n', '\r\n')}`,
      'b.md': Buffer.from(`\uFEFF${BEFORE}`, 'utf16le'),
    });
    const { exitCode, stdout } = await run(root, ['compare', 'a.md', 'b.md', '--format=json']);
    expect([exitCode, changesOf(stdout)]).toEqual([1, ['unchanged', 'broken', 'broken', 'broken']]);
  });

  it('pairs the pages of two folders of one repository, and a saved run with a folder', async () => {
    const [good, bad] = [block(queue('a')), block(brokenQueue('a'))];
    const root = repositoryWith({ 'v1/a.md': bad, 'v1/b.md': good, 'v2/a.md': good, 'v2/b.md': good });
    expect(changesOf((await run(root, ['compare', 'v1', 'v2', '--format=json'])).stdout)).toEqual([
      'fixed',
      'unchanged',
    ]);
    await run(root, ['check', 'v2', '--output=json=saved.json']);
    writeFiles(root, { 'v2/b.md': bad });
    const { exitCode, stdout } = await run(root, ['compare', 'saved.json', 'v2', '--format=json']);
    expect([exitCode, changesOf(stdout)]).toEqual([1, ['unchanged', 'broken']]);
  });
});

describe('the gate', () => {
  const gate = async (files: Record<string, string>) => {
    const root = repositoryWith({
      'old.md': BEFORE,
      'good.md': AFTER,
      'files.md': shell('kubectl apply -f team.yaml'),
      'team.yaml': JSON.stringify(queue('team')),
    });
    commit(root, files);
    const summary = join(folderWith(), 'summary.md');
    const { exitCode, stdout } = await run(root, ['compare', '--base=main', '--format=github'], {
      env: { GITHUB_STEP_SUMMARY: summary },
    });
    return { exitCode, errors: stdout.match(/^::error.*/gm) ?? [], summary: readFileSync(summary, 'utf8') };
  };

  it('passes an edit of prose, despite old failures', async () => {
    expect(await gate({ 'old.md': `Hello.\n\n${BEFORE}` })).toMatchObject({
      exitCode: 0,
      errors: [],
      summary: expect.stringContaining('3 still failing'),
    });
  });

  it('fails a dropped limit, with one annotation on its line', async () => {
    const page = AFTER.replace(/(memory:\n +quota: 0\n) +limit: -1\n(```\n)$/, '$1$2');
    const line = page.split('\n').findLastIndex((each) => each.includes('memory:')) + 1;
    expect(await gate({ 'good.md': page })).toMatchObject({
      exitCode: 1,
      errors: [expect.stringContaining(`file=good.md,line=${line},`)],
    });
  });

  it.each(['scheduling.run.io', 'example.com'])('fails an API group mistyped as %s', async (group) => {
    const page = AFTER.replace(/scheduling.run.ai(?=\S+\nkind: Queue\nmetadata:\n {2}name: overnight)/, group);
    expect(await gate({ 'good.md': page })).toMatchObject({
      exitCode: 1,
      errors: [expect.stringContaining('file=good.md')],
    });
  });

  it("reads an applied file's old text from git", async () => {
    expect(await gate({ 'team.yaml': JSON.stringify(brokenQueue('team')) })).toMatchObject({
      exitCode: 1,
      errors: [expect.stringContaining('file=team.yaml')],
    });
  });

  it('passes the fix, with three rows fixed', async () => {
    expect(await gate({ 'old.md': AFTER })).toMatchObject({ exitCode: 0, summary: expect.stringContaining('3 fixed') });
  });
});

describe('check', () => {
  it('keeps a baseline through moved lines and renamed headings, and names what is no longer needed', async () => {
    const root = folderWith({ 'page.md': BEFORE });
    const check = (...args: string[]) => run(root, ['check', '--baseline=known.json', ...args]);
    expect((await check('--update-baseline')).exitCode).toBe(0);
    writeFiles(root, { 'page.md': `Hello.\n\n${BEFORE.replace('One team', 'A team')}` });
    expect(await check()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('3 failed (3 known)') });
    writeFiles(root, { 'page.md': AFTER + block(pod('new', {}, { resouces: {} })) });
    expect(await check()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Stale in the baseline') });
  });

  it('merges shards into the whole run, and refuses a missing or doubled one', async () => {
    const root = folderWith({ 'a.md': BEFORE, 'b.md': AFTER });
    for (const index of [1, 2, 3]) await run(root, ['check', `--shard=${index}/3`, `--output=json=${index}.json`]);
    const whole = await run(root, ['check', '--format=json']);
    const merged = await run(root, ['report', '3.json', '1.json', '2.json', '--format=json']);
    expect([merged.exitCode, JSON.parse(merged.stdout)]).toEqual([1, JSON.parse(whole.stdout)]);
    expect(await run(root, ['report', '1.json', '2.json'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('3/3 is missing'),
    });
    expect((await run(root, ['report', '1.json', '2.json', '2.json', '3.json'])).exitCode).toBe(2);
  });

  it('tries a manifest from stdin', async () => {
    const { exitCode, stdout } = await run(folderWith(), ['check', '-', '--format=json'], {
      input: block(queue('a')).slice(8, -5),
    });
    expect([exitCode, JSON.parse(stdout).examples]).toMatchObject([0, [{ page: 'stdin.yaml', outcome: 'running' }]]);
  });
});

it('setup names programs that exist', async () => {
  const { exitCode, stdout } = await run(folderWith(), ['setup', '--format=json']);
  const { programs } = JSON.parse(stdout);
  expect([exitCode, Object.keys(programs)]).toEqual([
    0,
    expect.arrayContaining(['etcd', 'kubectl', 'scheduler', 'kwok']),
  ]);
  expect(readFileSync(programs.etcd).subarray(1, 4).toString()).toBe('ELF');
});
