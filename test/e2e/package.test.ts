// docprobe as its users get it: installed in a project of their own, outside this checkout.
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packagePath, readPackageFile } from '../../harness/base/package.js';
import { writeFiles } from '../support/folder.js';
import { block, brokenQueue, directive, queue } from '../support/pages.js';
import { copySources, OFFLINE } from '../support/sources.js';

const temp = mkdtempSync(join(tmpdir(), 'package-'));
const source = join(temp, 'source');
const { devDependencies } = JSON.parse(readPackageFile('package.json'));

// The outer npm and vitest describe this checkout in their variables.
const outer = Object.keys(process.env).filter((name) => /^(VITEST|npm_(package|config_local_prefix))/.test(name));
const env = { ...Object.fromEntries(outer.map((name) => [name, undefined])), ...OFFLINE, NO_COLOR: '1' };

const must = (cwd: string, ...[command = '', ...args]: string[]) => execa(command, args, { cwd, env });

/** Runs a command that the project has installed. */
const run = (project: string, command: string, ...args: string[]) =>
  execa(join(project, 'node_modules/.bin', command), args, { cwd: project, env, reject: false, all: true });

/** A project with docprobe from `spec`, and with `tools` at the versions that this checkout has. */
async function install(name: string, spec: string, tools: string[] = []): Promise<string> {
  const project = join(temp, name);
  const manifest = { name, devDependencies: Object.fromEntries(tools.map((each) => [each, devDependencies[each]])) };
  // Our lock holds npm to the versions in its cache. It installs only those that the project comes to need.
  const lock = JSON.parse(readPackageFile('package-lock.json'));
  writeFiles(project, {
    'package.json': JSON.stringify({ ...manifest, type: 'module' }),
    'package-lock.json': JSON.stringify({ ...lock, name, packages: { ...lock.packages, '': manifest } }),
  });
  cpSync(packagePath('docs-under-test/queues'), join(project, 'queues'), { recursive: true });
  await must(project, 'git', 'init', '--quiet');
  await must(project, 'npm', 'install', '--save-dev', spec);
  return project;
}

function itHasTheCommand(project: () => string): void {
  it('compares the queue pages', async () => {
    const args = ['compare', 'queues/before.md', 'queues/after.md', '--format', 'json'];
    const { exitCode, stdout, stderr } = await run(project(), 'docprobe', ...args);
    expect(exitCode, stderr).toBe(0);
    const changes = JSON.parse(stdout).rows.map((row: { change: string }) => row.change);
    expect(changes).toEqual(['unchanged', 'fixed', 'fixed', 'fixed']);
  });
}

beforeAll(() => copySources(source));
afterAll(() => rmSync(temp, { recursive: true }));

describe('installed from a git URL', () => {
  let project: string;

  beforeAll(async () => {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    await must(source, 'git', 'init', '--quiet');
    await must(source, 'git', 'add', '.');
    await must(source, 'git', ...settings.flatMap((each) => ['-c', each]), 'commit', '--message', 'Add docprobe');
    project = await install('from-git', `git+file://${source}`);
  });

  itHasTheCommand(() => project);

  // This project has no other package, so whatever is imported must be one of docprobe's own dependencies.
  it('has all that its modules import, without vitest', async () => {
    const script = `
      import { readdirSync } from 'node:fs';
      const dist = new URL('..', import.meta.resolve('docprobe'));
      const isEntry = (file) => /^(commands\\/)?(cli|vitest)\\.js$|(reaper|supervisor|comment)\\/(main|own-network)\\.js$/.test(file);
      const files = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith('.js') && !isEntry(file));
      for (const file of files) await import(new URL(file, dist));
      console.log(files.length);`;
    const { stdout } = await must(project, process.execPath, '--input-type=module', '-e', script);
    expect(Number(stdout)).toBeGreaterThan(100);
    await expect(must(project, process.execPath, '-e', 'require.resolve("vitest")')).rejects.toThrow('Cannot find');
  });
});

