// A user's own operator as an add-on, going by its CRDs and by what its file says of their kinds.

import { InputError } from '../../base/errors.js';
import { at, type Fields, listAt, stringAt, walk } from '../../base/json.js';
import type { AddonSpec } from '../../cluster/addon-schema.js';
import { refOf } from '../../model/kube/discovery.js';
import { groupKindOf, keyOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { Addon, Requirement } from '../addon.js';
import type { OwnKind } from './observer.js';
import { ConditionObserver } from './observer.js';

/** The built-in owners that may stand between an object and its pods. */
const OWNERS = [
  '/apis/batch/v1/jobs',
  ...['deployments', 'replicasets', 'statefulsets', 'daemonsets'].map((plural) => `/apis/apps/v1/${plural}`),
];
const ALSO_MADE = ['services', 'configmaps', 'secrets', 'serviceaccounts', 'persistentvolumeclaims'].map(
  (plural) => `/api/v1/${plural}`,
);

export function ownAddon(name: string, { title, own }: AddonSpec, crds: Fields[]): Addon {
  const { kinds: described = [], keepsToLoopback } = own ?? {};
  const served = crds.map(servedBy);
  if (served.length === 0)
    throw new InputError('ADDON', `the \`crds\` of the add-on ${title} hold no CRD. Check that path.`);
  const stray = described.find(({ kind }) => !served.some((each) => each.kind === kind));
  if (stray) {
    const known = served.map(({ kind }) => kind).join(', ');
    throw new InputError('ADDON', `the add-on ${title} has no CRD of the kind ${stray.kind}. Its kinds are ${known}.`);
  }
  const stored = served
    .map((each) => ({ ...described.find(({ kind }) => kind === each.kind), ...each }))
    .filter(({ dryRun }) => !dryRun);
  const through = [...OWNERS, ...stored.map(({ collection }) => collection)];
  const workloads = stored.map(
    ({ group, kind, ...said }): OwnKind => ({
      ...said,
      kind: `${group}/${kind}`,
      through,
      alsoMakes: ALSO_MADE,
      keepsToLoopback,
    }),
  );
  const kinds = workloads.map(({ kind }) => kind);
  return {
    name,
    kinds,
    workloads,
    isOwn: true,
    planning: { requirements: (object, shown) => (kinds.includes(groupKindOf(object)) ? namedBy(object, shown) : []) },
    running: { observers: (context) => [new ConditionObserver(name, title, workloads, context)] },
    judging: { diagnose: ({ observer, diagnoses }) => (observer === name ? diagnoses?.[0] : undefined) },
  };
}

function servedBy(crd: Fields): { group?: string; kind: string; collection: string } {
  const group = stringAt(crd, 'spec', 'group');
  const version = listAt(crd, 'spec', 'versions').find((each) => at(each, 'storage'));
  const collection = `/apis/${group}/${stringAt(version, 'name')}/${stringAt(crd, 'spec', 'names', 'plural')}`;
  return { group, kind: stringAt(crd, 'spec', 'names', 'kind') ?? '', collection };
}

/** No schema says which fields are references, so any object of the page whose name is a value in the spec is brought. */
function namedBy(object: Fields, shown: Fields[]): Requirement[] {
  const values = new Set([...walk(object.spec)].map(([, value]) => value));
  return shown
    .filter((each) => values.has(nameOf(each)) && ['', namespaceOf(object)].includes(namespaceOf(each)))
    .filter((each) => groupKindOf(each) !== groupKindOf(object) || nameOf(each) !== nameOf(object))
    .map((named) => ({ isMetBy: (each) => keyOf(refOf(each)) === keyOf(refOf(named)) }));
}
