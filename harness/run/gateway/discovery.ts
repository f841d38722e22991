// What kubectl is told of the cluster's API: the built-in kinds, and the custom kinds that its command is about.
// Other trials add and remove CRDs, and a command's result must not depend on those.
import { groupBy } from '../../base/group.js';
import { listAt, stringAt } from '../../base/json.js';
import type { Api } from '../../model/kube/api.js';
import { type APIResource, groupOf, rootOf } from '../../model/kube/objects.js';
import type { KubectlRun } from '../../plan/trial.js';
import type { Connection } from '../connection.js';
import { type Answer, type Asked, NOT_FOUND } from './server.js';

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

const SCALE = {
  subresource: 'scale',
  responseKind: { group: 'autoscaling', version: 'v1', kind: 'Scale' },
  verbs: ['get', 'patch', 'update'],
};

type Served = KubectlRun['serves'];

export function resourcesFor({ discovery }: Connection, serves: Served): APIResource[] {
  return [...discovery.kinds.filter(({ crd }) => !crd), ...serves];
}

/** Undefined for a request that is about objects. */
export async function answerDiscovery(
  { segments }: Asked,
  serves: Served,
  connection: Connection,
): Promise<Answer | undefined> {
  const path = `/${segments.join('/')}`;
  const builtIn = resourcesFor(connection, []);
  if (segments[0] === 'openapi') return openApi(path, resourcesFor(connection, serves));
  if (path === '/api' || path === '/apis') {
    const list = await remembered(connection.api, path, AGGREGATED);
    const groups = new Set(builtIn.map(({ apiVersion }) => groupOf(apiVersion)));
    const own = listAt(list, 'items').filter((group) => groups.has(stringAt(group, 'metadata', 'name') ?? ''));
    const items = path === '/apis' ? [...own, ...groupsOf(serves)] : own;
    return { code: 200, body: { ...Object(list), items }, contentType: AGGREGATED };
  }
  if (path === '/version' || builtIn.some(({ apiVersion }) => rootOf(apiVersion) === path))
    return { code: 200, body: await remembered(connection.api, path) };
  // `autoscale` and `scale` ask for a custom kind's subresources in this older way.
  const inVersion = serves.filter(({ apiVersion }) => rootOf(apiVersion) === path);
  if (inVersion.length > 0) return { code: 200, body: resourceListOf(inVersion) };
  return segments.length > (segments[0] === 'api' ? 2 : 3) ? undefined : NOT_FOUND;
}

const documents = new WeakMap<Api, Map<string, unknown>>();

async function remembered(api: Api, path: string, accept?: string): Promise<unknown> {
  const known = documents.get(api) ?? new Map<string, unknown>();
  documents.set(api, known);
  if (!known.has(path)) known.set(path, await api.must({ method: 'GET', path, accept }));
  return known.get(path);
}

const gvkOf = ({ apiVersion, kind }: APIResource): Record<'group' | 'version' | 'kind', string> => ({
  group: groupOf(apiVersion),
  version: apiVersion.slice(apiVersion.indexOf('/') + 1),
  kind,
});

function groupsOf(serves: Served): unknown[] {
  return [...groupBy(serves, (each) => gvkOf(each).group)].map(([name, inGroup]) => ({
    metadata: { name },
    versions: [...groupBy(inGroup, (each) => gvkOf(each).version)].map(([version, inVersion]) => ({
      version,
      resources: inVersion.map(entryOf),
      freshness: 'Current',
    })),
  }));
}

function resourceListOf(serves: Served): unknown {
  const resources = serves.flatMap(({ plural: name, kind, namespaced, scalable }) => [
    { name, kind, namespaced },
    ...(scalable ? [{ name: `${name}/scale`, namespaced, ...SCALE.responseKind }] : []),
  ]);
  return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion: serves[0]?.apiVersion, resources };
}

function entryOf(served: Served[number]): unknown {
  return {
    resource: served.plural,
    singularResource: served.kind.toLowerCase(),
    shortNames: served.names,
    responseKind: gvkOf(served),
    scope: served.namespaced ? 'Namespaced' : 'Cluster',
    verbs: ['create', 'delete', 'get', 'list', 'patch', 'update', 'watch'],
    subresources: served.scalable ? [SCALE] : [],
  };
}

/**
 * kubectl reads the OpenAPI documents only to learn whether the server validates fields, which every server does that
 * docprobe starts. The real ones cost the server seconds to make, and kubectl a tenth of a second to read.
 */
function openApi(path: string, resources: APIResource[]): Answer {
  const rootIn = ({ apiVersion }: APIResource): string => `/openapi/v3${rootOf(apiVersion)}`;
  if (path === '/openapi/v3') {
    const paths = resources.map((each) => [rootOf(each.apiVersion).slice(1), { serverRelativeURL: rootIn(each) }]);
    return { code: 200, body: { paths: Object.fromEntries(paths) } };
  }
  const parameters = [{ name: 'fieldValidation', in: 'query' }];
  const paths = resources
    .filter((each) => rootIn(each) === path)
    .map((each) => [`/${each.plural}`, { patch: { parameters, 'x-kubernetes-group-version-kind': gvkOf(each) } }]);
  return paths.length > 0 ? { code: 200, body: { openapi: '3.0.0', paths: Object.fromEntries(paths) } } : NOT_FOUND;
}
