// The objects that a step refers to by name.
import { at, type Fields, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { isKind, nameOf, type ObjectRef } from '../../model/kube/objects.js';
import { podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import { type Call, type ClusterSnapshot, isEdit, isWrite, partsOf, type Step, targetOf } from '../trial.js';

export interface Reference extends ObjectRef {
  /** The keys that are read from a Secret or ConfigMap. */
  keys?: string[];
  /** The spec of a claim that a controller would make. */
  spec?: unknown;
}

/** The fields of a pod's spec that name a Secret or ConfigMap: [holder, the name's key, kind]. */
const DATA_FIELDS = [
  ['secretKeyRef', 'name', 'Secret'],
  ['secretRef', 'name', 'Secret'],
  ['secret', 'secretName', 'Secret'],
  ['secret', 'name', 'Secret'],
  ['configMapKeyRef', 'name', 'ConfigMap'],
  ['configMapRef', 'name', 'ConfigMap'],
  ['configMap', 'name', 'ConfigMap'],
] as const;

const core = (kind: string, namespace: string, name = ''): Reference => ({ group: '', kind, namespace, name });

/** What must exist for a step to work. */
export function referencesOf(step: Step, { discovery, addons }: ClusterSnapshot): Reference[] {
  const { call } = step;
  const target = targetOf(call);
  const crd = 'resource' in call ? discovery.kinds.find((kind) => isSame(kind, call))?.crd : undefined;
  const references = [
    ...(crd ? [{ group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition', namespace: '', name: crd }] : []),
    core('Namespace', '', target?.namespace),
    ...(isEdit(call) && target ? [target] : []),
    ...(isWrite(call) ? partsOf(step).flatMap((object) => ofObject(object, call.namespace)) : []),
    ...partsOf(step).flatMap((object) => addons.planning.flatMap((each) => each.references?.(object) ?? [])),
  ];
  return references.filter(({ name }) => name !== '');
}

function isSame(kind: { apiVersion: string; kind: string }, call: Extract<Call, { resource: unknown }>): boolean {
  return kind.kind === call.resource.kind && kind.apiVersion === call.resource.apiVersion;
}

function ofObject(object: Fields, namespace: string): Reference[] {
  if (isKind(object, '', 'Binding')) {
    return [core('Pod', namespace, nameOf(object)), core('Node', '', stringAt(object, 'target', 'name'))];
  }
  const spec = templateOf(object)?.spec;
  if (!spec) return [];
  const account = stringAt(spec, 'serviceAccountName') ?? stringAt(spec, 'serviceAccount');
  return [
    {
      group: 'scheduling.k8s.io',
      kind: 'PriorityClass',
      namespace: '',
      name: stringAt(spec, 'priorityClassName') ?? '',
    },
    { group: 'node.k8s.io', kind: 'RuntimeClass', namespace: '', name: stringAt(spec, 'runtimeClassName') ?? '' },
    core('ServiceAccount', namespace, account === 'default' ? undefined : account),
    ...dataUsesOf(object).map(({ kind, name, keys }) => ({
      ...core(kind, namespace, name),
      keys: keys.flatMap((path) => stringAt(object, ...path) ?? []),
    })),
    ...listAt(spec, 'volumes').map((volume) =>
      core('PersistentVolumeClaim', namespace, stringAt(volume, 'persistentVolumeClaim', 'claimName')),
    ),
    ...listAt(object, 'spec', 'volumeClaimTemplates').flatMap((template) => {
      const first = Number(at(object, 'spec', 'ordinals', 'start')) || 0;
      return Array.from({ length: Math.min(podCountOf(object), LIMITS.podsPerExample) }, (_, index) => ({
        ...core('PersistentVolumeClaim', namespace, `${nameOf(template)}-${nameOf(object)}-${first + index}`),
        spec: at(template, 'spec'),
      }));
    }),
  ];
}

/** A pod's use of a Secret or ConfigMap. The paths are into its workload. */
export interface DataUse {
  kind: string;
  name: string;
  /** The field that holds the name. */
  path: Path;
  /** The fields that hold the keys which are read. */
  keys: Path[];
  isOptional: boolean;
}

export function dataUsesOf(workload: Fields): DataUse[] {
  const template = templateOf(workload);
  return [...walk(template?.spec, [...(template?.path ?? []), 'spec'])].flatMap(([path, holder]) =>
    DATA_FIELDS.filter(([field]) => field === path.at(-1)).flatMap(([, nameKey, kind]) => {
      const name = stringAt(holder, nameKey);
      const keys = [[...path, 'key'], ...listAt(holder, 'items').map((_, index) => [...path, 'items', index, 'key'])];
      return name ? [{ kind, name, path: [...path, nameKey], keys, isOptional: at(holder, 'optional') === true }] : [];
    }),
  );
}
