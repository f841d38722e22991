import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PINS } from '../../../harness/base/cache.js';
import { packagePath } from '../../../harness/base/package.js';
import { writeWhole } from '../../../harness/base/write-whole.js';
import { type Outcome, runAction } from '../../support/action-runner.js';

const temp = mkdtempSync(join(tmpdir(), 'docprobe steps-'));
const [home, workspace] = [join(temp, 'home'), join(temp, 'workspace')];

// In place of docprobe, a program that prints its arguments, or the variable that SHOW names.
beforeAll(() => {
  for (const path of ['action', 'environments']) cpSync(packagePath(path), join(home, path), { recursive: true });
  for (const path of [workspace, join(home, 'dist'), join(home, 'node_modules')]) mkdirSync(path);
  writeFileSync(join(home, 'node_modules/.package-lock.json'), '{}');
  writeFileSync(
    join(home, 'dist/cli.js'),
    'console.log(process.env[process.env.SHOW] ?? JSON.stringify(process.argv.slice(2)))',
  );
  writeFileSync(join(workspace, 'page.md'), '');
});
afterAll(() => rmSync(temp, { recursive: true }));

function run(context: Record<string, string>, env?: Record<string, string>): Promise<Outcome> {
  return runAction('action.yml', { home, workspace, temp, context, env });
}

async function argumentsFor(context: Record<string, string>, env?: Record<string, string>): Promise<string[]> {
  return JSON.parse((await run(context, env)).log);
}

describe("the action's steps", () => {
  it.each([
    ['origin/main', { 'github.event.before': 'abc' }, { GITHUB_BASE_REF: 'main' }],
    ['abc', { 'github.event.before': 'abc' }, {}],
    ['def', { 'github.event.merge_group.base_sha': 'def' }, {}],
    ['v1', { 'inputs.args': '--base v1' }, { GITHUB_BASE_REF: 'main' }],
  ])('compare with %s', async (base, context, env) => {
    const args = await argumentsFor(context, env);
    expect(args.filter((_, index) => args[index - 1] === '--base')).toEqual([base]);
  });

  it('add no base to --kai-versions, which would refuse it', async () => {
    const args = await argumentsFor({ 'inputs.args': '--kai-versions v0.1.0,v0.2.0' }, { GITHUB_BASE_REF: 'main' });
    expect(args.filter((each) => /^--(base|kai)/.test(each))).toEqual(['--kai-versions']);
  });

  it('pass args on as words, with nothing evaluated', async () => {
    const args = await argumentsFor({ 'inputs.command': 'check', 'inputs.args': ' *.md\n$(touch a); $HOME\n' });
    expect(args.slice(-4)).toEqual(['*.md', '$(touch', 'a);', '$HOME']);
    expect(readdirSync(workspace)).toEqual(['page.md']);
  });

  it.each([
    ['no base to compare with', {}],
    ['no base to compare with', { 'github.event.before': '0'.repeat(40) }],
    ['must be compare, check or report', { 'inputs.command': 'fix' }],
    ['No shard was found', { 'inputs.command': 'report' }],
  ])('refuse with "%s"', async (message, context) => {
    expect(await run(context)).toMatchObject({ exitCode: 2, log: expect.stringContaining(message) });
  });

  it('prefer downloads, and force no source', async () => {
    const { log } = await run({ 'inputs.command': 'check' }, { SHOW: 'DOCPROBE_PREFER_RELEASES' });
    expect(log.trim()).toBe('1');
    expect(await argumentsFor({ 'inputs.command': 'check' })).not.toContain('--source');
  });

  it('save the cache under a new key when it has gained a program or a pin, and never empty', async () => {
    const cache = join(temp, 'growing');
    const keyWith = async (...folders: string[]): Promise<string | undefined> => {
      for (const folder of folders) mkdirSync(join(cache, 'programs/linux-x64', folder), { recursive: true });
      const { context } = await run({ 'inputs.command': 'check' }, { DOCPROBE_CACHE_DIR: cache });
      return context['steps.run.outputs.key'];
    };
    expect(await keyWith()).toBeUndefined();
    const first = await keyWith('etcd-v1');
    expect(await keyWith('kai-v1.partial')).toBe(first);
    const second = await keyWith('kai-v1');
    expect(second).not.toBe(first);
    writeWhole(join(cache, PINS, 'abc'), Buffer.from('kind: Pod'));
    expect(await keyWith()).not.toBe(second);
  });

  it('key the cache by versions, not by paths or shards', async () => {
    const key = async (args: string) => (await run({ 'inputs.args': args })).context['steps.prepare.outputs.key'];
    expect(await key('docs --shard 1/2')).toBe(await key(''));
    expect(await key('--kai-version v0.1.0')).not.toBe(await key('--kai-version v0.2.0'));
    expect(await key('--kai-versions v0.1.0,v0.2.0')).not.toBe(await key(''));
  });

  it.each([
    [join(temp, 'own'), { DOCPROBE_CACHE_DIR: join(temp, 'own'), XDG_CACHE_HOME: temp }],
    [join(temp, 'docprobe'), { DOCPROBE_CACHE_DIR: '', XDG_CACHE_HOME: temp }],
    [join(temp, '.cache/docprobe'), { DOCPROBE_CACHE_DIR: '', XDG_CACHE_HOME: '', HOME: temp }],
  ])('cache the folder that docprobe uses (%#)', async (folder, env) => {
    expect((await run({}, env)).context['steps.prepare.outputs.cache']).toBe(folder);
  });
});
