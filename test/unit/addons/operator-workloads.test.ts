import { expect, it } from 'vitest';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { podTotalOf } from '../../../harness/addons/operator-workloads.js';

const addons = builtInAddons(['ray']);

it.each([
  [{ replicas: 3, numOfHosts: 2 }, 7],
  [{ replicas: 0, minReplicas: 4 }, 5],
  [{ replicas: 9, maxReplicas: 2 }, 3],
  [{ replicas: 5000, numOfHosts: 0 }, 5001],
  [{ replicas: 3, suspend: true }, 1],
])('counts a RayCluster with the workers %j as %i pods', (group, total) => {
  const cluster = {
    apiVersion: 'ray.io/v1',
    kind: 'RayCluster',
    spec: { headGroupSpec: {}, workerGroupSpecs: [group] },
  };
  expect(podTotalOf(cluster, addons.workloadKindOf(cluster))).toBe(total);
});
