// Kueue on a real cluster. The pages in test/fixtures/kueue are labelled as those in test/fixtures/verdicts are.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { boot } from '../../harness/cluster/local/boot.js';
import { localCluster } from '../../harness/cluster/local/local.js';
import { openProject } from '../../harness/commands/check/project.js';
import { fixProject } from '../../harness/commands/fix/fix.js';
import { Api } from '../../harness/model/kube/api.js';
import { useCluster } from '../support/cluster.js';
import { describeUnless } from '../support/extras.js';
import { fixtureText, LABEL, pagesIn, SUITES } from '../support/fixture-pages.js';
import { folderWith } from '../support/folder.js';
import { listener, NO_NAMESPACES, object, RUNS, verdictsOf } from '../support/hazards.js';
import { expectLabelsToHold } from '../support/labels.js';
import { block, podSpec } from '../support/pages.js';
import { processesUnder } from '../support/processes.js';

const API = 'kueue.x-k8s.io/v1beta2';
const ADDONS = SUITES.kueue.addons;

function clusterQueue(name: string, cpu: number, selector: object = { namespaceSelector: {} }) {
  const flavors = [{ name: 'default-flavor', resources: [{ name: 'cpu', nominalQuota: cpu }] }];
  return object(API, 'ClusterQueue', name, {
    spec: { ...selector, resourceGroups: [{ coveredResources: ['cpu'], flavors }] },
  });
}

const template = { spec: podSpec({}, { name: 'pytorch', resources: { requests: { cpu: 1 } } }) };
const workers = (replicas: number) => ({
  groupName: 'workers',
  rayStartParams: {},
  replicas,
  minReplicas: replicas,
  maxReplicas: replicas,
  template,
});

/** Each makes `pods` pods of one core. */
const OPERATED = [
  [
    'kubeflow.org/v1',
    'PyTorchJob',
    (pods: number) => ({ pytorchReplicaSpecs: { Worker: { replicas: pods, template } } }),
  ],
  [
    'leaderworkerset.x-k8s.io/v1',
    'LeaderWorkerSet',
    (pods: number) => ({ leaderWorkerTemplate: { size: pods, workerTemplate: template } }),
  ],
  [
    'ray.io/v1',
    'RayCluster',
    (pods: number) => ({ headGroupSpec: { template, rayStartParams: {} }, workerGroupSpecs: [workers(pods - 1)] }),
  ],
] as const;

describeUnless(NO_NAMESPACES, 'with Kueue', () => {
  let folder = '';
  const { tryPage, newRunner, clusters } = useCluster(async (task) => {
    const held = await boot({ env: 'local', addons: ADDONS }, task);
    folder = held.booted.folder;
    return localCluster(held, task);
  }, builtInAddons(ADDONS));

  it.each(pagesIn('kueue'))('gives %s its labelled verdicts', async (path) => {
    const page = fixtureText('kueue', path);
    expectLabelsToHold(page, await tryPage(page.replace(LABEL, '')));
    expect(clusters).toHaveLength(1);
  });

  it("spares a field of the Configuration that the repository's own Go types have", async () => {
    const page = ['brandNew', 'brandNwe'].map((field) =>
      block({ apiVersion: `config.${API}`, kind: 'Configuration', [field]: true }),
    );
    const results = await tryPage(page.join(''), {
      'apis/config/v1beta2/types.go': 'BrandNew bool `json:"brandNew,omitempty"`',
    });
    expect(results.map(({ status, reason }) => reason?.code ?? status)).toEqual(['newer-crd', 'failed']);
  });

  it.each(OPERATED)('follows %s %s through admission', async (apiVersion, kind, specOf) => {
    const metadata = { name: 'gang', labels: { 'kueue.x-k8s.io/queue-name': 'small' } };
    const page =
      block(clusterQueue('small', 2), object(API, 'LocalQueue', 'small', { spec: { clusterQueue: 'small' } })) +
      [2, 3].map((pods) => block(object(apiVersion, kind, metadata, { spec: specOf(pods) }))).join('');
    expect(verdictsOf(await tryPage(page))).toEqual([RUNS, RUNS, 'failed pending kueue/quota']);
  });

  it('has fix add an omitted namespaceSelector', async () => {
    const root = folderWith({ 'page.md': block(clusterQueue('closed', 1, {})) });
    const { files, unmended } = await fixProject(newRunner(), await openProject([`${root}/page.md`], { root }));
    expect(unmended).toEqual([]);
    expect(Buffer.from(files.get('page.md')?.after ?? '').toString()).toContain('spec:\n  namespaceSelector: {}\n');
  });

  it('connects to no cluster that a page names', async () => {
    const { port, connections } = await listener();
    const kubeconfig = JSON.stringify({
      'current-context': 'c',
      contexts: [{ name: 'c', context: { cluster: 'c' } }],
      clusters: [{ name: 'c', cluster: { server: `https://127.0.0.1:${port}` } }],
    });
    const clusterSource = { kubeConfig: { locationType: 'Secret', location: 'worker' } };
    const [result] = await tryPage(
      block(
        object('v1', 'Secret', { name: 'worker', namespace: 'kueue-system' }, { stringData: { kubeconfig } }),
        object(API, 'MultiKueueCluster', 'worker', { spec: { clusterSource } }),
      ),
    );
    expect(result.notes).toEqual([expect.stringMatching(/^MultiKueueCluster worker got a dry run only/)]);
    expect(connections()).toBe(0);
  });

  it.each(['SIGKILL', 'SIGSTOP'] as const)(
    'gets the right verdicts on a new cluster after %s in mid-trial',
    async (signal) => {
      await tryPage(block(clusterQueue('first', 1)));
      const [struck, end] = [folder, new AbortController()];
      const strike = async () => {
        const api = new Api(clusters.at(-1)?.access ?? { server: '', ca: '' }, end.signal);
        for await (const _ of api.watch('/apis/batch/v1/jobs?watch')) {
          const isKueue = (pid: number) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--config=kueue.yaml');
          return process.kill(processesUnder(struck).filter(({ pid }) => isKueue(pid))[0].pid, signal);
        }
      };
      const page = block(clusterQueue('open', 1)) + block(clusterQueue('closed', 1, {}));
      const [results] = await Promise.all([tryPage(page), strike().finally(() => end.abort())]);
      expect(verdictsOf(results)).toEqual([RUNS, 'failed pending kueue/namespace-selector']);
      expect(folder).not.toBe(struck);
    },
  );
});
