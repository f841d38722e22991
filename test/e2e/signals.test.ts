import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { docprobe } from '../support/cli.js';
import { describeUnless } from '../support/extras.js';
import { folderWith } from '../support/folder.js';
import { gpus, MODES, object, RUNS, verdictsOf } from '../support/hazards.js';
import { block, directive, kaiPod, pod, queue, shell } from '../support/pages.js';
import { expectNoProcess, ownTmp, processesUnder, signalUnder, startCheck, until } from '../support/processes.js';

/** The last pod waits out its victim's minimum runtime, so the run is still going when the signal comes. */
const SLOW_PAGE =
  directive('walkthrough') +
  block(
    queue('team', {
      preemptMinRuntime: '20s',
      resources: Object.fromEntries(['cpu', 'memory', 'gpu'].map((name) => [name, { quota: -1, limit: -1 }])),
    }),
  ) +
  block(kaiPod('slow-victim', 'team', {}, gpus(4))) +
  block(kaiPod('urgent', 'team', { priorityClassName: 'build' }, gpus(4)));

const runs = (name: string) => (tmp: string) => processesUnder(tmp).some((each) => each.name === name);

function hasStoredVictim(tmp: string): boolean {
  const [folder = ''] = readdirSync(tmp);
  return runs('kwok')(tmp) && readFileSync(join(tmp, folder, 'etcd/member/snap/db')).includes('slow-victim');
}

const STAGES: Record<string, (tmp: string) => boolean> = {
  'as its folder is made': (tmp) => readdirSync(tmp).length > 0,
  'as its supervisor starts': runs('supervisor'),
  'as the API server starts': runs('kube-apiserver'),
  'as the schedulers start': runs('scheduler'),
  'in mid-trial': hasStoredVictim,
};

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGKILL'] as const;

for (const { title, isolated, obstacle, setting } of MODES) {
  const env = { DOCPROBE_NAMESPACES: setting };

  describeUnless(obstacle, `a run ${title}`, () => {
    // Only SIGKILL leaves the whole clean-up to the supervisor, which is what differs between the two modes.
    const cases = (isolated ? SIGNALS : (['SIGKILL'] as const)).flatMap((signal) =>
      Object.entries(STAGES).map(([stage, isReached]) => ({ signal, stage, isReached })),
    );
    it.each(cases)('leaves no process after $signal $stage', async ({ signal, isReached }) => {
      const [cwd, tmp] = [folderWith({ 'page.md': SLOW_PAGE }), ownTmp()];
      const child = startCheck(cwd, tmp, { env });
      await until(() => isReached(tmp));
      child.kill(signal);
      const { exitCode, stdout, stderr } = await child;
      const status = signal === 'SIGKILL' ? undefined : 128 + constants.signals[signal];
      expect({ exitCode, stdout, stderr }).toEqual({ exitCode: status, stdout: '', stderr: '' });
      await expectNoProcess(tmp);
      // Killed before there is a supervisor, it leaves a folder for the next command.
      if (signal === 'SIGKILL') await docprobe(cwd, ['down'], { env: { TMPDIR: tmp } });
      expect(readdirSync(tmp)).toEqual([]);
    });

    it('leaves no process when its supervisor is killed too, and the next run clears its folder', async () => {
      const [cwd, tmp] = [folderWith({ 'page.md': block(pod('plain')) }), ownTmp()];
      const child = startCheck(cwd, tmp, { env });
      await until(() => runs('kube-apiserver')(tmp));
      // Stopped first, so that neither can clean up after the other.
      child.kill('SIGSTOP');
      signalUnder(tmp, 'supervisor', 'SIGKILL');
      child.kill('SIGKILL');
      await child;
      await expectNoProcess(tmp);
      expect(readdirSync(tmp)).toHaveLength(1);

      const { stdout } = await startCheck(cwd, tmp, { env });
      expect(verdictsOf(JSON.parse(stdout).examples)).toEqual([RUNS]);
      expect(readdirSync(tmp)).toEqual([]);
    });
  });
}

it('ends helm when it is killed, and the next run removes the copies of the chart', async () => {
  const env = { TMPDIR: ownTmp() };
  const root = folderWith({
    'slow.md': shell('helm install a ./slow'),
    'slow/Chart.yaml': 'apiVersion: v2\nname: slow\nversion: 0.1.0\n',
    'slow/templates/slow.yaml': '{{ range until 20000 }}{{ range until 20000 }}{{ end }}{{ end }}',
    'quick.md': block(object('v1', 'ConfigMap', 'a')),
  });
  const helms = () => processesUnder(env.TMPDIR).filter(({ name }) => name === 'helm');
  const run = docprobe(root, ['check', 'slow.md'], { env });
  await until(() => helms().length > 0);
  run.kill('SIGKILL');
  await vi.waitFor(() => expect(helms()).toEqual([]), 3000);
  await docprobe(root, ['check', 'quick.md'], { env });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
