// What `compare --base` chooses to try. YAML that repeats a key fails with no cluster, so it shows what was tried.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { docprobe } from '../../../support/cli.js';
import { folderWith, writeFiles } from '../../../support/folder.js';
import { commit, git, repositoryWith } from '../../../support/git.js';
import { crdOf } from '../../../support/locks.js';
import { block, shell } from '../../../support/pages.js';

const bad = (name: string) => `apiVersion: v1\nkind: Pod\nkind: ${name}\n`;
const OLD_FAILURES = {
  'docs/a.md': `# A\n\n${block(bad('a'))}`,
  'docs/b.md': `# B\n\n${shell('kubectl apply -f files/b.yaml')}`,
  'docs/files/b.yaml': bad('b'),
};

async function compare(root: string, ...args: string[]) {
  const { exitCode, stdout, stderr } = await docprobe(root, ['compare', '--base=main', '--format=json', ...args]);
  const report = stdout ? JSON.parse(stdout) : { rows: [] };
  const rows = report.rows.map((row) => `${(row.after ?? row.before).page} ${row.change}`);
  return { exitCode, stderr, rows, report };
}

const BOTH = ['docs/a.md still-failing', 'docs/b.md still-failing'];

describe('compare --base', () => {
  it.each([
    ['nothing changed', {}, []],
    ['a page with no example changed', { 'docs/c.md': '# C\n', 'main.go': '' }, []],
    ['a page changed', { 'docs/a.md': `Hello.\n\n${OLD_FAILURES['docs/a.md']}` }, [BOTH[0]]],
    ['an applied file changed', { 'docs/files/b.yaml': `# B\n${bad('b')}` }, [BOTH[1]]],
    ['the config changed', { 'docprobe.yaml': 'versions: { kai: v0.16.2 }' }, BOTH],
  ])('passes, trying only what it must, when %s', async (_, files, rows) => {
    const root = repositoryWith(OLD_FAILURES);
    commit(root, files);
    expect(await compare(root)).toMatchObject({ exitCode: 0, rows });
  });

  it('says that a new `exclude` counts only once it is merged', async () => {
    const root = repositoryWith(OLD_FAILURES);
    commit(root, { 'docprobe.yaml': 'exclude: [docs/a.md]' });
    expect((await compare(root)).report.after.warnings).toEqual([
      expect.stringContaining('edits `exclude`'),
      expect.stringContaining('once it is merged'),
    ]);
  });

  it('tries every page with --all, and for a changed CRD those that name its kind', async () => {
    const crd = (scope: string) =>
      stringify({ ...crdOf('pottery.example', 'Kiln'), spec: { ...crdOf('pottery.example', 'Kiln').spec, scope } });
    const kiln = block('kind: Kiln\nkind: Oven');
    const root = repositoryWith({ ...OLD_FAILURES, 'docs/kiln.md': kiln, 'crds/a.yaml': crd('Namespaced') });
    expect((await compare(root, '--all')).rows).toEqual([...BOTH, 'docs/kiln.md still-failing']);
    writeFiles(root, { 'crds/a.yaml': crd('Cluster') });
    expect((await compare(root, '--crds=crds')).rows).toEqual(['docs/kiln.md still-failing']);
  });

  it('blocks a new failure that is not even committed, and says so', async () => {
    const root = repositoryWith(OLD_FAILURES);
    writeFiles(root, { 'docs/새 문서.md': block(bad('c')) });
    const { exitCode, rows, report } = await compare(root, 'docs');
    expect([exitCode, rows]).toEqual([1, ['docs/새 문서.md added']]);
    expect([report.before.revision.dirty, report.after.revision.dirty]).toEqual([false, true]);
    expect(report.command).toBe(`docprobe compare docs --base ${git(root, 'rev-parse', 'main')}`);
  });

  it('names an uncommitted config and --bin-dir, and repeats the flag', async () => {
    const root = repositoryWith({ ...OLD_FAILURES, 'bin/crds/.keep': '' });
    writeFiles(root, { 'docprobe.yaml': 'rules: { unknown-field: off }' });
    const run = JSON.parse(
      (await docprobe(join(root, 'docs'), ['check', 'a.md', '--bin-dir=../bin', '--format=json'])).stdout,
    );
    expect(run).toMatchObject({
      command: 'docprobe check docs/a.md --bin-dir bin',
      revision: { dirty: true },
      overrides: ['programs from --bin-dir bin', 'rules unknown-field: off', 'docprobe.yaml, not as committed'],
    });
  });

  it('keeps a moved failure in one shard', async () => {
    const root = repositoryWith(OLD_FAILURES);
    commit(root, { 'docs/a.md': '# A\n', 'docs/c.md': `${'Prose.\n'.repeat(30)}${block(bad('a'))}` });
    const shards = await Promise.all([1, 2].map((index) => compare(root, '--all', `--shard=${index}/2`)));
    expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  });

  it.each(['a.inc', '../inc/a.rst'])('blocks a break in the included %s', async (path) => {
    const root = repositoryWith({
      'docprobe.yaml': 'pages: [docs]',
      'docs/p.rst': `.. include:: ${path}\n`,
      [`docs/${path}`]: 'Prose.\n',
    });
    commit(root, { [`docs/${path}`]: `.. code-block:: yaml\n\n${bad('a').replace(/^(?=.)/gm, '   ')}` });
    expect(await compare(root)).toMatchObject({ exitCode: 1, rows: ['docs/p.rst added'] });
  });

  it('takes a generated page for new, since it has no old version', async () => {
    const root = repositoryWith({ '.gitignore': 'gen/', 'docprobe.yaml': 'pages: [gen]', 'gen/a.md': block(bad('a')) });
    expect(await compare(root)).toMatchObject({ exitCode: 1, rows: ['gen/a.md added'] });
  });

  it('passes a page that was never tried, and moves to an excluded folder', async () => {
    const root = repositoryWith({
      'docprobe.yaml': '{ pages: [docs], exclude: [old] }',
      'docs/a.md': '',
      'b.md': block(bad('b')),
    });
    mkdirSync(join(root, 'docs/old'));
    git(root, 'mv', 'b.md', 'docs/old/b.md');
    expect(await compare(root)).toMatchObject({ exitCode: 0, rows: [] });
  });

  it('follows a rename, and reports a deletion', async () => {
    const root = repositoryWith(OLD_FAILURES);
    git(root, 'mv', 'docs/a.md', 'docs/z.md');
    rmSync(join(root, 'docs/b.md'));
    commit(root);
    expect(await compare(root)).toMatchObject({ exitCode: 0, rows: ['docs/b.md removed', 'docs/z.md still-failing'] });
  });

  it('does not blame the branch for what landed on the base since', async () => {
    const root = repositoryWith(OLD_FAILURES);
    git(root, 'checkout', '--quiet', 'main');
    commit(root, { 'docs/a.md': '# Mended\n' });
    git(root, 'checkout', '--quiet', 'change');
    expect(await compare(root)).toMatchObject({ exitCode: 0, rows: [] });
  });

  it.each(['exclude: [docs]', 'pages: [elsewhere]', 'rules: { yaml-syntax: off }'])(
    'ignores a change that adds %s',
    async (config) => {
      const root = repositoryWith(OLD_FAILURES);
      commit(root, { 'docprobe.yaml': config, 'docs/c.md': block(bad('c')) });
      expect(await compare(root)).toMatchObject({ exitCode: 1, rows: [...BOTH, 'docs/c.md added'] });
    },
  );

  it("obeys the base's config, refuses to break it, and allows mending it", async () => {
    const root = repositoryWith({ ...OLD_FAILURES, 'docprobe.yaml': 'exclude: [docs/drafts]' });
    commit(root, { 'docs/drafts/c.md': block(bad('c')) });
    expect(await compare(root)).toMatchObject({ exitCode: 0, rows: [] });
    commit(root, { 'docprobe.yaml': 'exclud: []' });
    expect(await compare(root)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('did you mean') });

    const broken = repositoryWith({ ...OLD_FAILURES, 'docprobe.yaml': 'exclud: []' });
    commit(broken, { 'docprobe.yaml': 'exclude: []' });
    expect(await compare(broken)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('defaults apply') });
  });

  it('refuses a changed chart, which would run with privileges', async () => {
    const root = repositoryWith({ ...OLD_FAILURES, 'docprobe.yaml': 'charts: { kai: chart }', 'chart/Chart.yaml': '' });
    commit(root, { 'chart/templates/job.yaml': '' });
    expect(await compare(root)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('edits a chart') });
  });

  it('works in a folder of a larger repository', async () => {
    const root = repositoryWith(OLD_FAILURES);
    commit(root, { 'docs/files/b.yaml': `# B\n${bad('b')}` });
    expect((await compare(root, '--root=docs', 'docs')).rows).toEqual(['b.md still-failing']);
    expect((await compare(join(root, 'docs'), '--root=.')).rows).toEqual(['b.md still-failing']);
  });

  it('merges shards into the whole comparison', async () => {
    const root = repositoryWith(OLD_FAILURES);
    const shards = folderWith();
    const files = [1, 2, 3].map((index) => join(shards, `${index}.json`));
    for (const [index, file] of files.entries())
      await compare(root, '--all', `--shard=${index + 1}/3`, `--output=json=${file}`);
    const merged = await docprobe(root, ['report', ...files, '--format=json']);
    expect(JSON.parse(merged.stdout)).toEqual((await compare(root, '--all')).report);
  });

  it('gives the git command that mends an unknown revision or a shallow clone', async () => {
    const origin = repositoryWith(OLD_FAILURES);
    commit(origin);
    const unknown = await docprobe(origin, ['compare', '--base=origin/absent']);
    expect([unknown.exitCode, unknown.stderr]).toEqual([2, expect.stringContaining('git fetch origin absent')]);

    const clone = folderWith();
    git(clone, 'clone', '--quiet', '--depth=1', `file://${origin}`, '.');
    const shallow = await docprobe(clone, ['compare', '--base=origin/main']);
    expect(shallow.exitCode).toBe(2);
    git(clone, ...(shallow.stderr.split('Run: git ')[1] ?? '').split(' '));
    expect((await docprobe(clone, ['compare', '--base=origin/main'])).exitCode).toBe(0);
  });

  it('says when there is no repository', async () => {
    const { exitCode, stderr } = await docprobe(folderWith(OLD_FAILURES), ['compare', '--base=main'], {
      env: { LANGUAGE: 'de', LC_ALL: 'C.UTF-8' },
    });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('needs a git work tree')]);
  });
});
