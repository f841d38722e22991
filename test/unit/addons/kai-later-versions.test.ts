// KAI v0.17 cannot be built here, so these objects are shaped after its types.
import { expect, it } from 'vitest';
import { diagnoseTopology } from '../../../harness/addons/kai/diagnose-topology.js';
import { KAI } from '../../../harness/addons/kai/messages.js';
import { scheduling } from '../../../harness/addons/kai/running.js';

it.each([
  ['rack', /cannot be met/],
  ['shelf', /has no level `shelf`; its levels are example.com\/rack, rack/],
])("takes a level's alias for a name of it (%s)", (requiredTopologyLevel, message) => {
  const levels = [{ nodeLabel: 'example.com/rack', alias: 'rack' }];
  const topology = {
    apiVersion: 'kai.scheduler/v1alpha1',
    kind: 'Topology',
    metadata: { name: 'hall' },
    spec: { levels },
  };
  const group = { spec: { topologyConstraint: { topology: 'hall', requiredTopologyLevel } } };
  const waiting = { message: KAI.noReason.recorded, workload: {}, shown: [topology] };
  expect(diagnoseTopology(waiting, group)?.message).toMatch(message);
});

it.each([
  ['10s', 0, 'a pod is within its preemption delay'],
  ['10s', 60_000, undefined],
  ['5m', 0, undefined],
])('waits out a short preemption delay (%s, %i ms ago)', async (preemptionDelay, ageMs, busy) => {
  const creationTimestamp = new Date(Date.now() - ageMs).toISOString();
  const group = { metadata: { name: 'gang', namespace: 'default', creationTimestamp }, spec: { preemptionDelay } };
  const api = { list: async (path: string) => (path.endsWith('/podgroups') ? [group] : []) };
  const pod = { metadata: { name: 'member', annotations: { 'pod-group-name': 'gang' } } };
  expect(await scheduling.busyWith([pod], api)).toBe(busy);
});
