// A page whose YAML repeats a key fails with no cluster.
const failing = (name: string) => block(`apiVersion: v1\nkind: Pod\nkind: ${name}\n`);
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

describe('--output', () => {
  it.each(['out.xml', 'folder/precious.txt', 'hook'])('does not write through the link %s', async (path) => {
    const outside = folderWith({ 'precious.txt': 'precious' });
    const links = {
      'out.xml': { link: join(outside, 'precious.txt') },
      folder: { link: outside },
      hook: { link: '.git/HEAD' },
    };
    const { exitCode, stderr } = await docprobe(pullRequest({ 'a.md': failing('a'), ...links }), [
      'check',
      'a.md',
      `--output=junit=${path}`,
    ]);
    expect([exitCode, stderr, read(outside, 'precious.txt')]).toEqual([
      2,
      expect.stringContaining('leads out of the root'),
      'precious',
    ]);
  });

  it.each(['a.md', 'unnamed.md', 'alias.txt', 'docprobe.yaml', 'known.json', 'applied.json', 'package.json'])(
    'does not replace %s',
    async (path) => {
      const root = pullRequest({
        'a.md': shell('kubectl apply -f applied.json'),
        'applied.json': '{"apiVersion": "v1", "kind": "Pod", "kind": "Pod"}',
        'unnamed.md': '# Notes\n',
        'package.json': '{"name": "a"}',
        'alias.txt': { link: 'a.md' },
        'known.json': readPackageFile('test/fixtures/released/1/baseline.json'),
        ...config({ exclude: ['old'] }),
      });
      const before = read(root, path);
      const { exitCode } = await docprobe(root, [
        'check',
        'a.md',
        '--baseline=known.json',
        `--output=markdown=${path}`,
      ]);
      expect([exitCode, read(root, path)]).toEqual([2, before]);
    },
  );

  it('replaces an earlier report, and writes outside the root', async () => {
    const [root, outside] = [pullRequest({ 'a.md': failing('a') }), folderWith({ 'run.json': 'old' })];
    const args = ['check', '--output=markdown=new/report.md', `--output=json=${outside}/run.json`];
    expect([(await docprobe(root, args)).exitCode, (await docprobe(root, args)).exitCode]).toEqual([1, 1]);
    expect([read(root, 'new/report.md'), JSON.parse(read(outside, 'run.json')).kind]).toEqual([
      expect.stringContaining('1 failed'),
      'run',
    ]);
  });

  it('leaves the old file when the new one is cut short', async () => {
    const root = folderWith({ 'saved.json': readPackageFile('test/fixtures/released/1/run.json'), 'last.json': 'old' });
    const limited = [
      '-c',
      'trap "" XFSZ; ulimit -f 1; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'report',
      'saved.json',
      '--output=json=last.json',
    ];
    const { exitCode } = await execa('sh', limited, { cwd: root, reject: false });
    expect([exitCode, read(root, 'last.json'), readdirSync(root)]).toEqual([3, 'old', ['last.json', 'saved.json']]);
  });
});

describe('a baseline', () => {
  const UPDATE = ['check', '--baseline=known.json', '--update-baseline'];

  it('is not changed by a run that is refused', async () => {
    const root = folderWith({ 'a.md': failing('a') });
    await docprobe(root, UPDATE);
    const before = read(root, 'known.json');
    writeFiles(root, { 'a.md': directive('skip') + failing('a') });
    expect([(await docprobe(root, UPDATE)).exitCode, read(root, 'known.json')]).toEqual([2, before]);
  });

  it('keeps the entries of shards that update it at once', async () => {
    const root = folderWith(Object.fromEntries([1, 2, 3, 4].map((each) => [`${each}.md`, failing(`k${each}`)])));
    await Promise.all([1, 2, 3, 4].map((index) => docprobe(root, [...UPDATE, `--shard=${index}/4`])));
    expect(JSON.parse(read(root, 'known.json')).examples).toHaveLength(4);
  });

  it('does not know another fault in the same example', async () => {
    const root = folderWith({ 'a.md': failing('a') });
    await docprobe(root, UPDATE);
    const exitOn = async (page: string) => {
      writeFiles(root, { 'a.md': page });
      return (await docprobe(root, UPDATE.slice(0, 2))).exitCode;
    };
    expect(await exitOn(`Prose.\n\n${failing('b')}`)).toBe(0);
    expect(await exitOn(block('apiVersion: v1\nkind: Pod\nspec: {}\nspec: {}\n'))).toBe(1);
  });
});

it.each<[string, Files]>([
  ['text', { 'b.md': failing('other') }],
  ['rules', { 'docprobe.yaml': 'rules: { unknown-field: off }' }],
  ['CRDs', { 'crds/a.yaml': '# edited' }],
])('does not merge shards that judged other %s, nor compare one alone', async (_, edits) => {
  const root = folderWith({ 'a.md': failing('a'), 'b.md': failing('b'), 'crds/a.yaml': '' });
  const shard = (index: number) =>
    docprobe(root, ['check', '--crds=crds', `--shard=${index}/2`, `--output=json=${index}.json`]);
  await shard(1);
  writeFiles(root, edits);
  await shard(2);
  expect((await docprobe(root, ['report', '1.json', '2.json'])).stderr).toContain('come from different');
  expect((await docprobe(root, ['compare', '1.json', '2.json'])).stderr).toContain('Merge the shards first');
});

it('gives each bundle a folder of its own, whatever links lie about', () => {
  const root = folderWith();
  const files = new Map([
    ['repro.sh', 'true'],
    ['logs/large.log', randomBytes(300_000).toString('hex')],
  ]);
  const { archive } = writeBundle(root, join(root, 'one'), files);
  expect(execFileSync('tar', ['-xzOf', archive, 'one/logs/large.log']).toString()).toBe(files.get('logs/large.log'));
  symlinkSync('/nowhere', join(root, 'two.tar.gz'));
  for (const name of ['one', 'two']) expect(() => writeBundle(root, join(root, name), files)).toThrow('exists');
});

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { readPackageFile } from '../../../../harness/base/package.js';
import { writeBundle } from '../../../../harness/commands/repro/write-bundle.js';
import { CLI, docprobe } from '../../../support/cli.js';
import type { Files } from '../../../support/folder.js';
import { folderWith, writeFiles } from '../../../support/folder.js';
import { block, directive, shell } from '../../../support/pages.js';
import { config, pullRequest } from '../../../support/pull-request.js';
