// The objects that take the place of a reader's nodes.

import { at, type Fields, fieldsAt } from '../../base/json.js';
import { isKind, nameOf } from '../../model/kube/objects.js';
import { type ResourceList, resourceListOf } from '../../model/kube/quantity.js';
import { HOSTNAME, type NodeNeeds } from './needs.js';

export const isNode = (object: unknown): boolean => isKind(object, '', 'Node');
export const sizeOf = (node: unknown): ResourceList => resourceListOf(fieldsAt(node, 'status', 'allocatable'));

export function nodeObject(
  name: string,
  labels: Record<string, string>,
  size: ResourceList,
  taints: unknown[],
): Fields {
  const quantities = Object.entries(size).map(
    ([key, amount]) => [key, String(Math.min(Math.ceil(amount), 2 ** 53))] as const,
  );
  // A device's plugin publishes its count as a label too, and schedulers read it.
  const counts = quantities.filter(([key]) => `${key}.count` in labels).map(([key, count]) => [`${key}.count`, count]);
  const capacity = Object.fromEntries(quantities);
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...labels, ...Object.fromEntries(counts) } },
    spec: { taints },
    status: {
      capacity,
      allocatable: capacity,
      conditions: [{ type: 'Ready', status: 'True', reason: 'KubeletReady' }],
    },
  };
}

export function neighbourPod(
  { namespace, labels }: NodeNeeds['neighbours'][number],
  nodeName: string,
  index: number,
  image: string,
): Fields {
  const spec = { nodeName, tolerations: [{ operator: 'Exists' }], containers: [{ name: 'neighbour', image }] };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `neighbour-${index}-${nodeName}`, namespace, labels },
    spec,
  };
}

/** The labels and sizes in which `node` differs from the installed one. */
function differences(node: Fields, model: Fields): { labels: [string, unknown][]; sizes: [string, number][] } {
  const labels = Object.entries(fieldsAt(node, 'metadata', 'labels')).filter(
    ([key, value]) => key !== HOSTNAME && !key.endsWith('.count') && at(model, 'metadata', 'labels', key) !== value,
  );
  return {
    labels,
    sizes: Object.entries(sizeOf(node)).filter(([key, amount]) => amount > Math.ceil(sizeOf(model)[key] ?? 0)),
  };
}

export function describeNode(node: Fields, model: Fields): string {
  const { labels, sizes } = differences(node, model);
  const traits = [
    ...labels.map(([key, value]) => `${key}=${value}`),
    ...sizes.map(([key, amount]) => `${amount} ${key}`),
  ];
  return `Node ${nameOf(node)}${traits.length > 0 ? ` (${traits.join(', ')})` : ''}`;
}
