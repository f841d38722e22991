import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { packagePath, readPackageFile } from '../../../harness/base/package.js';
import { readAction } from '../../support/action-runner.js';

const ACTIONS = ['action.yml', 'action/comment/action.yml'];
const WORKFLOWS = ['docs/workflows/docprobe.yml', 'docs/workflows/docprobe-comment.yml'];
const OWN_WORKFLOWS = readdirSync(packagePath('.github/workflows')).map((name) => `.github/workflows/${name}`);
const hasActionlint = spawnSync('actionlint', ['-version']).status === 0;

/** actionlint reads only workflows, so an action's steps are checked as those of a reusable one. */
function asWorkflow(path: string): string {
  const { inputs, runs } = readAction(path);
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  return stringify({
    on: { workflow_call: { inputs: typed } },
    jobs: { steps: { 'runs-on': 'ubuntu-24.04', steps: runs.steps } },
  });
}

describe('the actions and workflows', () => {
  it('pass actionlint, as do the workflows in the docs', ({ skip }) => {
    skip(!hasActionlint && !process.env.CI, 'actionlint is not on PATH');
    expect(hasActionlint, 'CI must have actionlint on PATH').toBe(true);

    const root = mkdtempSync(join(tmpdir(), 'docprobe-lint-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const write = (path: string, text: string): void => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    };
    spawnSync('git', ['init', '--quiet', root]);
    for (const path of ACTIONS) write(`docprobe/${path}`, readPackageFile(path));
    const inDocs = readPackageFile('docs/ci.md').match(/(?<=```yaml\n)name: [^`]*/g) ?? [];
    expect(inDocs).not.toEqual([]);
    for (const [index, text] of [
      ...[...WORKFLOWS, ...OWN_WORKFLOWS].map(readPackageFile),
      ...inDocs,
      ...ACTIONS.map(asWorkflow),
    ].entries()) {
      // As local actions, ours have their metadata and their callers' inputs checked too.
      write(`.github/workflows/${index}.yml`, text.replace(/YOUR-ORG\/(\S+)@COMMIT-SHA/g, './$1'));
    }

    const { status, stdout, stderr } = spawnSync('actionlint', ['-no-color'], { cwd: root, encoding: 'utf8' });
    expect(stdout + stderr).toBe('');
    expect(status).toBe(0);
  });

  // A repository that requires this refuses the whole job otherwise, even for a step inside an action.
  it.each([...ACTIONS, ...WORKFLOWS, ...OWN_WORKFLOWS, 'docs/ci.md'])('%s pins each action by commit', (path) => {
    const used = readPackageFile(path).match(/(?<=uses: )\S+/g) ?? [];
    expect(used.filter((each) => !/@([\da-f]{40}|COMMIT-SHA)$/.test(each))).toEqual([]);
  });

  it.each(ACTIONS)('%s puts no expression in a shell line', (path) => {
    for (const { run = '' } of readAction(path).runs.steps) expect(run).not.toMatch(/\$\{\{/);
  });

  it("keep the pull request's code and the right to write apart", () => {
    const [gate = '', comment = ''] = WORKFLOWS.map(readPackageFile);
    expect(parse(gate).permissions).toEqual({ contents: 'read' });
    expect(gate + comment).not.toMatch(/pull_request_target|secrets\./);
    expect(comment + readPackageFile('action/comment/action.yml')).not.toMatch(/actions\/(checkout|cache)/);
    expect(parse(comment).on.workflow_run.workflows).toEqual([parse(gate).name]);
  });
});
