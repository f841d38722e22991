import { cacheEntry } from '../../base/cache.js';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import type { Api } from './api.js';
import { CRDS_PATH } from './crds.js';
import { type Discovery, type Kind, withCrds } from './discovery.js';
import { groupKindOf, groupOf, nameOf, namespaceOf, OWN_PREFIX, pathOf, rootOf } from './objects.js';
import { compact, type Definitions, link, OBJECT_META } from './schema.js';

/** The part of discovery that depends only on the version of Kubernetes. */
interface BuiltIn {
  kinds: Kind[];
  bodies: string[];
  definitions: Definitions;
}

/** The kinds that the cluster serves. Its CRDs are read from it, unless they are `known`. */
export async function readDiscovery(api: Api, known?: Promise<Fields[]>): Promise<Discovery> {
  const [crds, version] = await Promise.all([known ?? api.list(CRDS_PATH), api.get('/version')]);
  const customGroups = new Set(crds.map((crd) => stringAt(crd, 'spec', 'group')));
  // Making the schemas costs the API server seconds.
  const cached = cacheEntry<BuiltIn>('catalogs', version);
  const { kinds, bodies, definitions } = cached.read() ?? cached.keep(await readBuiltIn(api, customGroups));
  link(definitions);
  const linked = kinds.map((kind) => ({ ...kind, schema: definitions[kind.schema.ref ?? ''] ?? {} }));
  return withCrds({ kinds: linked, bodies, objectMeta: definitions[OBJECT_META] ?? {} }, crds, 'install');
}

/**
 * The objects of the given kinds, as group/kind, but for docprobe's own. Each has its apiVersion and kind, which lists
 * leave out.
 */
export async function readObjects(api: Api, discovery: Discovery, groupKinds: string[]): Promise<Fields[]> {
  const wanted = new Set(groupKinds);
  // Only the preferred version of each kind is read.
  const kinds = discovery.kinds.filter((kind) => wanted.delete(groupKindOf(kind)));
  const lists = kinds.map(async (each) =>
    (await api.list(pathOf(each))).map((object) => ({ ...object, apiVersion: each.apiVersion, kind: each.kind })),
  );
  const isOwn = (object: Fields): boolean =>
    nameOf(object).startsWith(`${OWN_PREFIX}canary`) || namespaceOf(object).startsWith(OWN_PREFIX);
  return (await Promise.all(lists)).flat().filter((object) => !isOwn(object));
}

async function readBuiltIn(api: Api, customGroups: Set<unknown>): Promise<BuiltIn> {
  const builtIn: BuiltIn = { kinds: [], bodies: [], definitions: {} };
  for (const { apiVersion, resources } of await readResources(api)) {
    if (customGroups.has(groupOf(apiVersion))) continue;
    const schemas = Object.entries(
      fieldsAt(await api.get(`/openapi/v3${rootOf(apiVersion)}`), 'components', 'schemas'),
    );
    for (const [name, schema] of schemas) builtIn.definitions[name] ??= compact(schema);
    for (const resource of resources) {
      builtIn.kinds.push(kindOfResource(resource, apiVersion, schemas));
      builtIn.bodies.push(
        ...listAt(resource, 'subresources').flatMap((each) => stringAt(each, 'responseKind', 'kind') ?? []),
      );
    }
  }
  return {
    ...builtIn,
    bodies: [...new Set(builtIn.bodies)].filter((body) => !builtIn.kinds.some(({ kind }) => kind === body)),
  };
}

function kindOfResource(resource: unknown, apiVersion: string, schemas: [string, unknown][]): Kind {
  const [kind = '', plural = ''] = [stringAt(resource, 'responseKind', 'kind'), stringAt(resource, 'resource')];
  const describes = (schema: unknown): boolean =>
    listAt(schema, 'x-kubernetes-group-version-kind').some(
      (each) => at(each, 'kind') === kind && at(each, 'group') === groupOf(apiVersion),
    );
  return {
    apiVersion,
    kind,
    plural,
    namespaced: at(resource, 'scope') === 'Namespaced',
    names: [kind.toLowerCase(), plural, ...listAt(resource, 'shortNames').map(String)],
    schema: { ref: schemas.find(([, schema]) => describes(schema))?.[0] },
  };
}

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

/** Each served version of each API group, preferred versions first. */
export async function readResources(api: Api): Promise<{ apiVersion: string; resources: unknown[] }[]> {
  const lists = await Promise.all(
    ['/api', '/apis'].map((path) => api.must({ method: 'GET', path, accept: AGGREGATED })),
  );
  return lists
    .flatMap((list) => listAt(list, 'items'))
    .flatMap((group) =>
      listAt(group, 'versions').map((version) => ({
        apiVersion: [stringAt(group, 'metadata', 'name'), stringAt(version, 'version')].filter(Boolean).join('/'),
        resources: listAt(version, 'resources'),
      })),
    );
}
