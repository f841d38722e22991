import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { tarGz } from '../../support/archives.js';
import { docprobe } from '../../support/cli.js';
import { serveFiles } from '../../support/file-server.js';
import { folderWith } from '../../support/folder.js';
import { commit, repositoryWith } from '../../support/git.js';
import { crdOf } from '../../support/locks.js';
import { block, pod, shell } from '../../support/pages.js';

const server = await serveFiles();
afterAll(server.close);

const objectOf = (group: string, kind: string, spec: object) =>
  block({ apiVersion: `${group}/v1`, kind, metadata: { name: 'a' }, spec });
const verdictsOf = (stdout: string) =>
  JSON.parse(stdout).examples.map(({ status, reason, findings }) =>
    [status, reason?.code, ...findings.map(({ rule, severity }) => `${severity} ${rule}`)].filter(Boolean).join(' '),
  );

it("tries what the lock pins, and lets only a project's own CRDs fail an example", async () => {
  server.files.set('/pod.yaml', stringify(pod('a')));
  server.files.set('/typo.yaml', stringify(pod('a', { restartPolcy: 'Never' })));
  server.files.set('/install.yaml', stringify(crdOf('brew.test.io', 'Kettle')));
  const chart = {
    'kiln/Chart.yaml': 'apiVersion: v2\nname: kiln\nversion: 1.0.0\n',
    'kiln/values.yaml': 'heat: low\n',
    'kiln/crds/pot.yaml': stringify(crdOf('clay.test.io', 'Pot')),
    'kiln/templates/a.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  heat: {{ .Values.heat }}\n',
  };
  server.files.set('/kiln-1.0.0.tgz', tarGz(chart));
  const refused = crdOf('broken.test.io', 'Fuse', { type: 'nonsense' });
  const catalog = repositoryWith({
    'definitions/bake.test.io/oven.yaml': stringify(crdOf('bake.test.io', 'Oven', { format: 'float' })),
    'definitions/broken.test.io/fuse.yaml': stringify(refused),
  });
  const root = folderWith({
    'docprobe.yaml': 'hosts: [127.0.0.1]',
    'page.md': [
      ...['pod', 'typo', 'gone', 'install'].map((name) => shell(`kubectl apply -f ${server.address}/${name}.yaml`)),
      objectOf('brew.test.io', 'Kettle', { sise: 1 }),
      objectOf('bake.test.io', 'Oven', { size: 1 }),
      objectOf('bake.test.io', 'Oven', { sise: 1 }),
      objectOf('broken.test.io', 'Fuse', { size: 1 }),
      ...['heat', 'haet'].map((key) => shell(`helm install a ${server.address}/kiln-1.0.0.tgz --set ${key}=high`)),
      objectOf('clay.test.io', 'Pot', { size: 1 }),
    ].join(''),
    'piece.md': objectOf('bake.test.io', 'Oven', { size: 1 }) + block({ spec: { size: 1, sise: 1 } }),
  });
  const env = { DOCPROBE_CRD_CATALOG: catalog };
  expect((await docprobe(root, ['lock'], { env })).exitCode).toBe(0);

  const asked = server.requests.length;
  const { stdout } = await docprobe(root, ['check', '--offline', '--format=json'], { env });
  expect(verdictsOf(stdout)).toEqual([
    'passed',
    'failed error unknown-field',
    'failed error file-missing',
    'skipped remote-install',
    'failed error unknown-field',
    'passed',
    'skipped catalog-crd warning unknown-field',
    'skipped unknown-api',
    'passed',
    'failed error unread-value',
    'passed',
    'passed',
    'skipped catalog-crd warning unknown-field',
  ]);
  const { examples, warnings } = JSON.parse(stdout);
  expect(examples[1].findings[0]).toMatchObject({ file: 'page.md', message: expect.stringContaining('/typo.yaml)') });
  expect(warnings.join()).toContain('fuses.broken.test.io');
  expect(server.requests).toHaveLength(asked);
});

