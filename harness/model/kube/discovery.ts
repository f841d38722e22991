import { at, type Fields, listAt, stringAt } from '../../base/json.js';
import {
  type APIResource,
  apiVersionOf,
  groupOf,
  isKind,
  kindOf,
  nameOf,
  namespaceOf,
  type ObjectRef,
} from './objects.js';
import { customSchema, type Schema } from './schema.js';

export interface Kind extends APIResource {
  /** What kubectl calls it, in lower case. */
  names: string[];
  schema: Schema;
  /** The name of its CRD, unless it is built in. */
  crd?: string;
  /** For a custom kind, whether it has a `scale` subresource. */
  isScalable?: boolean;
  /** Who brought its CRD. Absent for a built-in kind. */
  source?: 'install' | 'project' | 'page';
}

/** The kinds that a cluster serves, each with its OpenAPI schema. */
export interface Discovery {
  /** The API groups that a page uses, which settle a name that two kinds share. */
  preferredGroups?: string[];
  /** Preferred versions first. */
  kinds: Kind[];
  /** Kinds that are only ever the body of a request to another object, such as Eviction. */
  bodies: string[];
  objectMeta: Schema;
}

export const isCrd = (object: unknown): boolean => isKind(object, 'apiextensions.k8s.io', 'CustomResourceDefinition');

export function findKind(discovery: Discovery, apiVersion: string, kind: string): Kind | undefined {
  return discovery.kinds.find((each) => each.kind === kind && each.apiVersion === apiVersion);
}

/** The kind that kubectl means by "po", "Deployment" or "queues.example.com". */
export function findType(discovery: Discovery, type: string): Kind | undefined {
  const [name = '', ...rest] = type.toLowerCase().split('.');
  const group = rest.join('.').replace(/^v\d\w*\.?/, '');
  const named = discovery.kinds.filter(
    (each) => each.names.includes(name) && groupOf(each.apiVersion).startsWith(group),
  );
  // kubectl takes a built-in kind first. Of two add-ons' kinds, a reader has the one that the page is about.
  return (
    named.find(({ crd, apiVersion }) => !crd || discovery.preferredGroups?.includes(groupOf(apiVersion))) ?? named[0]
  );
}

export function refOf(object: Fields, namespace: string = namespaceOf(object)): ObjectRef {
  return { group: groupOf(apiVersionOf(object)), kind: kindOf(object), namespace, name: nameOf(object) };
}

/** The discovery as it would be with the CRDs installed. A kind that is already served stays as it is. */
export function withCrds(discovery: Discovery, crds: unknown[], source: Kind['source']): Discovery {
  const added = crds
    .flatMap((crd) => kindsOfCrd(crd, discovery.objectMeta))
    .map((kind) => ({ ...kind, source }))
    .filter(
      ({ crd, apiVersion, kind }) =>
        !findKind(discovery, apiVersion, kind) && !discovery.kinds.some((each) => each.crd === crd),
    );
  return added.length === 0 ? discovery : { ...discovery, kinds: [...discovery.kinds, ...added] };
}

/** The discovery with each of the CRDs in place of the installed one of its name. */
export function withReplacedCrds(discovery: Discovery, crds: Fields[]): Discovery {
  const names = new Set<string | undefined>(crds.map(nameOf));
  return withCrds({ ...discovery, kinds: discovery.kinds.filter(({ crd }) => !names.has(crd)) }, crds, 'install');
}

function kindsOfCrd(crd: unknown, objectMeta: Schema): Kind[] {
  const names = at(crd, 'spec', 'names');
  const [group, kind, plural] = [stringAt(crd, 'spec', 'group'), stringAt(names, 'kind'), stringAt(names, 'plural')];
  // These go into the paths of requests.
  const isPlain = (word: string | undefined): word is string => /^[a-z\d][a-z\d.-]*$/.test(word ?? '');
  if (!isPlain(group) || !isPlain(plural) || !kind) return [];
  return listAt(crd, 'spec', 'versions')
    .filter((version) => at(version, 'served') === true && isPlain(stringAt(version, 'name')))
    .sort((a, b) => Number(at(b, 'storage') === true) - Number(at(a, 'storage') === true))
    .map((version) => ({
      apiVersion: `${group}/${stringAt(version, 'name')}`,
      kind,
      plural,
      namespaced: at(crd, 'spec', 'scope') === 'Namespaced',
      names: [kind.toLowerCase(), plural, ...listAt(names, 'shortNames').map(String)],
      schema: customSchema(version, objectMeta),
      crd: nameOf(crd),
      isScalable: at(version, 'subresources', 'scale') !== undefined || undefined,
    }));
}
