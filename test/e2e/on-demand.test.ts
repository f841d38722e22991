// A cluster has only what its pages use, and as many clusters give the same results as one.
import { describe, expect, it } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { Api } from '../../harness/model/kube/api.js';
import { CRDS_PATH } from '../../harness/model/kube/crds.js';
import { nameOf } from '../../harness/model/kube/objects.js';
import { docprobe } from '../support/cli.js';
import { useCluster } from '../support/cluster.js';
import { folderWith } from '../support/folder.js';
import { ACCEPTED, gpus, object, RUNS, verdictsOf } from '../support/hazards.js';
import { LOCAL } from '../support/options.js';
import { block, brokenQueue, directive, kaiPod, NO_LIMIT, pod, queue, shell } from '../support/pages.js';

const DEFERRED = { ...LOCAL, deferredSchedulers: ['kai-scheduler'] };

function crd(kind: string, names = {}, type = 'integer'): string {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', properties: { size: { type } } };
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }];
  const spec = { group: 'example.com', scope: 'Namespaced', names: { kind, plural, ...names }, versions };
  return JSON.stringify(
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { name: `${plural}.example.com` }, { spec }),
  );
}

describe('a cluster whose first page had no use for KAI', () => {
  const { tryPage, clusters } = useCluster((task) => startLocal(DEFERRED, task), builtInAddons(LOCAL.addons));
  const processes = async (): Promise<string[]> => Object.keys(await clusters[0].logs());
  const config = { 'docprobe.yaml': 'crds: [crds]' };

  it("runs a plain pod, in one of KAI's priority classes, with none of KAI's programs", async () => {
    expect(verdictsOf(await tryPage(block(pod('plain', { priorityClassName: 'train' }))))).toEqual([RUNS]);
    expect((await processes()).filter((name) => name.startsWith('kai'))).toEqual([]);
  });

  it('checks a command on a kind of KAI without starting it', async () => {
    expect(verdictsOf(await tryPage(shell('kubectl get queues --wide')))).toEqual([expect.stringMatching(/^failed/)]);
    expect((await processes()).filter((name) => name.startsWith('kai'))).toEqual([]);
  });

  it('starts KAI for a pod that names it', async () => {
    const results = await tryPage(block(kaiPod('first', 'default-queue')) + block(kaiPod('second', 'absent')));
    expect(verdictsOf(results)).toEqual([RUNS, 'failed pending queue-missing']);
    expect([await processes(), clusters.length]).toEqual([expect.arrayContaining(['kai-scheduler']), 1]);
  });

  it("serves only those of a project's CRDs that an object or a command names", async () => {
    const crds = { 'crds/kite.json': crd('Kite'), 'crds/sail.json': crd('Sail'), 'crds/oar.json': crd('Oar') };
    const kite = (size: unknown) => block(object('example.com/v1', 'Kite', { name: 'red' }, { size }));
    const results = await tryPage(kite(1) + kite('large') + shell('kubectl delete sails --all'), {
      ...config,
      ...crds,
    });
    expect(verdictsOf(results).slice(0, 2)).toEqual([ACCEPTED, expect.stringMatching(/^failed rejected/)]);
    expect(results[2].status).not.toBe('failed');
    const served = (await new Api(clusters[0].access, clusters[0].failed).list(CRDS_PATH)).map(nameOf);
    expect(served.filter((name) => /^(kites|oars)/.test(name))).toEqual(['kites.example.com']);
  });

  it.each([
    ['is invalid', { 'crds/a.json': crd('Kite', {}, 'whole number') }],
    [
      "takes another's name",
      { 'crds/a.json': crd('Kite', { shortNames: ['k'] }), 'crds/b.json': crd('Keel', { shortNames: ['k'] }) },
    ],
  ])('still refuses an unused CRD that %s', async (_, crds) => {
    await expect(tryPage(block(pod('plain')), { ...config, ...crds })).rejects.toMatchObject({ code: 'SET_UP' });
  });

  it('has room for every probe of a batch, and for no more afterwards', async () => {
    const resources = { cpu: NO_LIMIT, memory: NO_LIMIT, gpu: NO_LIMIT };
    const queues = Array.from({ length: 9 }, (_, index) => block(queue(`team-${index}`, { resources })));
    const large =
      directive('expect pending reason="topped at 4"') + block(kaiPod('large', 'default-queue', {}, gpus(5)));
    const results = await tryPage(queues.join('') + large);
    expect(results.map(({ status, outcome }) => `${status} ${outcome}`)).toEqual([
      ...queues.map(() => 'passed running'),
      'passed pending',
    ]);
  });
});

it('gives the same results with --jobs 2 as with one', async () => {
  const examples = [0, 1, 2, 3, 4, 5].flatMap((index) => [
    block(index % 2 ? brokenQueue('team') : queue('team', { priority: index })),
    block(kaiPod(`pod-${index}`, index % 3 ? 'default-queue' : 'absent')),
  ]);
  const folder = folderWith({ 'page.md': examples.join('') });
  const run = (jobs: string) => docprobe(folder, ['check', 'page.md', '--format=json', '--verbose', `--jobs=${jobs}`]);
  const [one, two] = [await run('1'), await run('2')];
  expect(JSON.parse(two.stdout).examples).toEqual(JSON.parse(one.stdout).examples);
  const starts = ({ stderr }: { stderr: string }) => stderr.match(/POST \/api\/v1\/nodes: 201/g)?.length;
  expect([starts(one), starts(two)]).toEqual([1, 2]);
});
