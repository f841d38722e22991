// Stubs: the objects that any reader would supply without being told.
import { type Fields, fieldsAt } from '../../base/json.js';
import { type Discovery, findKind } from '../../model/kube/discovery.js';
import { apiVersionOf, isKind, keyOf, kindOf, labelOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { Reference } from '../references.js';
import { resourceOf } from '../subjects/object.js';
import type { Step } from '../trial.js';

const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

/** The prefix of a stub's name, and its filler value. It must not change: pages say `expect running node=stand-in-1`. */
export const STUB = 'stand-in';

/** Every cluster has these, so no reader would make them. */
export const BUILT_IN_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

export function stubStep(object: Fields, discovery: Discovery, label: string = labelOf(object)): Step[] {
  const kind = findKind(discovery, apiVersionOf(object), kindOf(object));
  const isThere = isKind(object, '', 'Namespace') && BUILT_IN_NAMESPACES.includes(nameOf(object));
  if (!kind || (isThere && Object.keys(fieldsAt(object, 'metadata', 'labels')).length === 0)) return [];
  const call = { verb: 'apply', resource: resourceOf(kind), namespace: namespaceOf(object), object } as const;
  return [{ role: 'stub', mode: 'observe', call, label }];
}

/** Undefined for a kind whose absence is the page's to answer for, such as a PriorityClass. */
export function stubFor(reference: Reference, all: Reference[]): Fields | undefined {
  const { group, kind, namespace, name } = reference;
  const object = { apiVersion: 'v1', kind, metadata: { name, namespace: namespace || undefined } };
  const keys = all.flatMap((each) => (keyOf(each) === keyOf(reference) ? (each.keys ?? []) : []));
  const data = Object.fromEntries(keys.map((key) => [key, STUB]));
  switch (`${group}/${kind}`) {
    case '/Namespace':
    case '/ServiceAccount':
      return object;
    case '/Secret':
      return { ...object, stringData: data };
    case '/ConfigMap':
      return { ...object, data };
    case '/PersistentVolumeClaim':
      return { ...object, spec: reference.spec ?? CLAIM_SPEC };
    case 'node.k8s.io/RuntimeClass':
      return { ...object, apiVersion: 'node.k8s.io/v1', handler: 'runc' };
    default:
      return undefined;
  }
}
