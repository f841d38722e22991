import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { publicLookup, whyOutOfReach } from '../../../harness/cluster/programs/releases/reach.js';
import { filesOfChart } from '../../../harness/commands/lock/charts.js';
import { tarGz } from '../../support/archives.js';
import { docprobe } from '../../support/cli.js';
import { describeUnless, lacking } from '../../support/extras.js';
import { serveFiles, sha256 } from '../../support/file-server.js';
import { folderWith, writeFiles } from '../../support/folder.js';
import { repositoryWith } from '../../support/git.js';
import { crdOf } from '../../support/locks.js';
import { block, pod, shell } from '../../support/pages.js';
import { Registry } from '../../support/registry.js';

const server = await serveFiles();
afterAll(server.close);
const POD = stringify(pod('a'));

function project(paths: string[], config = 'hosts: [127.0.0.1]', more = {}) {
  const page = paths.map((path) => shell(`kubectl apply -f ${server.address}${path}`)).join('');
  const root = folderWith({ 'docprobe.yaml': config, 'page.md': page });
  const cache = folderWith();
  const env = { DOCPROBE_CACHE_DIR: cache, DOCPROBE_CRD_CATALOG: 'off', ...more };
  return {
    root,
    cache,
    run: (...args: string[]) => docprobe(root, args, { env }),
    lock: () => parse(readFileSync(join(root, 'docprobe.lock'), 'utf8')),
    emptyCache: () => rmSync(join(cache, 'pins'), { recursive: true }),
  };
}
const askedFor = (path: string) => server.requests.filter(({ url }) => url === path);

it('pins by digest, keeps a pin until told to update, and drops one that is unused', async () => {
  server.files.set('/a.yaml', POD);
  const { root, run, lock, emptyCache } = project(['/a.yaml', '/gone.yaml']);
  expect((await run('lock', '--check')).exitCode).toBe(1);
  expect(askedFor('/a.yaml')).toEqual([]);
  expect((await run('lock')).stderr).toContain(`nothing at ${server.address}/gone.yaml`);
  expect(Object.values(lock().manifests)).toEqual([{ sha256: sha256(POD) }, { absent: true }]);
  expect((await run('lock', '--check')).exitCode).toBe(0);

  server.files.set('/a.yaml', stringify(pod('b')));
  expect((await run('list')).stdout).toContain('apply Pod a');
  emptyCache();
  expect(await run('check', '--offline')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/the cache lacks/),
  });
  expect(await run('list')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/has changed since it was pinned/),
  });
  await run('lock', '--update');
  expect((await run('list')).stdout).toContain('apply Pod b');

  writeFileSync(join(root, 'page.md'), 'Nothing.');
  expect((await run('lock', '--check')).stdout).toContain('is no longer used');
  await run('lock');
  expect(lock().manifests).toEqual({});
});

it('pins nothing, and keeps nothing, of a cut connection or a 429', async () => {
  server.files.set('/cut.yaml', (_, response) => {
    response.writeHead(200, { 'content-length': 999 }).write('apiVersion', () => response.destroy());
  });
  server.files.set('/busy.yaml', (_, response) => void response.writeHead(429).end());
  const { run, lock, cache } = project(['/cut.yaml', '/busy.yaml']);
  const { exitCode, stderr } = await run('lock');
  expect([exitCode, lock().manifests, existsSync(join(cache, 'pins'))]).toEqual([0, {}, false]);
  expect(stderr).toMatch(/cannot get \S+cut.yaml[\s\S]*429/);
});

it('pins a folder of a repository, and gets the same commit again', async () => {
  const folder = repositoryWith({ 'crds/a.yaml': stringify(crdOf('a.test.io', 'A')), 'crds/notes.txt': 'x' });
  const url = 'https://forge.invalid/org/repo';
  const insteadOf = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${folder}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
  };
  const { run, lock, cache, emptyCache } = project([], `crds: ["${url}//crds?ref=main"]`, insteadOf);
  expect(await run('list')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/is not pinned. Run `docprobe lock`/),
  });
  expect((await run('lock')).stderr).toBe('');
  const [pin] = Object.values(lock().crds);
  expect(pin.commit).toBe(readFileSync(join(folder, '.git/refs/heads/main'), 'utf8').trim());
  emptyCache();
  await run('list');
  expect(readdirSync(join(cache, 'pins'))).toHaveLength(1);
});

