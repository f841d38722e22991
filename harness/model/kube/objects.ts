import { type Fields, stringAt } from '../../base/json.js';

/** A kind as the API server serves it. */
export interface APIResource {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

/** Which object: its place in the API, whatever its version. */
export interface ObjectRef {
  group: string;
  kind: string;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  name: string;
}

/** docprobe's own objects have names that start with this, and pages cannot change them. */
export const OWN_PREFIX = 'docprobe-';

export const PODS: APIResource = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
export const NODES: APIResource = { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };
export const NAMESPACES: APIResource = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false };

export const kindOf = (object: unknown): string => stringAt(object, 'kind') ?? '';
export const apiVersionOf = (object: unknown): string => stringAt(object, 'apiVersion') ?? '';
export const nameOf = (object: unknown): string => stringAt(object, 'metadata', 'name') ?? '';
export const namespaceOf = (object: unknown): string => stringAt(object, 'metadata', 'namespace') ?? '';

/** The core group is the empty string. */
export function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

export function isKind(object: unknown, group: string, kind: string): boolean {
  return kindOf(object) === kind && groupOf(apiVersionOf(object)) === group;
}

/** Such as "apps/Deployment". */
export const groupKindOf = (object: unknown): string => `${groupOf(apiVersionOf(object))}/${kindOf(object)}`;

export function keyOf({ group, kind, namespace, name }: ObjectRef): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** "Queue team-a". */
export function labelOf(object: Fields): string {
  return `${kindOf(object)} ${nameOf(object) || (stringAt(object, 'metadata', 'generateName') ?? '')}`.trim();
}

export function rootOf(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
}

/** The URL path of an object, or of its collection. Names come from pages, so they must not add or climb segments. */
export function pathOf(resource: APIResource, namespace = '', name = ''): string {
  const segment = (text: string): string => encodeURIComponent(text.toWellFormed()).replace(/^\.\.?$/, '_$&');
  const scope = resource.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${rootOf(resource.apiVersion)}${scope}/${resource.plural}${name ? `/${segment(name)}` : ''}`;
}

/** Where `kubectl apply` keeps an object's manifest. */
export const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];
