// Pages are untrusted. What could steer the API server or touch the host gets a dry run, and is never stored.
import { at, type Fields, listAt, stringAt, withValue } from '../../base/json.js';
import { findKind } from '../../model/kube/discovery.js';
import { type APIResource, groupOf, OWN_PREFIX } from '../../model/kube/objects.js';
import { podCountOf, templateOf } from '../../model/kube/workloads.js';
import type { Connection } from '../connection.js';

const STEERING_GROUPS = [
  'admissionregistration.k8s.io',
  'apiregistration.k8s.io',
  'flowcontrol.apiserver.k8s.io',
  'internal.apiserver.k8s.io',
  'storagemigration.k8s.io',
  'authentication.k8s.io',
  'authorization.k8s.io',
  'rbac.authorization.k8s.io',
  'certificates.k8s.io',
  'coordination.k8s.io',
];

const STEERING_KINDS = ['networking.k8s.io/ServiceCIDR', 'networking.k8s.io/IPAddress'];

/** These would make pods later, behind the back of the cap and the image swap. */
const POD_MAKERS = ['batch/CronJob', 'autoscaling/HorizontalPodAutoscaler'];

const OWN_NAMES = `names that start with ${OWN_PREFIX} are docprobe's own`;

/** Why an object must not be written, whatever it holds. */
export function guardByName(
  resource: APIResource,
  namespace: string,
  name: string,
  { discovery, addons, cluster }: Connection,
): string | undefined {
  const group = groupOf(resource.apiVersion);
  const kind = `${group}/${resource.kind}`;
  if (STEERING_GROUPS.includes(group) || STEERING_KINDS.includes(kind)) return 'it would steer the API server';
  if (POD_MAKERS.includes(kind)) return 'it would make pods later';
  if (namespace.startsWith(OWN_PREFIX) || (!namespace && name.startsWith(OWN_PREFIX))) return OWN_NAMES;
  const { images, realNode } = cluster.capabilities;
  const makesPods = templateOf(resource) ?? addons.workloadKindOf(resource);
  if (makesPods && images === 'pause' && realNode?.installNamespaces.includes(namespace))
    return 'pods in the namespace of the install would start their images';
  const ofAddon = addons.running.map((each) => each.guard?.(resource, cluster.capabilities)).find(Boolean);
  if (ofAddon) return ofAddon;
  if (addons.lacksOperator(resource, cluster.capabilities)) return 'its operator does not run here';
  const isOperators = findKind(discovery, resource.apiVersion, resource.kind)?.crd && !addons.owns(resource);
  return isOperators ? 'its add-on would act on it outside the example' : undefined;
}

/** Why an object must not be stored, judged on what the server's dry run made of it. */
export function guardByContent(resource: APIResource, object: Fields): string | undefined {
  if (resource.kind === 'PersistentVolume' && at(object, 'spec', 'persistentVolumeReclaimPolicy') !== 'Retain') {
    return 'its reclaim policy could erase a real folder';
  }
  if (
    resource.kind === 'CustomResourceDefinition' &&
    stringAt(object, 'spec', 'conversion', 'strategy') === 'Webhook'
  ) {
    return 'the API server would call its conversion webhook';
  }
  return undefined;
}

/** An object can spoil one that it only refers to, as a child does a queue that must be a leaf. */
export function guardByReference(object: Fields, { addons }: Connection): string | undefined {
  const references = templateOf(object) ? [] : addons.planning.flatMap((each) => each.references?.(object) ?? []);
  return references.some(({ name }) => name.startsWith(OWN_PREFIX)) ? OWN_NAMES : undefined;
}

/** An object whose owner is gone is deleted, so an owner must not be put on what was there before the trial. */
export function guardOwners(preview: Fields): string | undefined {
  return listAt(preview, 'metadata', 'ownerReferences').length > 0 ? 'an owner could get it deleted' : undefined;
}

/** What counts against the cap on pods. A paused Deployment starts no rollout, but it does scale. */
export const mostPodsOf = (workload: Fields): number => podCountOf(withValue(workload, ['spec', 'paused'], undefined));

/** Why an object that was there before the trial must not be changed or deleted. The rest can be restored exactly. */
export function guardExisting(resource: APIResource, name: string, isDeletion: boolean): string | undefined {
  const isRestorable =
    !resource.namespaced && resource.kind !== 'CustomResourceDefinition' && !name.startsWith('system-');
  if (isDeletion && ['Namespace', 'Node'].includes(resource.kind))
    return `deleting a ${resource.kind} cannot be undone in good time`;
  return isRestorable ? undefined : 'it is part of the cluster';
}
