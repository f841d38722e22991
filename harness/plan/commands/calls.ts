import type { APIResource } from '../../kube/objects.js';
import type { Edit } from '../trial.js';

/** A merge patch of docprobe's own. */
export const mergePatch = (resource: APIResource, name: string, patch: unknown): Edit => ({
  verb: 'patch',
  patchType: 'merge',
  patch,
  resource,
  namespace: '',
  name,
});

export function argumentsOf(call: Edit): string[] {
  if (call.verb !== 'taint') return [];
  const taints = [
    ...call.add.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`),
    ...call.remove.map(({ key, effect }) => `${key}${effect ? `:${effect}` : ''}-`),
  ];
  return ['taint', '--overwrite', '--', 'node', call.name, ...taints];
}
