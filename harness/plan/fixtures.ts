// Plans the steps that install a project's fixtures: its CRDs, nodes and set-up manifests.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../base/group.js';
import { type Fields, fieldsAt, withValue } from '../base/json.js';
import { type Discovery, findKind, isCrd, withCrds } from '../model/kube/discovery.js';
import { apiVersionOf, kindOf, labelOf, nameOf, namespaceOf } from '../model/kube/objects.js';
import { resourceListOf } from '../model/kube/quantity.js';
import type { Config } from '../read/config/schema.js';
import { HOSTNAME } from './nodes/needs.js';
import { isNode, nodeObject, sizeOf } from './nodes/stub-nodes.js';
import { stubStep } from './prerequisites/stubs.js';
import type { ClusterSnapshot, Step } from './trial.js';

export interface Fixtures {
  /** Equal for equal fixtures. */
  key: string;
  /** Whether the nodes among the steps take the place of the cluster's own. */
  replacesNodes: boolean;
  /** A reporter's cluster, as it was at rest. */
  cluster?: Fields[];
  /** The last of each name. */
  crds: Fields[];
  /** Those, and the CRDs of pinned installs and of the catalogue. */
  served: Fields[];
  /** All of it that is no CRD. */
  rest: unknown;
  /** The names of the CRDs that may not be those of a page's reader: the catalogue's, and those on which installs differ. */
  guessed: ReadonlySet<string>;
  /** Whether a problem is that of a fetched CRD, without which a run goes on. */
  isFetched(problem: string): boolean;
  /** The steps that install all but the CRDs that the cluster already has, and why any object has no step. */
  plan(snapshot: ClusterSnapshot): { steps: Step[]; problems: string[] };
}

/** The CRDs that a lock pins: the config's, those of the pages' installs, and the catalogue's. */
export type FetchedCrds = Record<'crds' | 'manifests' | 'catalog', Fields[]>;

const lastOfEach = (crds: Fields[]): Fields[] => [...new Map(crds.map((crd) => [nameOf(crd), crd])).values()];

/** `unread` says what is wrong with the files that gave no objects. */
export function fixturesOf(
  objects: Fields[],
  nodes: Config['nodes'],
  unread: string[] = [],
  fetched?: FetchedCrds,
): Fixtures {
  const local = objects.filter(isCrd);
  const crds = lastOfEach([...(fetched?.crds ?? []), ...local]);
  // An install's CRD, or the catalogue's, replaces none.
  const served = lastOfEach([...(fetched?.catalog ?? []), ...(fetched?.manifests ?? []), ...crds]);
  const optional = served.filter((crd) => !local.includes(crd)).map(nameOf);
  const copies = groupBy(fetched?.manifests ?? [], nameOf);
  const isDisputed = (crd: Fields): boolean =>
    !crds.includes(crd) && (copies.get(nameOf(crd)) ?? []).some((each) => !isDeepStrictEqual(each.spec, crd.spec));
  const isGuess = (crd: Fields): boolean => Boolean(fetched?.catalog.includes(crd)) || isDisputed(crd);
  return {
    key: createHash('sha256')
      .update(JSON.stringify([objects, nodes, unread, ...(optional.length > 0 ? [fetched] : [])]))
      .digest('hex'),
    guessed: new Set(served.filter(isGuess).map(nameOf)),
    isFetched: (problem) => optional.includes(/^CustomResourceDefinition\S* "?([\w.-]+)/.exec(problem)?.[1] ?? ''),
    served,
    rest: [objects.filter((object) => !isCrd(object)), nodes, unread],
    replacesNodes: nodes !== undefined,
    crds,
    plan(snapshot) {
      const added = served.filter((crd) => !snapshot.discovery.kinds.some((kind) => kind.crd === nameOf(crd)));
      const discovery = withCrds(snapshot.discovery, added, 'project');
      const all = [...added, ...nodesOf(nodes ?? [], snapshot), ...objects.filter((object) => !isCrd(object))];
      const unserved = all.filter((object) => !findKind(discovery, apiVersionOf(object), kindOf(object)));
      return {
        steps: all.flatMap((object) => stepOf(object, discovery)),
        problems: [...unread, ...unserved.map(notServed)],
      };
    },
  };
}

export function withCluster(fixtures: Fixtures, cluster: Fields[]): Fixtures {
  return {
    ...fixtures,
    cluster,
    replacesNodes: true,
    key: createHash('sha256')
      .update(JSON.stringify([fixtures.key, cluster]))
      .digest('hex'),
  };
}

export const NO_FIXTURES: Fixtures = fixturesOf([], undefined);

function notServed(object: Fields): string {
  const what = `${labelOf(object) || 'an object'} (${apiVersionOf(object) || 'no apiVersion'})`;
  return `the set-up has ${what}, a kind that is not served. Add its CRD to \`crds\`.`;
}

function stepOf(object: Fields, discovery: Discovery): Step[] {
  const kind = findKind(discovery, apiVersionOf(object), kindOf(object));
  const namespace = kind?.namespaced ? namespaceOf(object) || 'default' : undefined;
  return stubStep(withValue(object, ['metadata', 'namespace'], namespace), discovery);
}

function nodesOf(nodes: NonNullable<Config['nodes']>, { objects }: ClusterSnapshot): Fields[] {
  const model = objects.find(isNode);
  const inherited = fieldsAt(model, 'metadata', 'labels') as Record<string, string>;
  return nodes.flatMap(({ name, count, labels, resources = {}, taints = [] }) => {
    const names = count === undefined ? [name] : Array.from({ length: count }, (_, index) => `${name}-${index + 1}`);
    const size = { ...sizeOf(model), ...resourceListOf(resources) };
    return names.map((each) => nodeObject(each, { ...inherited, [HOSTNAME]: each, ...labels }, size, taints));
  });
}
