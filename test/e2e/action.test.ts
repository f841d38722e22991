import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Job, type Outcome, runAction } from '../support/action-runner.js';
import { copySources, OFFLINE } from '../support/sources.js';
import { REPOSITORY, RUN, startGitHub, zipOf } from '../unit/report/comment/github-double.js';

const temp = mkdtempSync(join(tmpdir(), 'docprobe-action-'));
const [home, workspace] = [join(temp, 'docprobe'), join(temp, 'workspace')];
const job: Job = { home, workspace, temp, env: { ...OFFLINE, GITHUB_BASE_REF: 'main' } };

const PAGE = `# A queue for the night shift

\`\`\`yaml
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata:
  name: night-shift
spec:
  resources:
    cpu:
      quota: 0
      limit: -1
    memory:
      quota: 0
      limit: -1
\`\`\`
`;
const BROKEN = PAGE.replace('      limit: -1\n```', '```');

/** Another example. Two pages that swapped the same text would only have moved it. */
const forDays = (page: string): string => page.replaceAll('night', 'day');

function git(...args: string[]): string {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: workspace,
    encoding: 'utf8',
  });
}

function commit(files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) writeFileSync(join(workspace, path), text);
  git('add', '.');
  git('commit', '--quiet', '--message', 'Edit the docs');
}

function openPullRequest(files: Record<string, string>): void {
  git('checkout', '--quiet', '--detach', 'origin/main');
  commit(files);
}

const reportOf = ({ context }: Outcome): string => readFileSync(context['steps.run.outputs.report'] ?? '', 'utf8');
const errorsOf = ({ log }: Outcome): string[] => log.match(/^::error.*/gm) ?? [];

// The action gets a copy with nothing installed or built, as it does from GitHub.
beforeAll(() => {
  copySources(home);
  mkdirSync(workspace);
  git('init', '--quiet');
  commit({ 'queues.md': PAGE, 'old.md': forDays(BROKEN) });
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
});
afterAll(() => rmSync(temp, { recursive: true }));

describe('the action', () => {
  it('builds itself, and passes a change to prose with no cluster, despite an old failure', async () => {
    openPullRequest({ 'welcome.md': '# Welcome\n' });
    const outcome = await runAction('action.yml', job);
    expect(outcome.exitCode, outcome.log).toBe(0);
    expect(JSON.parse(reportOf(outcome)).after.environment.name).toBe('none');
    expect(JSON.parse(reportOf(outcome)).rows).toEqual([]);
  });

  it('fails a dropped limit with one annotation, a summary, and a report that becomes the comment', async () => {
    openPullRequest({ 'queues.md': BROKEN });
    const outcome = await runAction('action.yml', job);
    expect(outcome.exitCode, outcome.log).toBe(1);
    expect(errorsOf(outcome)).toEqual([expect.stringMatching(/file=queues\.md,line=13\b/)]);
    expect(outcome.summary).toContain('A queue for the night shift');
    expect(outcome.context['steps.run.outputs.key']).toMatch(/^docprobe-Linux-X64-\w+-\w+$/);
    expect(git('status', '--porcelain')).toBe('');

    const github = await startGitHub();
    github.artifacts.push({ id: 1, name: 'docprobe', zip: zipOf({ 'report.json': reportOf(outcome) }) });
    const event = join(temp, 'event.json');
    writeFileSync(event, JSON.stringify({ workflow_run: RUN }));
    const comment = (): Promise<Outcome> =>
      runAction('action/comment/action.yml', {
        ...job,
        context: { 'github.token': 'token' },
        env: { GITHUB_API_URL: github.url, GITHUB_EVENT_PATH: event, GITHUB_REPOSITORY: REPOSITORY },
      });

    github.refusal = { status: 403 };
    const refused = await comment();
    expect(refused.exitCode).toBe(3);
    expect(errorsOf(refused)).toEqual([expect.stringContaining('pull-requests: write')]);
    github.refusal = undefined;
    expect((await comment()).exitCode).toBe(0);
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('A queue for the night shift') }]);
  });

  it('merges shards, and annotates only then', async () => {
    openPullRequest({ 'queues.md': BROKEN, 'old.md': forDays(PAGE) });
    const shards = join(temp, 'shards');
    for (const index of [1, 2]) {
      const shard = await runAction('action.yml', { ...job, context: { 'inputs.args': `--shard ${index}/2` } });
      expect(errorsOf(shard)).toEqual([]);
      cpSync(shard.context['steps.run.outputs.report'] ?? '', join(shards, `docprobe-${index}/report.json`));
    }
    const merged = await runAction('action.yml', {
      ...job,
      context: { 'inputs.command': 'report' },
      onUses: (context) => cpSync(shards, `${context['steps.prepare.outputs.work']}/shards`, { recursive: true }),
    });
    expect(merged.exitCode, merged.log).toBe(1);
    expect(errorsOf(merged)).toHaveLength(1);
    expect(JSON.parse(reportOf(merged)).rows).toMatchObject([{ change: 'fixed' }, { change: 'broken' }]);
  });
});
