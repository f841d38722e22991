import type { Fields } from '../base/json.js';
import { nameOf } from '../model/kube/objects.js';
import type { Run } from '../model/result/schema.js';
import { sizeOf } from '../plan/nodes/stub-nodes.js';

const SHOWN_NODES = 4;

/** The description of an environment whose own node has given way to these. */
export function withNodes(environment: Run['environment'], nodes: Fields[]): Run['environment'] {
  const described = nodes.slice(0, SHOWN_NODES).map((node) => {
    const gpus = sizeOf(node)['nvidia.com/gpu'] ?? 0;
    return `the node ${nameOf(node)}, with ${gpus} GPU${gpus === 1 ? '' : 's'}`;
  });
  const more = nodes.length > SHOWN_NODES ? [`${nodes.length - SHOWN_NODES} more nodes`] : [];
  return {
    ...environment,
    simulated: [...environment.simulated.filter((each) => !each.startsWith('a node')), ...described, ...more],
  };
}