it('takes a digest only for its own address', async () => {
  server.files.set('/v1.yaml', POD);
  const { root, run } = project(['/v1.yaml']);
  await run('lock');
  for (const file of ['page.md', 'docprobe.lock'].map((name) => join(root, name)))
    writeFileSync(file, readFileSync(file, 'utf8').replace('v1.yaml', 'v2.yaml'));
  expect(await run('list')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('v2.yaml has changed') });
  expect((await run('lock', '--check')).exitCode).toBe(1);
});

it('refuses a source of CRDs that has none', async () => {
  server.files.set('/blob/crds.yaml', '<html></html>');
  const { run } = project([], `hosts: [127.0.0.1]\ncrds: ["${server.address}/blob/crds.yaml"]`);
  expect((await run('lock')).stderr).toContain('There is no CRD at');
  expect(await run('list')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('held no CRD') });
});

it("reads the catalogue's CRDs as kubectl does, and warns of one that does not parse", async () => {
  const catalog = repositoryWith({
    'definitions/bake.test.io/oven.yaml': `${stringify(crdOf('bake.test.io', 'Oven'))}status:\n  note: 'on two\n  lines'\n`,
    'definitions/bake.test.io/hob.yaml': 'kind: CustomResourceDefinition\nspec: [',
  });
  const { root, run, lock } = project([], '{}', { DOCPROBE_CRD_CATALOG: catalog });
  const objects = ['Oven', 'Hob'].map((kind) =>
    block({ apiVersion: 'bake.test.io/v1', kind, metadata: { name: 'a' } }),
  );
  writeFileSync(join(root, 'page.md'), objects.join(''));
  expect((await run('lock')).stderr).toContain('no usable CRD for bake.test.io/hob');
  expect(lock().catalog).toEqual({
    'bake.test.io/hob': { absent: true },
    'bake.test.io/oven': { commit: expect.any(String) },
  });
});

it('asks for no address that has a blank for the reader', async () => {
  await project(['/your-org/shop/main/a.yaml']).run('lock');
  expect(askedFor('/your-org/shop/main/a.yaml')).toEqual([]);
});

it('unpacks a chart only once', () => {
  const chart = tarGz({ 'kiln/Chart.yaml': 'name: kiln' });
  expect([chart, gzipSync(chart)].map((each) => filesOfChart(each) !== undefined)).toEqual([true, false]);
});

const chartOf = (version: string) => tarGz({ 'kiln/Chart.yaml': `apiVersion: v2\nname: kiln\nversion: ${version}\n` });

it("pins a kustomization with its bases, and a remote dependency of the repository's own chart", async () => {
  const repository = repositoryWith({
    'config/base/kustomization.yaml': 'resources: [pod.yaml]',
    'config/base/pod.yaml': POD,
    'config/eu/kustomization.yaml': 'resources: [../base]',
  });
  const wick = tarGz({ 'wick/Chart.yaml': 'name: wick\nversion: 1.0.0' });
  server.files.set('/deps/wick.tgz', wick);
  server.files.set('/deps/index.yaml', stringify({ entries: { wick: [{ version: '1.0.0', urls: ['wick.tgz'] }] } }));
  const { root, run, lock } = project([], undefined, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${repository}.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://github.com/pottery/kiln',
  });
  const dependencies = [{ name: 'wick', version: '^1.0.0', repository: `${server.address}/deps` }];
  const folders = ['eu', 'us'].map((each) => `kubectl apply -k github.com/pottery/kiln/config/${each}?ref=main`);
  writeFiles(root, {
    'lamp/Chart.yaml': stringify({ name: 'lamp', version: '1.0.0', dependencies }),
    'page.md': shell([...folders, 'helm install a ./lamp'].join('\n')),
  });
  await run('lock');
  expect(Object.keys(lock().kustomizations)[0]).toBe('https://github.com/pottery/kiln//config/eu?ref=main');
  expect(lock().charts).toEqual({ [`${server.address}/deps/wick#^1.0.0`]: { sha256: sha256(wick), version: '1.0.0' } });
  expect((await run('list')).stdout.split('\n').slice(0, 2)).toEqual([
    'page.md:2  apply',
    expect.stringContaining('had no kustomization'),
  ]);
});

