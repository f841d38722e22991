// KAI v0.16.9 panics when it evicts a stale gang whose queue does not exist. That comes after 60 s, or at once if the gang's
// annotation says that it has long been stale.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { startLocal } from '../../harness/cluster/local/local.js';
import { Api } from '../../harness/model/kube/api.js';
import { docprobe } from '../support/cli.js';
import { useCluster } from '../support/cluster.js';
import { folderWith } from '../support/folder.js';
import { OMITS_LIMIT, object, RUNS, verdictsOf } from '../support/hazards.js';
import { LOCAL } from '../support/options.js';
import { block, brokenQueue, directive, kaiPod, pod, queue, shell } from '../support/pages.js';
import { ownTmp, processesUnder } from '../support/processes.js';

const [STALE_SINCE, LONG_AGO] = ['kai.scheduler/stale-podgroup-timestamp', '2000-01-01T00:00:00Z'];
const HALF_A_GANG = block(
  object('scheduling.run.ai/v2alpha2', 'PodGroup', 'stale', { spec: { queue: 'absent', minMember: 2 } }),
  pod('half', {}, {}, { annotations: { 'pod-group-name': 'stale' } }),
);

describe('an example that brings the scheduler down twice', () => {
  const { tryPage, clusters } = useCluster((task) =>
    startLocal({ ...LOCAL, versions: { ...LOCAL.versions, kai: 'v0.16.9' } }, task),
  );

  it('fails, with the panic, and the next one is judged rightly', async () => {
    const results = await tryPage(
      directive('walkthrough') +
        HALF_A_GANG +
        block(brokenQueue('fenced')) +
        shell(`kubectl annotate podgroup stale --overwrite ${STALE_SINCE}=${LONG_AGO}`) +
        block(brokenQueue('meanwhile')) +
        directive('walkthrough end') +
        block(kaiPod('next', 'default-queue')),
    );
    // The panic comes a cycle after the annotation, so it falls in that stage or the next.
    const blamed = results.filter(({ findings }) => findings[0]?.rule === 'scheduler-crash');
    expect(blamed.map((result) => results.indexOf(result))).toEqual([expect.toBeOneOf([2, 3])]);
    expect([1, 4].map((index) => verdictsOf(results)[index])).toEqual([OMITS_LIMIT, RUNS]);
    expect(blamed[0]?.findings[0]?.quote).toMatch(/kai-scheduler exited.*panic:/s);
    expect(clusters).toHaveLength(3);
  });
});

describe('half a gang that runs outside KAI, and whose queue does not exist', () => {
  it('does not crash the cluster that repro keeps', async () => {
    const [cwd, env] = [
      folderWith({ 'gang.md': HALF_A_GANG, 'pod.json': JSON.stringify(kaiPod('next', 'default-queue')) }),
      { TMPDIR: ownTmp() },
    ];
    const { stdout } = await docprobe(cwd, ['repro', 'gang.md', '--bundle', 'bundle'], { env });
    expect(stdout).toContain('eviction of stale gangs');
    const [, kubeconfig = '', program = ''] = /KUBECONFIG=(\S+)\n\s+(\S+) get pods/.exec(stdout) ?? [];
    const kubectl = (...args: string[]) =>
      execa(program, args, { cwd, env: { KUBECONFIG: kubeconfig, HOME: cwd }, extendEnv: false });

    await kubectl('annotate', 'podgroups', '--all', '--overwrite', `${STALE_SINCE}=${LONG_AGO}`);
    // Eviction ends a cycle, so only the second pod shows that one was completed.
    for (let round = 0; round < 2; round++) {
      await kubectl('create', '-f', 'pod.json');
      await kubectl('wait', '--for=condition=Ready', '--timeout=60s', 'pod/next');
      await kubectl('delete', 'pod/next');
    }
    expect(processesUnder(env.TMPDIR).map(({ name }) => name)).toContain('scheduler');
  });

  it('leaves no gang to go stale on a warm cluster', async () => {
    const [cwd, env] = [folderWith({ 'gang.md': HALF_A_GANG, 'page.md': block(queue('next')) }), { TMPDIR: ownTmp() }];
    await docprobe(cwd, ['up'], { env });
    const before = processesUnder(env.TMPDIR);
    expect(await docprobe(cwd, ['check', 'gang.md'], { env })).toMatchObject({ exitCode: 1, stderr: '' });
    const [folder = ''] = readdirSync(env.TMPDIR);
    const { access } = JSON.parse(readFileSync(join(env.TMPDIR, folder, 'kept.json'), 'utf8')).booted;
    const api = new Api(access, new AbortController().signal);
    expect(await api.list('/api/v1/pods')).toEqual([]);
    expect(await docprobe(cwd, ['check', 'page.md'], { env })).toMatchObject({ exitCode: 0, stderr: '' });
    // The PodGroup controller has joined them.
    expect(processesUnder(env.TMPDIR)).toEqual(expect.arrayContaining(before));
  });
});