it('runs the commands that change what an install made, on any page', async () => {
  const metadata = { name: 'boiler', namespace: 'brew' };
  const labels = { app: 'boiler' };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod('a').spec } };
  const install = [crdOf('brew.test.io', 'Kettle'), { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec }];
  server.files.set('/brew.yaml', install.map((each) => stringify(each)).join('---\n'));
  const patch = (name: string, spec: object) =>
    shell(`kubectl -n brew patch deployment ${name} -p '${JSON.stringify({ spec })}'`);
  const root = folderWith({
    'docprobe.yaml': 'hosts: [127.0.0.1]',
    'install.md': shell(`kubectl apply -f ${server.address}/brew.yaml`),
    'tune.md': patch('boiler', { paused: true }) + patch('boiler', { minReadySeconds: -1 }) + patch('other', {}),
  });
  const env = { DOCPROBE_CRD_CATALOG: 'off' };
  await docprobe(root, ['lock'], { env });
  const { stdout } = await docprobe(root, ['check', 'tune.md', '--offline', '--format=json'], { env });
  expect(verdictsOf(stdout)).toEqual(['passed', 'failed error invalid-field', 'skipped no-target']);
});

it('blocks a change whose new pin is broken, and fetches nothing from a host that only the change names', async () => {
  server.files.set('/good.yaml', stringify(pod('a')));
  server.files.set('/bad.yaml', stringify(pod('a', { restartPolcy: 'Never' })));
  const page = (name: string) => shell(`kubectl apply -f ${server.address}/${name}.yaml`);
  const root = repositoryWith({ 'page.md': shell('kubectl create namespace a') });
  const change = async (name: string) => {
    writeFileSync(join(root, 'docprobe.yaml'), 'hosts: [127.0.0.1]');
    writeFileSync(join(root, 'page.md'), page(name));
    await docprobe(root, ['lock']);
    return docprobe(root, ['compare', '--base', 'HEAD']);
  };
  const first = await change('good');
  expect(first.stdout + first.stderr).toContain('is used once this is merged');
  expect(first.stdout).not.toContain('Running');

  commit(root);
  const second = await change('bad');
  expect([second.exitCode, second.stdout]).toEqual([1, expect.stringContaining('restartPolcy')]);
});

const kettle = (field: string) => stringify(crdOf('brew.test.io', 'Kettle')).replace('size', field);

it('fails no example for a CRD on which two installs differ', async () => {
  server.files.set('/v1.9.0.yaml', kettle('size'));
  server.files.set('/v1.10.0.yaml', kettle('count'));
  const page = (version: string, spec: object) =>
    shell(`kubectl apply -f ${server.address}/${version}.yaml`) + objectOf('brew.test.io', 'Kettle', spec);
  const root = folderWith({
    'docprobe.yaml': 'hosts: [127.0.0.1]',
    'new.md': page('v1.10.0', { count: 1 }),
    'old.md': page('v1.9.0', { size: 1 }),
  });
  await docprobe(root, ['lock']);
  const verdicts = verdictsOf((await docprobe(root, ['check', '--format=json'])).stdout);
  expect([verdicts[1], verdicts[3]]).toEqual(['passed', 'skipped catalog-crd warning unknown-field']);
});

it('blocks renewed pins that break pages, though the old files are not to be had', async () => {
  const publish = (field: string, template: string) => {
    server.files.set('/moving.yaml', kettle(field));
    const files = {
      'lamp/Chart.yaml': 'apiVersion: v2\nname: lamp\nversion: 1.0.0\n',
      'lamp/templates/a.yaml': template,
    };
    server.files.set('/lamp.tgz', tarGz(files));
  };
  publish('size', '');
  const root = repositoryWith({
    'docprobe.yaml': `hosts: [127.0.0.1]\ncrds: ["${server.address}/moving.yaml"]`,
    'kettle.md': objectOf('brew.test.io', 'Kettle', { size: 1 }),
    'lamp.md': shell(`helm install a ${server.address}/lamp.tgz`),
  });
  await docprobe(root, ['lock'], { env: { DOCPROBE_CACHE_DIR: folderWith() } });
  commit(root);
  publish('count', '{{ fail "broken" }}');
  await docprobe(root, ['lock', '--update']);
  const { stdout } = await docprobe(root, ['compare', '--base', 'HEAD', '--format=json']);
  expect(JSON.parse(stdout).rows.map(({ blocking }) => blocking)).toEqual([true, true]);
});

it('stops no change for a lock that the base had broken', async () => {
  const root = repositoryWith({ 'docprobe.lock': '<<<<<<< HEAD\n: [', 'page.md': 'Nothing.' });
  writeFileSync(join(root, 'page.md'), 'Still nothing.');
  const { exitCode, stdout, stderr } = await docprobe(root, ['compare', '--base', 'HEAD']);
  expect([exitCode, stdout + stderr]).toEqual([0, expect.stringContaining('In the base too')]);
});
