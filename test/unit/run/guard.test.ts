// What a page's request may reach. The API server's side is a list of objects, and each request to it is kept.
import { describe, expect, it } from 'vitest';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { Api } from '../../../harness/model/kube/api.js';
import { resourceOf } from '../../../harness/plan/subjects/object.js';
import { Cleaner } from '../../../harness/run/cleaner.js';
import { Forwarder } from '../../../harness/run/gateway/forwarder.js';
import { guardByContent, guardByName, guardExisting } from '../../../harness/run/send/guard.js';
import { pod } from '../../support/pages.js';
import { recordedSnapshot } from '../../support/recordings.js';

const snapshot = recordedSnapshot();
const kind = (name: string) => resourceOf(snapshot.discovery.kinds.find((each) => each.kind === name));

function contextWith(stored: Record<string, object> = {}) {
  const requests: string[] = [];
  const send = async ({ method, path, body }) => {
    requests.push(`${method} ${path}`);
    const object = method === 'POST' ? body : stored[path.replace(/\?.*/, '')];
    return object ? { object } : { statusError: { code: 404, reason: 'NotFound', message: 'not found', causes: [] } };
  };
  const api = { send, get: async (path) => stored[path] };
  const connection = {
    api,
    discovery: snapshot.discovery,
    addons: builtInAddons([]),
    cluster: { capabilities: snapshot.capabilities },
    nodes: { isReal: false },
  };
  const context = { connection, cleaner: new Cleaner(connection, new Set()), budget: { pods: 64 } };
  const forwarder = new Forwarder(snapshot.discovery.kinds, false, context);
  const ask = (method: string, address: string, body = {}) => {
    const { pathname, searchParams: query } = new URL(address, 'http://gateway');
    const asked = {
      method,
      segments: pathname.split('/').slice(1),
      query,
      accept: '',
      contentType: 'application/json',
    };
    return forwarder.forward({ ...asked, body: Buffer.from(JSON.stringify(body)) });
  };
  return { connection, requests, ask, result: () => forwarder.resultWith({ stdout: '' }) };
}

describe('the guards', () => {
  it.each([
    ['ClusterRoleBinding', '', 'a', 'steer'],
    ['ValidatingWebhookConfiguration', '', 'a', 'steer'],
    ['CronJob', 'default', 'a', 'pods later'],
    ['ConfigMap', 'docprobe-canary', 'a', "docprobe's own"],
    ['Namespace', '', 'docprobe-canary', "docprobe's own"],
    ['Queue', '', 'a', 'outside the example'],
  ])('keep %s %s/%s from being stored', (name, namespace, own, why) => {
    expect(guardByName(kind(name), namespace, own, contextWith().connection)).toContain(why);
  });

  it('let an ordinary object through', () => {
    expect(guardByName(kind('ConfigMap'), 'default', 'docprobe-notes', contextWith().connection)).toBeUndefined();
  });

  it('store a volume only if it is retained', () => {
    const guarded = (policy: string) =>
      guardByContent(kind('PersistentVolume'), { spec: { persistentVolumeReclaimPolicy: policy } });
    expect(['Retain', 'Delete', 'Recycle'].filter(guarded)).toEqual(['Delete', 'Recycle']);
  });

  it('change what was there before only if it can be restored', () => {
    const changes: [string, string, boolean][] = [
      ['Node', 'a', false],
      ['Node', 'a', true],
      ['PriorityClass', 'system-a', false],
      ['Service', 'a', false],
    ];
    expect(changes.map(([name, own, isDeletion]) => Boolean(guardExisting(kind(name), own, isDeletion)))).toEqual([
      false,
      true,
      true,
      true,
    ]);
  });
});

describe('the forwarder', () => {
  const POD = '/api/v1/namespaces/default/pods/a';

  it.each([
    `${POD}/exec`,
    `${POD}/log`,
    `${POD}/proxy/x`,
    `${POD}/eviction`,
    '/api/v1/pods?watch=true',
    '/apis/unknown/v1/things',
  ])('passes nothing on for %s', async (address) => {
    const { ask, requests } = contextWith({ [POD]: pod('a') });
    await ask('GET', address);
    expect(requests).toEqual([]);
  });

  it('keeps only the parameters of a list', async () => {
    const { ask, requests } = contextWith();
    await ask('GET', '/api/v1/pods?labelSelector=a&timeoutSeconds=999');
    expect(requests).toEqual(['GET /api/v1/pods?labelSelector=a']);
  });

  it('turns a guarded write into a dry run, and says so', async () => {
    const { ask, requests, result } = contextWith();
    await ask('POST', '/apis/rbac.authorization.k8s.io/v1/clusterroles', { metadata: { name: 'a' } });
    expect([requests, result().isGuarded]).toEqual([[expect.stringContaining('dryRun=All')], true]);
  });

  it('never deletes a node, and does not let kubectl wait for that', async () => {
    const { ask, requests } = contextWith({ '/api/v1/nodes/a': { kind: 'Node', metadata: { name: 'a' } } });
    expect(await ask('DELETE', '/api/v1/nodes/a')).toMatchObject({ code: 200 });
    expect(await ask('GET', '/api/v1/nodes/a')).toBeUndefined();
    expect(requests).toEqual([expect.stringMatching(/^DELETE .*dryRun=All/)]);
  });

  it('tells an absent object from a refusal', async () => {
    const { ask, result } = contextWith();
    expect([(await ask('PATCH', POD)).code, result()]).toEqual([404, { is: 'absent' }]);
  });
});

it.each([
  ['resourceVersion should not be set on objects to be created', 'ok', 'refused'],
  ['resourceVersion should not be set on objects to be created', '', 'cluster'],
  ['Internal error occurred: failed calling webhook "a"', 'ok', 'cluster'],
])('a 500 that says "%s", where /readyz says "%s", is: %s', async (message, readiness, meaning) => {
  const api = new Api({ server: 'https://127.0.0.1:1', ca: '' }, new AbortController().signal);
  api.exchange = async ({ path }) =>
    path === '/readyz' ? { code: readiness ? 200 : 500, body: readiness } : { code: 500, body: { message } };
  expect(
    await api.send({ method: 'POST', path: '/api/v1/pods' }).then(
      () => 'refused',
      () => 'cluster',
    ),
  ).toBe(meaning);
});
