import { workspaceOf as inMemory } from '../../read/reader/read.js';

const KEY = 'CanaryLineOne0123456789\nCanaryLineTwo9876543210\n';
const sent = (object) => ({
  role: 'subject',
  label: object.kind,
  call: {
    verb: 'create',
    resource: { apiVersion: 'v1', plural: 'any', kind: object.kind },
    namespace: 'default',
    object,
  },
});
const secret = (fields: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, ...fields });
const base64 = (text: string) => Buffer.from(text).toString('base64');

/** Every file of the bundle of a report, as one text. `said` is what the cluster logged. */
function bundleOf(objects: object[], said = '', more = '') {
  const page = extractPage(inMemory({ 'issue.md': objects.map((each) => block(each)).join('') + more }), 'issue.md', {
    pasted: true,
  });
  const reproduction = {
    run: run([]),
    page,
    sent: objects.map(sent),
    objects: [],
    loaded: [],
    states: [],
    events: [said],
    logs: { a: said },
    addons: builtInAddons(['kai']),
  };
  return [...bundleFiles(reproduction).values()].join('\n');
}

it.each<[string, object]>([
  ['stringData', secret({ stringData: { a: 'Canary1' } })],
  ['a misspelt key', secret({ stringdata: { a: 'Canary1' } })],
  ['data in the metadata', secret({ metadata: { name: 'login', data: { a: 'Canary1' } } })],
  ['data at the top', secret({ data: null, a: 'Canary1' })],
  ['data as one string', secret({ data: 'Canary1' })],
  ['base64', secret({ data: { a: base64('Canary1') } })],
  ['a misspelt kind', secret({ kind: 'secrets', stringData: { a: 'Canary1' } })],
  ['a variable', pod('a', {}, { env: [{ name: 'A', value: 'Canary1' }] })],
  ['a variable under a misspelt key', pod('a', {}, { evn: [{ name: 'A', value: 'Canary1' }] })],
  ['a key with no space after its colon', secret({ stringData: { 'a:Canary1': null } })],
  ["a Secret's URL", secret({ stringData: { a: 'postgres://me:Canary1@db' } })],
  ["a line of a Secret's file", secret({ stringData: { a: 'user: me\ntoken: Canary1\n' } })],
  ['a variable in one word', pod('a', {}, { env: [{ name: 'A=Canary1' }] })],
  ['a variable that a command sets', pod('a', {}, { command: ['sh', '-c', 'export A=Canary1; run'] })],
  ['a header in a command', pod('a', {}, { args: ['curl', '-H', 'Authorization: Bearer Canary1'] })],
  ['variables in an annotation', pod('a', {}, {}, { annotations: { a: '[{"name": "A", "value": "Canary1"}]' } })],
  ['variables as a map', pod('a', {}, { env: { A: 'Canary1' } })],
  [
    'a header',
    pod('a', {}, { livenessProbe: { httpGet: { httpHeaders: [{ name: 'Authorization', value: 'Bearer Canary1' }] } } }),
  ],
])('holds no value of %s, nor a copy of it', (_, holder) => {
  const user = pod('user', {}, { args: ['--token=Canary1', '--mode=plain'] }, { labels: { copy: 'Canary1' } });
  const bundle = bundleOf([holder, user], `saw "Canary1" and ${base64('Canary1')}`);
  expect(bundle).not.toMatch(new RegExp(`Canary|${base64('Canary1')}`));
  expect(bundle).toContain('--mode=plain');
});

it('holds no value of a ConfigMap that gives a container its variables', () => {
  const map = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'm' }, data: { A: 'Canary1' } };
  expect(bundleOf([map, pod('a', {}, { envFrom: [{ configMapRef: { name: 'm' } }] })])).not.toContain('Canary');
  expect(bundleOf([map])).toContain('Canary1');
});

it('finds a copy that is short, escaped or cut', () => {
  const said = `pin zq7x, key ${JSON.stringify(KEY)}, cut ${KEY.slice(0, 15)}…`;
  expect(
    bundleOf([secret({ stringData: { pin: 'zq7x', key: KEY } }), pod('a', {}, { command: ['login', 'zq7x'] })], said),
  ).not.toMatch(/zq7x|Canary/);
});

it.each([
  shell('kubectl create secret generic a --from-literal=a=Canary1'),
  shell('kubectl set env deployment/absent A=Canary1'),
  block('apiVersion: v1\nkind: Secret\nstringData:\n  a: Canary1\n b: c'),
])('finds the copy of a value in %j, which was never sent', (text) => {
  expect(bundleOf([pod('a', {}, { args: ['Canary1'] })], 'Canary1', text)).not.toContain('Canary');
});

it('keeps what a scheduler reads, and keeps labels and selectors in step', () => {
  const env = ['team', 'kai-scheduler', '1', 'web-tier'].map((value) => ({ name: 'A', value }));
  const object = pod(
    'trainer',
    { schedulerName: 'kai-scheduler', nodeSelector: { env: 'prod', tier: 'web-tier' } },
    { env, resources: { limits: { 'nvidia.com/gpu': '1' } } },
    { labels: { 'kai.scheduler/queue': 'team', tier: 'web-tier' } },
  );
  const redactor = new Redactor(
    env.map(({ value }) => value),
    [object],
    builtInAddons(['kai']),
  );
  const { metadata, spec } = redactor.object(object, 'Pod');
  expect(metadata.labels).toEqual({ 'kai.scheduler/queue': 'team', tier: 'redacted1' });
  expect(spec).toMatchObject({
    schedulerName: 'kai-scheduler',
    nodeSelector: { env: 'prod', tier: 'redacted1' },
    containers: [{ resources: { limits: { 'nvidia.com/gpu': '1' } } }],
  });
  expect(redactor.text('0/1 nodes for queue team')).toBe('0/1 nodes for queue team');
});

it('masks what a JSON patch sets', () => {
  const patch = [{ op: 'replace', path: '/spec/containers/0/env/0/value', value: 'Canary1' }];
  expect(new Redactor([], [], builtInAddons([])).object(patch, 'Pod')).toEqual([{ ...patch[0], value: 'redacted' }]);
});

import { expect, it } from 'vitest';
import { builtInAddons } from '../../../../harness/addons/built-in.js';
import { bundleFiles } from '../../../../harness/commands/repro/bundle.js';
import { Redactor } from '../../../../harness/commands/repro/redactor.js';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { block, pod, shell } from '../../../support/pages.js';
import { run } from '../../../support/reports.js';