it("pins the version of a repository's chart that helm would choose", async () => {
  const versions = ['1.0.0', '1.10.0', '1.9.0', '2.0.0-rc.1'];
  const kiln = versions.map((version) => ({ version, urls: [`kiln-${version}.tgz`] }));
  server.files.set('/helm/index.yaml', stringify({ entries: { kiln } }));
  for (const version of versions) server.files.set(`/helm/kiln-${version}.tgz`, chartOf(version));
  const { root, run, lock } = project([]);
  const commands = [
    `helm repo add shop ${server.address}/helm/`,
    'helm install a shop/kiln',
    `helm install b kiln --repo ${server.address}/helm --version 1.0.0`,
    'helm install c shop/kiln --version 7.0.0',
  ];
  writeFileSync(join(root, 'page.md'), shell(commands.join('\n')));
  expect((await run('lock')).stderr).toContain(`nothing at ${server.address}/helm/kiln#7.0.0`);
  expect(Object.values(lock().charts).map(({ version }) => version)).toEqual(['1.10.0', '1.0.0', undefined]);
  expect((await run('lock', '--check')).exitCode).toBe(0);
  expect((await run('list')).stdout).toContain(`render ${server.address}/helm/kiln 1.10.0`);
});

describeUnless(lacking('docker-registry'), 'a chart in a registry', () => {
  it('is pinned by its digest', async () => {
    const registry = await Registry.start();
    onTestFinished(registry.stop);
    const chart = chartOf('1.2.0');
    await registry.pushChart('shop/kiln', '1.2.0', chart);
    const address = `${registry.front.address.replace('http', 'oci')}/shop/kiln`;
    const { root, run, lock } = project([]);
    writeFileSync(join(root, 'page.md'), shell(`helm install a ${address}`));
    expect((await run('lock')).stderr).toBe('');
    expect(lock().charts).toEqual({ [address]: { sha256: sha256(chart), version: '1.2.0' } });
  });
});

it('names the cause of a lock that a merge left in conflict', async () => {
  const { root, run } = project([]);
  writeFileSync(join(root, 'docprobe.lock'), 'version: 1\n<<<<<<< HEAD\nmanifests: {}\n=======\n');
  expect(await run('list')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/docprobe.lock does not parse.*lock --update/),
  });
  expect((await run('lock', '--update')).exitCode).toBe(0);
});

describe('a page cannot lead a connection', () => {
  it('to a private address, by a manifest or by git', async () => {
    server.files.set('/private.yaml', POD);
    const { run } = project(['/private.yaml'], `crds: ["${server.address}/repo//crds"]`);
    const before = server.requests.length;
    expect((await run('lock')).stderr.match(/is not a public address/g)).toHaveLength(2);
    expect(server.requests).toHaveLength(before);
  });

  it('through a redirect', async () => {
    const location = `${server.address.replace('127.0.0.1', 'localhost')}/behind.yaml`;
    server.files.set('/hop.yaml', (_, response) => void response.writeHead(302, { location }).end());
    expect((await project(['/hop.yaml']).run('lock')).stderr).toContain('it redirects to http://localhost');
    expect(askedFor('/behind.yaml')).toEqual([]);
  });

  it('by a name that has a private address', async () => {
    await expect(promisify(publicLookup)('localhost', {})).rejects.toThrow('not a public address');
  });

  it.each([
    'http://docs.invalid/a',
    'https://me:word@docs.invalid/a',
    'https://10.0.0.1/a',
    'https://[::ffff:10.0.0.1]/a',
  ])('to %s', (url) => {
    expect(whyOutOfReach(new URL(url), [])).toBeDefined();
    expect(whyOutOfReach(new URL('https://docs.invalid/a'), [])).toBeUndefined();
  });
});
