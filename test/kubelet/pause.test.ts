// `--env k3s` with a real kubelet, helm and KAI's own chart. node.sh stands in for k3s.
import { expect, it } from 'vitest';
import { at } from '../../harness/base/json.js';
import { NotYet } from '../../harness/base/wait.js';
import { PAUSED_MANAGER } from '../../harness/cluster/names.js';
import { KAI_VERSION } from '../support/bundles.js';
import { useCluster } from '../support/cluster.js';
import { itConforms } from '../support/conformance.js';
import { describeUnless } from '../support/extras.js';
import { fixtureText, LABEL } from '../support/fixture-pages.js';
import { verdictOf } from '../support/labels.js';
import { block, brokenQueue, NO_LIMIT, pod, queue, shell } from '../support/pages.js';
import { startOnNode } from './k3s.js';
import { nodeObstacle } from './node.js';

/** Pages with edits, labels, Pod Security, their own nodes and fractions. Their labels hold on `local`. */
const SAMPLE = [
  'kube/immutability.md',
  'kube/affinity.md',
  'kube/daemonsets.md',
  'kai/fractions.md',
  'links/policies.md',
  'directives/walkthrough.md',
  'directives/same-label.md',
  'directives/preemption.md',
  'kai/shard-applied.md',
];

describeUnless(nodeObstacle(), 'k3s with the pause image', () => {
  const { tryPage, clusters, session } = useCluster((task) => startOnNode({}, task));
  const api = async () => (await session.ready()).connection.api;

  it('installs the charts, and leaves all of the node to the examples', async () => {
    const { installed } = await session.ready();
    expect(clusters[0].description.versions).toMatchObject({ 'KAI-Scheduler': `${KAI_VERSION}+local-chart` });
    const node = await (await api()).get('/api/v1/nodes/docprobe-k3s');
    expect(at(installed.snapshot.realNode, 'status', 'allocatable', 'cpu')).toBe(
      at(node, 'status', 'allocatable', 'cpu'),
    );
    expect(Object.keys(await clusters[0].logs())).toContainEqual(expect.stringMatching(/^kai-scheduler-default-/));
  });

  itConforms(tryPage);

  it.each(SAMPLE)('agrees with the local environment on %s', async (path) => {
    const text = fixtureText('verdicts', path);
    const labels = [...text.matchAll(LABEL)].map(([, status, detail]) => `${status} ${detail}`);
    const verdicts = (await tryPage(text.replace(LABEL, ''))).map(verdictOf);
    const isForShards = (verdict: string) => path.includes('shard') && verdict.startsWith('skipped');
    expect(verdicts).toEqual(labels.map((label, index) => (isForShards(verdicts[index]) ? verdicts[index] : label)));
  });

  it('finds the fault of a Queue whose quota is larger than the node', async () => {
    const large = queue('large', { resources: { cpu: { quota: 64_000, limit: -1 } } });
    const results = await tryPage(
      block(large) +
        block(brokenQueue('small')) +
        block(queue('sound', { resources: { cpu: { quota: 64_000, limit: -1 }, memory: NO_LIMIT } })),
    );
    expect(results.map(verdictOf)).toEqual([
      'failed queue-limit-omitted',
      'failed queue-limit-omitted',
      'passed running',
    ]);
  });

  it('runs on simulated nodes what the real one is not fit for, and says so', async () => {
    const pods = [
      pod('large', {}, { resources: { requests: { cpu: 64 } } }),
      pod('windows', { os: { name: 'windows' }, nodeSelector: { 'kubernetes.io/os': 'windows' } }),
      pod('brief', { activeDeadlineSeconds: 1 }),
    ];
    const simulated = { status: 'passed', notes: ['Its pods ran on simulated nodes'] };
    expect(await tryPage(pods.map((each) => block(each)).join(''))).toMatchObject(pods.map(() => simulated));
  });

  it('names the cause of a pod that the kubelet cannot set up', async () => {
    const results = await tryPage(block(pod('tiny', {}, { resources: { limits: { memory: '128m' } } })));
    expect(results).toMatchObject([
      { status: 'failed', findings: expect.arrayContaining([expect.objectContaining({ rule: 'container-failed' })]) },
    ]);
  });

  it("keeps a page's image, command and host access from the real node, whoever makes the pod", async () => {
    const client = await api();
    const from = at(await client.get('/api/v1/pods?limit=1'), 'metadata', 'resourceVersion');
    const spec = {
      hostNetwork: true,
      volumes: [{ name: 'host', hostPath: { path: '/data' } }],
      tolerations: [{ operator: 'Exists' }],
    };
    const container = {
      command: ['train'],
      securityContext: { privileged: true },
      volumeMounts: [{ name: 'host', mountPath: '/data' }],
    };
    const template = { metadata: { labels: { a: 'b' } }, spec: pod('', spec, container).spec };
    const daemons = {
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: { name: 'all' },
      spec: { selector: { matchLabels: { a: 'b' } }, template },
    };
    const page = [
      block(pod('plain', { ...spec, tolerations: [] }, container)),
      block(daemons),
      block(pod('inside', spec, container, { namespace: 'kai-scheduler' })),
      shell('kubectl label nodes --all docprobe/simulated=true --overwrite'),
      shell(`kubectl run forged --image=example --field-manager=${PAUSED_MANAGER} --privileged`),
    ];
    expect((await tryPage(page.join(''))).map(({ status }) => status)).toEqual([
      'passed',
      'passed',
      'skipped',
      'passed',
      'passed',
    ]);

    // The pods have gone, so their events are replayed.
    const path = `/api/v1/pods?watch=1&timeoutSeconds=1&resourceVersion=${from}&fieldSelector=spec.nodeName=docprobe-k3s`;
    const bound = await client.until('the replay', async () => {
      const seen = [];
      for await (const { object } of client.watch(path)) seen.push(object);
      return seen.length > 0 ? seen : new NotYet('no event');
    });
    expect(bound.map(({ metadata }) => metadata.name)).toContain('plain');
    expect(JSON.stringify(bound.map((each) => each.spec))).not.toMatch(
      /"(example|command|hostPath|hostNetwork|privileged)"/,
    );
    expect(at(await client.get('/api/v1/nodes/docprobe-k3s'), 'metadata', 'labels')).not.toHaveProperty([
      'docprobe/simulated',
    ]);
  });

  it('needed no second cluster', () => {
    expect(clusters).toHaveLength(1);
  });
});
