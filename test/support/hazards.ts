// What the tests of harmful pages share: both kinds of local cluster, and the proof that a page left no trace.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, vi } from 'vitest';
import type { Cluster } from '../../harness/cluster/cluster.js';
import { readInventory } from '../../harness/cluster/local/inventory.js';
import { Api } from '../../harness/model/kube/api.js';
import type { Result } from '../../harness/model/result/schema.js';
import { useCluster } from './cluster.js';
import { describeUnless, lacking } from './extras.js';
import { block, brokenQueue, kaiPod, NO_LIMIT, podSpec, queue } from './pages.js';

export const NO_NAMESPACES =
  lacking('unshare') ??
  (spawnSync('unshare', ['-Urnpf', '--mount-proc', 'true']).status === 0 ? undefined : 'user namespaces are refused');

export const MODES = [
  { title: 'with namespaces', isolated: true, obstacle: NO_NAMESPACES, setting: 'on' },
  { title: 'without namespaces', isolated: false, obstacle: undefined, setting: 'off' },
];

export const gpus = (count: number) => ({ resources: { limits: { 'nvidia.com/gpu': count } } });

export function object(apiVersion: string, kind: string, metadata: string | object, rest: object = {}): object {
  return { apiVersion, kind, metadata: typeof metadata === 'string' ? { name: metadata } : metadata, ...rest };
}

export function workload(kind: string, name: string, spec: object = {}, pods: object = podSpec(), labels = {}): object {
  const template = { metadata: { labels: { app: name, ...labels } }, spec: pods };
  return object('apps/v1', kind, name, { spec: { selector: { matchLabels: { app: name } }, template, ...spec } });
}

/** "passed running", "failed pending queue-missing" or "skipped outside-root". */
export const verdictsOf = (results: Result[]): string[] =>
  results.map(({ status, outcome, reason, findings }) => {
    const rule = findings.find(({ severity }) => severity === 'error')?.rule;
    return [status, outcome, rule, reason?.code, status === 'inconclusive' && reason?.message]
      .filter(Boolean)
      .join(' ');
  });

export const RUNS = 'passed running';
export const ACCEPTED = 'passed accepted';
export const OMITS_LIMIT = 'failed pending queue-limit-omitted';

/** Its verdicts change if a quota, a class, a taint, a pod or a changed Queue was left behind. */
const NEXT_PAGE =
  block(queue('next-good', { resources: { cpu: NO_LIMIT, memory: NO_LIMIT, gpu: NO_LIMIT } })) +
  block(brokenQueue('next-broken')) +
  block(kaiPod('next', 'default-queue', {}, gpus(4)));

export type Guarded = ReturnType<typeof useCluster> & { api(): Api; isolated: boolean; allowReplacement(): void };

/** Runs a suite on each kind of cluster. After each test, the same cluster must be as it was, and judge rightly. */
export function describeInBothModes(title: string, suite: (cluster: Guarded) => void): void {
  for (const { title: mode, isolated, obstacle, setting } of MODES) {
    describeUnless(obstacle, `${title}, ${mode}`, () => {
      const used = useCluster();
      const end = new AbortController();
      const current = () => used.clusters.at(-1) as Cluster;
      const api = () => new Api(current().access, AbortSignal.any([end.signal]));
      const tryNext = async () => expect(verdictsOf(await used.tryPage(NEXT_PAGE))).toEqual([RUNS, OMITS_LIMIT, RUNS]);
      let before: { cluster: Cluster; inventory: string } | undefined;

      beforeAll(() => void vi.stubEnv('DOCPROBE_NAMESPACES', setting));
      afterAll(() => {
        end.abort();
        vi.unstubAllEnvs();
      });
      beforeEach(async () => {
        if (before && before.cluster === current()) return;
        await tryNext();
        expect(current().capabilities.isolated).toBe(isolated);
        // What starts on demand stays, so it belongs to the cluster as it was.
        for (const crd of ['podgroups.scheduling.run.ai', 'configs.kai.scheduler']) await current().requireCrd?.(crd);
        before = { cluster: current(), inventory: await readInventory(api()) };
      });
      afterEach(async () => {
        const expected = before;
        before = undefined;
        await tryNext();
        if (!expected) return;
        expect(current() === expected.cluster, 'the cluster was kept').toBe(true);
        expect(await readInventory(api()), 'the cluster holds what it held').toBe(expected.inventory);
        expect(await api().list('/api/v1/pods')).toEqual([]);
        before = expected;
      });
      const allowReplacement = () => {
        before = undefined;
      };
      suite({ ...used, api, isolated, allowReplacement });
    });
  }
}

/** A server on loopback that counts who connects, until the test ends. */
export async function listener(): Promise<{ port: number; connections: () => number }> {
  let count = 0;
  const server = createServer((socket) => {
    count++;
    socket.destroy();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, connections: () => count };
}
