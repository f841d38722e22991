// Admission judges pods from caches, which lag behind what was just written or deleted. These wait for them.
import { randomInt } from 'node:crypto';
import { at, type Fields, fieldsAt, stringAt } from '../base/json.js';
import { NotYet, scaled } from '../base/wait.js';
import { type Api, MERGE_PATCH, type Reply } from '../model/kube/api.js';
import { type APIResource, NAMESPACES, nameOf, OWN_PREFIX, PODS, pathOf } from '../model/kube/objects.js';
import { STUB_FOLDER } from '../plan/prerequisites/volumes.js';
import type { Connection } from './connection.js';
import { CANARY } from './observe/barrier.js';

/**
 * Admission reads informer caches. So a sentinel is written with a random value, and pods are dry-run until the
 * rejection quotes that value: the cache of that kind is then current, and holds the page's earlier write too.
 */
const SENTINELS: Record<string, (token: number) => { body: Fields; message: string }> = {
  LimitRange: (token) => ({
    body: { spec: { limits: [{ type: 'Pod', max: { memory: String(token) } }] } },
    message: `per Pod is ${token},`,
  }),
  ResourceQuota: (token) => ({
    body: { spec: { hard: { 'requests.memory': String(token) } } },
    message: `limited: requests.memory=${token}`,
  }),
  Namespace: (token) => ({
    body: {
      metadata: {
        labels: {
          'pod-security.kubernetes.io/enforce': 'restricted',
          'pod-security.kubernetes.io/enforce-version': `v1.${token}`,
        },
      },
    },
    message: `restricted:v1.${token}"`,
  }),
};

/** Outside `local`, the volume controller looks at an unbound claim only every 15 s. */
const BINDING_MS = 45_000;

/** Waits until admission has seen `object` as it now is, or its deletion where `stored` is undefined. */
export async function awaitAdmission(
  connection: Connection,
  resource: APIResource,
  path: string,
  stored: Fields | undefined,
): Promise<void> {
  const { api } = connection;
  if (resource.apiVersion === 'scheduling.k8s.io/v1')
    return awaitPriorityClass(api, decodeURIComponent(path.split('/').at(-1) ?? ''), stored);
  if (resource.apiVersion === 'v1' && resource.kind.startsWith('PersistentVolume') && stored)
    return awaitStubVolumes(api);
  const sentinel =
    resource.apiVersion === 'v1' && Object.hasOwn(SENTINELS, resource.kind) ? SENTINELS[resource.kind] : undefined;
  if (!sentinel) return;
  if (resource.kind === 'ResourceQuota' && stored) {
    await api.until(`the usage of quota ${nameOf(stored)} to be counted`, async () => {
      const quota = await api.get(path);
      return JSON.stringify(at(quota, 'status', 'hard')) === JSON.stringify(at(quota, 'spec', 'hard'))
        ? undefined
        : new NotYet('no status');
    });
  }

  const namespace = `${OWN_PREFIX}${resource.plural}`;
  await connection.namespaces.ensure(namespace);
  // Odd, so that the server does not shorten it to "12k".
  const { body, message } = sentinel(2 * randomInt(1, 400_000) + 1);
  const isNamespace = resource.kind === NAMESPACES.kind;
  const own = isNamespace ? pathOf(NAMESPACES, '', namespace) : pathOf(resource, namespace, 'sentinel');
  if (!(await api.must({ method: 'PATCH', path: own, body, contentType: MERGE_PATCH }, 404))) {
    await api.must({
      method: 'POST',
      path: pathOf(resource, namespace),
      body: { ...body, metadata: { name: 'sentinel' } },
    });
    // While a namespace's list is empty admission bypasses its cache, so the first sentinel proves nothing.
    return awaitAdmission(connection, resource, path, stored);
  }
  await api.until(`admission to see a ${resource.kind}`, async () => {
    const said = (await tryPod(api, namespace, {})).statusError?.message ?? 'a pod was admitted';
    return said.includes(message) ? undefined : new NotYet(said);
  });
}

function awaitPriorityClass(api: Api, name: string, stored: Fields | undefined): Promise<void> {
  return api.until(`admission to see PriorityClass ${name}`, async () => {
    const { object, statusError } = await tryPod(api, CANARY, { priorityClassName: name });
    return at(object, 'spec', 'priority') === stored?.value
      ? undefined
      : new NotYet(statusError?.message ?? 'its old value');
  });
}

/** A scheduler that met a claim before it was bound to its stub would race the volume controller for it. */
function awaitStubVolumes(api: Api): Promise<void> {
  const check = async (): Promise<NotYet | undefined> => {
    const volumes = await api.list('/api/v1/persistentvolumes');
    const reserved = volumes
      .filter((each) => stringAt(each, 'spec', 'hostPath', 'path')?.startsWith(STUB_FOLDER))
      .map(({ spec }) => fieldsAt(spec, 'claimRef'));
    const claims = reserved.length > 0 ? await api.list('/api/v1/persistentvolumeclaims') : [];
    // A stub that was bound to an earlier claim of the name never binds again.
    const unbound = claims.find(
      ({ metadata: { namespace, name, uid }, status }) =>
        at(status, 'phase') !== 'Bound' &&
        reserved.some((each) => each.namespace === namespace && each.name === name && (each.uid ?? uid) === uid),
    );
    return unbound && new NotYet(`claim ${unbound.metadata.name} is not bound`);
  };
  return api.until('claims to bind to their stubs', check, scaled(BINDING_MS));
}

function tryPod(api: Api, namespace: string, spec: Fields): Promise<Reply> {
  const containers = [{ name: 'check', image: 'none', resources: { limits: { memory: '1Gi' } } }];
  const body = { metadata: { name: 'check' }, spec: { ...spec, containers } };
  return api.send({ method: 'POST', path: `${pathOf(PODS, namespace)}?dryRun=All`, body });
}
