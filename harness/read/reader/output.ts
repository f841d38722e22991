// Objects that came back from a server, as `kubectl get -o yaml` prints them.
import { at, fieldsAt, isFields, type Path, withValue } from '../../base/json.js';
import { kindOf, LAST_APPLIED } from '../../model/kube/objects.js';
import type { Manifest } from '../../model/source/manifest.js';

const SERVER_METADATA = ['uid', 'resourceVersion', 'creationTimestamp', 'managedFields', 'selfLink', 'generation'];

const JOB_LABELS = ['controller-uid', 'job-name'].flatMap((label) => [label, `batch.kubernetes.io/${label}`]);

/** What a server or a controller fills in, and refuses or misreads when it is sent back. */
const FILLED_IN: Record<string, Path[]> = {
  Pod: ['nodeName', 'priority', 'preemptionPolicy'].map((field) => ['spec', field]),
  Service: ['clusterIP', 'clusterIPs'].map((field) => ['spec', field]),
  PersistentVolumeClaim: [['spec', 'volumeName']],
  Job: [['spec', 'selector'], ...JOB_LABELS.map((label) => ['spec', 'template', 'metadata', 'labels', label])],
};

export function isServerOutput(value: unknown): boolean {
  // A piece may be an object's metadata alone.
  const metadata = fieldsAt(at(value, 'resourceVersion') === undefined ? at(value, 'metadata') : value);
  // A timestamp or a generation is often left in a file that is meant to be applied.
  if ('uid' in metadata || ['resourceVersion', 'managedFields', 'selfLink'].some((key) => metadata[key])) return true;
  const mayDeclareStatus = ['Node', 'CustomResourceDefinition'].includes(kindOf(value));
  const status = at(value, 'status');
  const isBlank = (each: unknown): boolean => (isFields(each) ? Object.values(each).every(isBlank) : !each);
  return !mayDeclareStatus && !isBlank(status);
}

/** The object as its author would have written it. */
export function withoutServerFields(manifest: Manifest): Manifest {
  const { value } = manifest;
  const metadata = [
    ...SERVER_METADATA,
    'ownerReferences',
    'finalizers',
    'deletionTimestamp',
    'deletionGracePeriodSeconds',
  ];
  const paths: Path[] = [
    ...metadata.map((key) => ['metadata', key]),
    LAST_APPLIED,
    ...(kindOf(value) === 'Node' ? [] : [['status']]),
    ...(Object.hasOwn(FILLED_IN, kindOf(value)) ? (FILLED_IN[kindOf(value)] ?? []) : []),
  ];
  const authored = paths.reduce((rest, path) => withValue(rest, path, undefined), value);
  return { ...manifest, value: authored, text: undefined, fromServer: true };
}
