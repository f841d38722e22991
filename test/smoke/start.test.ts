import { expect, it } from 'vitest';
import { packagePath } from '../../harness/base/package.js';
import { docprobe } from '../support/cli.js';
import { folderWith } from '../support/folder.js';
import { block, kaiPod, pod, queue } from '../support/pages.js';
import { ownTmp } from '../support/processes.js';

it('shows, on a real cluster, that the queue page was broken and is fixed', async () => {
  const pages = ['before', 'after'].map((name) => `docs-under-test/queues/${name}.md`);
  const run = await docprobe(packagePath('.'), ['compare', ...pages, '--verbose'], { env: { TMPDIR: ownTmp() } });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.stdout).toMatch(/One team +Pending: memory, "Limit is 0 GB" +Running +fixed/);
  expect(run.stdout).toContain('3 fixed, 1 unchanged');
  for (const line of [/plan of .*before.md:\d+/, /POST \S+\/queues/, /waiting for /]) expect(run.stderr).toMatch(line);
});

it('runs no KAI when the config turns it off', async () => {
  const cwd = folderWith({
    'docprobe.yaml': 'addons: { kai: false }',
    'page.md': block(pod('plain')) + block(queue('team')) + block(kaiPod('for-kai', 'team')),
  });
  const { stdout } = await docprobe(cwd, ['check', 'page.md', '--format=json'], { env: { TMPDIR: ownTmp() } });
  const { examples, environment } = JSON.parse(stdout);
  expect(examples.map(({ status }) => status)).toEqual(['passed', 'skipped', 'skipped']);
  expect(JSON.stringify(environment)).not.toContain('KAI');
});