describe('installed from a tarball', () => {
  let project: string;

  beforeAll(async () => {
    symlinkSync(packagePath('node_modules'), join(source, 'node_modules'));
    const { stdout } = await must(source, 'npm', 'pack', '--silent', '--pack-destination', temp);
    project = await install('from-tarball', join(temp, stdout), ['vitest', 'typescript', '@types/node']);
  });

  itHasTheCommand(() => project);

  /** The code in docs/library.md that starts with a comment naming `file`. */
  function documented(file: string): string {
    const blocks = readPackageFile('docs/library.md').match(/(?<=```ts\n)[\s\S]*?(?=```)/g) ?? [];
    return blocks.find((each) => each.startsWith(`// ${file}\n`)) ?? expect.unreachable(`no block for ${file}`);
  }

  it('compiles and runs the script in the docs, and its types catch mistakes', async () => {
    const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true };
    writeFiles(project, {
      'tsconfig.json': JSON.stringify({ compilerOptions, files: ['table.ts', 'types.ts'] }),
      'table.ts': documented('table.ts'),
      'types.ts': `
        import { type CheckOptions, type Comparison, type Finding, type Format, type Result, type Row, type Run, render } from 'docprobe';
        import { testDocs } from 'docprobe/vitest';
        declare const [run, comparison, options, format]: [Run, Comparison, CheckOptions, Format];
        export const used: [Result[], Finding[] | undefined, Row[], string, Promise<void>] =
          [run.examples, run.examples[0]?.findings, comparison.rows, render(run, format), testDocs('docs', options)];
        // @ts-expect-error
        run.exampels;
        // @ts-expect-error
        run.examples[0]?.status === 'fine';
        // @ts-expect-error
        render(run, 'pdf');
        // @ts-expect-error
        testDocs(1);
        // @ts-expect-error
        await import('docprobe/dist/commands/check/check.js');`,
    });
    expect(await run(project, 'tsc')).toMatchObject({ exitCode: 0, all: '' });
    const { stdout } = await must(project, process.execPath, 'table.js');
    expect(stdout).toMatch(/^\|.*One team.*Pending.*Running.*\|$/m);
  });

  async function vitest(files: Record<string, string>) {
    rmSync(join(project, 'docs'), { recursive: true, force: true });
    writeFiles(project, { ...files, 'docs.test.ts': documented('docs.test.ts') });
    const reporters = ['--reporter=verbose', '--reporter=json', '--outputFile.json=tests.json'];
    const { exitCode, all } = await run(project, 'vitest', 'run', ...reporters);
    const [{ assertionResults }] = JSON.parse(readFileSync(join(project, 'tests.json'), 'utf8')).testResults;
    return { exitCode, all, tests: assertionResults };
  }

  it('gives vitest a suite for each page and a test for each example', async () => {
    const { exitCode, all, tests } = await vitest({
      'docs/a.md': `# Works\n\n${block(queue('works'))}# Later\n\n${directive('skip reason="needs a licence"')}${block(queue('later'))}`,
      'docs/b.md': `# Broken\n\n${block(brokenQueue('broken'))}`,
    });
    const complaint = expect.stringMatching(/docs\/b\.md:\d+:\d+ .*`memory`.*\n {2}The cluster said: .*Limit is 0 GB/);
    expect(tests, all).toMatchObject([
      { ancestorTitles: ['docs/a.md'], title: 'Works (line 3)', status: 'passed' },
      { ancestorTitles: ['docs/a.md'], title: expect.stringMatching(/^Later/), status: 'skipped' },
      { ancestorTitles: ['docs/b.md'], title: 'Broken (line 3)', status: 'failed', failureMessages: [complaint] },
    ]);
    expect([exitCode, all]).toEqual([1, expect.stringContaining('needs a licence')]);
  });

  it('fails in vitest when every example is skipped', async () => {
    const { exitCode, all } = await vitest({ 'docs/a.md': `${directive('skip reason="later"')}${block(queue('a'))}` });
    expect([exitCode, all]).toEqual([1, expect.stringContaining('found nothing to try in docs')]);
  });
});
