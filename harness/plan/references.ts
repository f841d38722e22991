// The objects that a step refers to by name.

import { at, type Fields, listAt, type Path, stringAt, walk } from '../base/json.js';
import { findKind } from '../model/kube/discovery.js';
import { isKind, kindOf, nameOf, type ObjectRef } from '../model/kube/objects.js';
import { podCountOf, templateOf } from '../model/kube/workloads.js';
import { LIMITS } from '../model/source/limits.js';
import { type ClusterSnapshot, isEdit, isWrite, partsOf, type Step, targetOf } from './trial.js';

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
  const crd = 'resource' in call ? findKind(discovery, call.resource.apiVersion, call.resource.kind)?.crd : undefined;
  const references = [
    ...(crd ? [{ group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition', namespace: '', name: crd }] : []),
    core('Namespace', '', target?.namespace),
    ...(isEdit(call) && target ? [target] : []),
    ...(isWrite(call) ? partsOf(step).flatMap((object) => ofObject(object, call.namespace)) : []),
    ...partsOf(step).flatMap((object) => addons.planning.flatMap((each) => each.references?.(object) ?? [])),
  ];
  return references.filter(({ name }) => name !== '');
}

function ofObject(object: Fields, namespace: string): Reference[] {
  if (isKind(object, '', 'Binding')) {
    return [core('Pod', namespace, nameOf(object)), core('Node', '', stringAt(object, 'target', 'name'))];
  }
  return [
    ...fieldReferencesOf(object).flatMap(({ group = '', kind, name, keys = [], isNeeded }) =>
      isNeeded
        ? [
            {
              group,
              kind,
              name,
              namespace: group ? '' : namespace,
              keys: keys.flatMap((path) => stringAt(object, ...path) ?? []),
            },
          ]
        : [],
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

/** A field of an object that names another. */
export interface FieldReference {
  /** Given only for the cluster-scoped kinds that a pod needs. */
  group?: string;
  kind: string;
  name: string;
  /** Where it says which namespace. */
  namespace?: string;
  path: Path;
  /** The fields that hold the keys which are read from a Secret or ConfigMap. */
  keys?: Path[];
  isOptional?: boolean;
  /** Whether a pod here may wait for it, so that it is put in place first. */
  isNeeded?: boolean;
}

export function fieldReferencesOf(object: Fields): FieldReference[] {
  const to = (kind: string | undefined, path: Path, rest: Partial<FieldReference> = {}): FieldReference[] => {
    const name = stringAt(object, ...path);
    return name && kind ? [{ kind, name, path, ...rest }] : [];
  };
  const itemsOf = (...path: Path): Path[] => listAt(object, ...path).map((_, index) => [...path, index]);
  const template = templateOf(object);
  if (template) {
    const spec = [...template.path, 'spec'];
    const account = [...spec, template.spec.serviceAccountName ? 'serviceAccountName' : 'serviceAccount'];
    return [
      ...to('PriorityClass', [...spec, 'priorityClassName'], { group: 'scheduling.k8s.io', isNeeded: true }),
      ...to('RuntimeClass', [...spec, 'runtimeClassName'], { group: 'node.k8s.io', isNeeded: true }),
      ...to('ServiceAccount', account, { isNeeded: at(object, ...account) !== 'default' }),
      ...dataUsesOf(object),
      ...itemsOf(...spec, 'imagePullSecrets').flatMap((item) => to('Secret', [...item, 'name'], { isOptional: true })),
      ...itemsOf(...spec, 'volumes').flatMap((item) =>
        to('PersistentVolumeClaim', [...item, 'persistentVolumeClaim', 'claimName'], { isNeeded: true }),
      ),
    ];
  }
  const typed = (path: Path): FieldReference[] =>
    to(stringAt(object, ...path, 'kind'), [...path, 'name'], { namespace: stringAt(object, ...path, 'namespace') });
  switch (kindOf(object)) {
    case 'Ingress':
      return backendsOf(object).flatMap((path) =>
        to('Service', [...path, 'name'], { isOptional: at(object, ...path, 'port', 'name') === 'use-annotation' }),
      );
    case 'PersistentVolumeClaim':
      return to('PersistentVolume', ['spec', 'volumeName']);
    case 'HorizontalPodAutoscaler':
      return typed(['spec', 'scaleTargetRef']);
    case 'ValidatingAdmissionPolicyBinding':
      return to('ValidatingAdmissionPolicy', ['spec', 'policyName']);
    case 'RoleBinding':
    case 'ClusterRoleBinding':
      return [['roleRef'], ...itemsOf('subjects')].flatMap(typed);
    default:
      return [];
  }
}

/** Where an Ingress names a Service: in its rules, and as its default backend. */
export const backendsOf = (ingress: Fields): Path[] =>
  [...walk(ingress.spec, ['spec'])].flatMap(([path]) => (path.at(-1) === 'service' ? [path] : []));

/** A pod's uses of Secrets and ConfigMaps. */
export function dataUsesOf(workload: Fields): FieldReference[] {
  const template = templateOf(workload);
  return [...walk(template?.spec, [...(template?.path ?? []), 'spec'])].flatMap(([path, holder]) =>
    DATA_FIELDS.filter(([field]) => field === path.at(-1)).flatMap(([, nameKey, kind]) => {
      const name = stringAt(holder, nameKey);
      const keys = [[...path, 'key'], ...listAt(holder, 'items').map((_, index) => [...path, 'items', index, 'key'])];
      return name
        ? [{ kind, name, path: [...path, nameKey], keys, isNeeded: true, isOptional: at(holder, 'optional') === true }]
        : [];
    }),
  );
}
