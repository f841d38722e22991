// Each process is killed, and separately stopped, in mid-trial.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, type ExpectStatic, it, vi } from 'vitest';
import { boot } from '../../harness/cluster/local/boot.js';
import { localCluster } from '../../harness/cluster/local/local.js';
import { checkProject } from '../../harness/commands/check/check.js';
import { openProject } from '../../harness/commands/check/project.js';
import { Api } from '../../harness/model/kube/api.js';
import { useCluster } from '../support/cluster.js';
import { describeUnless } from '../support/extras.js';
import { ACCEPTED, NO_NAMESPACES, OMITS_LIMIT, RUNS, verdictsOf, workload } from '../support/hazards.js';
import { LOCAL } from '../support/options.js';
import { block, brokenQueue, directive, kaiPod, pod, queue, shell } from '../support/pages.js';
import { processesUnder, signalUnder } from '../support/processes.js';

const BEFORE = block(queue('before')) + directive('walkthrough') + block(pod('cue'));

/** The signal comes when the cue appears. What follows it needs every process. */
const EVERYTHING = {
  page:
    BEFORE +
    block(queue('good')) +
    block(brokenQueue('broken')) +
    block(workload('Deployment', 'served')) +
    block(kaiPod('last', 'good')),
  verdicts: [RUNS, RUNS, RUNS, OMITS_LIMIT, RUNS, RUNS],
};

/** Only the controller manager evicts for a taint, and every canary pod runs without it. */
const EVICTION = {
  page:
    BEFORE +
    block(queue('meanwhile')) +
    directive('expect preempted of=cue') +
    shell('kubectl taint node only a=b:NoExecute'),
  config: 'nodes: [{ name: only }]',
  verdicts: [RUNS, RUNS, RUNS, ACCEPTED],
};

/** A stopped process is noticed only by a timeout, so the lanes run side by side, each with its own clusters. */
const LANES = [
  ['etcd', 'kwok', 'podgrouper', 'queuecontroller'],
  ['kube-apiserver', 'kube-controller-manager', 'binder'],
  ['supervisor', 'kube-scheduler', 'scheduler', 'admission'],
];

let tmp: string;
beforeAll(() => {
  tmp = mkdtempSync(join(tmpdir(), 'recovery-'));
  vi.stubEnv('TMPDIR', tmp).stubEnv('DOCPROBE_NAMESPACES', 'on');
  // Three lanes share two cores, so a healthy wait can take several seconds.
  vi.stubEnv('DOCPROBE_TIMEOUT_SCALE', '0.6');
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(tmp, { recursive: true, force: true });
});

function useLane() {
  const folders: string[] = [];
  const { newRunner, clusters } = useCluster(async (task) => {
    const held = await boot(LOCAL, task);
    folders.push(held.booted.folder);
    return localCluster(held, task);
  });

  async function tryPage(page: string, config = '{}') {
    const root = mkdtempSync(join(tmp, 'pages-'));
    writeFileSync(join(root, 'page.md'), page);
    writeFileSync(join(root, 'docprobe.yaml'), config);
    return verdictsOf((await checkProject(newRunner(), await openProject([join(root, 'page.md')], { root }))).examples);
  }

  return async (
    expect: ExpectStatic,
    name: string,
    signal: NodeJS.Signals,
    trial: typeof EVERYTHING & { config?: string },
  ) => {
    expect(await tryPage(block(pod('first')), trial.config)).toEqual([RUNS]);
    const [cluster, folder = ''] = [clusters.at(-1), folders.at(-1)];
    const end = new AbortController();
    const strike = async () => {
      const api = new Api(cluster?.access ?? { server: '', ca: '' }, end.signal);
      for await (const _ of api.watch('/api/v1/pods?watch&fieldSelector=metadata.name=cue'))
        return signalUnder(folder, name, signal);
    };
    const [verdicts] = await Promise.all([tryPage(trial.page, trial.config), strike().finally(() => end.abort())]);
    expect(verdicts).toEqual(trial.verdicts);
    expect(folders.at(-1)).not.toBe(folder);
    await expect.poll(() => processesUnder(folder), { timeout: 20_000 }).toEqual([]);
  };
}

describeUnless(NO_NAMESPACES, 'a run gets the right verdicts, on a new cluster', () => {
  for (const names of LANES) {
    describe.concurrent(`beside other runs (${names.join(', ')})`, () => {
      const survives = useLane();
      for (const name of names) {
        it.sequential(`when ${name} is stopped`, ({ expect }) => survives(expect, name, 'SIGSTOP', EVERYTHING));
        it.sequential(`when ${name} is killed`, ({ expect }) => survives(expect, name, 'SIGKILL', EVERYTHING));
        if (name !== 'kube-controller-manager') continue;
        it.sequential(`when ${name} is stopped before an eviction`, ({ expect }) =>
          survives(expect, name, 'SIGSTOP', EVICTION));
      }
    });
  }
});
