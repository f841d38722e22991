import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { folderWith } from '../../support/folder.js';
import { block, pod, queue } from '../../support/pages.js';
import { useOwnClusters } from '../../support/warm.js';

const { run, clusterFolders } = useOwnClusters();

const PASSWORD = 'hunter2-is-not-safe';
const REPORT = `### What happened?

My pod stays Pending. The queue is
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata:
  name: lab
spec:
  resources:
    cpu: {quota: -1, limit: -1}
    memory: {quota: -1, limit: -1}
    gpu: {quota: 1}

and the scheduler logs

\`\`\`
2026-01-05T10:00:00.000Z INFO allocate: nothing to do: [lab]
\`\`\`

\`\`\`
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: lab}
data:
  password: ${Buffer.from(PASSWORD).toString('base64')}
stringData:
  pin: zq7x
\`\`\`

\`\`\`console
$ kubectl get pod train -n lab -o yaml
apiVersion: v1
kind: Pod
metadata:
  annotations:
    pod-group-name: pg-train-0b8f6c1e
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    kai.scheduler/queue: lab
  name: train
  namespace: lab
  resourceVersion: "4711"
  uid: 0b8f6c1e-0000-4000-8000-000000000000
spec:
  schedulerName: kai-scheduler
  priority: 0
  containers:
  - name: main
    image: example
    env:
    - {name: COPY, value: ${PASSWORD}}
    resources:
      limits: {nvidia.com/gpu: "1"}
status:
  phase: Pending
\`\`\`
`;

function kubectlOf(stdout: string) {
  const [, KUBECONFIG, KUBECTL = ''] = /export KUBECONFIG=(\S+)\n +(\S+) get pods/.exec(stdout) ?? [];
  const env = { KUBECONFIG, KUBECTL, HOME: folderWith() };
  return { env, kubectl: async (...args: string[]) => (await execa(KUBECTL, args, { env })).stdout };
}

it('reproduces a pasted report on a cluster that stays, with a bundle that repeats it', async () => {
  const root = folderWith({ 'other.md': block(queue('lab')), 'plain.md': block(pod('plain')) });
  const { exitCode, stdout, stderr } = await run(root, ['repro', '-'], { input: REPORT });
  expect(exitCode, stderr).toBe(1);
  expect(stdout).toMatch(/Limit is 0 GPUs[\s\S]*Events:[\s\S]*Unschedulable, Pod train/);

  const bundle = join(root, 'docprobe-repro');
  const files = readdirSync(bundle, { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));
  expect(files).toEqual(expect.arrayContaining(['report.md', 'versions.json', 'logs/kai-scheduler.log']));
  const { env, kubectl } = kubectlOf(stdout);
  const { token } = JSON.parse(readFileSync(env.KUBECONFIG, 'utf8')).users[0].user;
  const everything = (await execa('tar', ['-xzOf', `${bundle}.tar.gz`])).stdout;
  expect(everything).toContain('name: login');
  for (const secret of [PASSWORD, Buffer.from(PASSWORD).toString('base64'), 'zq7x', token, 'PRIVATE KEY']) {
    expect(everything).not.toContain(secret);
  }

  // Another command neither borrows nor wipes it.
  expect((await run(root, ['check', 'other.md'])).exitCode).toBe(0);
  const uid = await kubectl('get', 'pod', 'train', '-n', 'lab', '-o', 'jsonpath={.metadata.uid}');
  await kubectl('patch', 'queue', 'lab', '--type=merge', '-p', '{"spec":{"resources":{"gpu":{"limit":-1}}}}');
  await kubectl('wait', '--for=condition=Ready', '--timeout=60s', '-n', 'lab', 'pod/train');
  expect(await kubectl('get', 'pod', 'train', '-n', 'lab', '-o', 'jsonpath={.metadata.uid}')).toBe(uid);

  const fresh = await run(root, ['repro', 'plain.md']);
  expect([fresh.exitCode, fresh.stdout]).toEqual([0, expect.stringContaining('docprobe-repro-2.tar.gz')]);
  const replay = await execa(join(bundle, 'repro.sh'), { env: kubectlOf(fresh.stdout).env });
  expect(replay.stderr).toBe('');
  expect(replay.stdout).toMatch(/lab +train +Pending .*Limit is 0 GPUs/);

  // A second run finds all that the first made, and must take it for someone else's.
  const { kubectl: there, env: theirs } = kubectlOf(fresh.stdout);
  await there('patch', 'secret', 'login', '-n', 'lab', '-p', '{"stringData":{"pin":"real"}}');
  const again = await execa(join(bundle, 'repro.sh'), { env: theirs });
  expect(again.stdout).toMatch(/^Context: docprobe, at https:.*Left alone.*secrets\/lab\/login/s);
  expect(atob(await there('get', 'secret', 'login', '-n', 'lab', '-o', 'jsonpath={.data.pin}'))).toBe('real');

  expect((await run(root, ['down'])).stdout).toBe('Stopped 2 clusters.');
  expect(clusterFolders()).toEqual([]);
});
