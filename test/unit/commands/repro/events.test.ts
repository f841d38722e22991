import { expect, it } from 'vitest';
import { builtInAddons } from '../../../../harness/addons/built-in.js';
import { readEvents } from '../../../../harness/commands/repro/events.js';

const event = (kind: string, name: string, reason: string) => ({
  metadata: { namespace: 'default', resourceVersion: '1' },
  involvedObject: { kind, name },
  type: 'Warning',
  reason,
  message: 'so it goes',
});

it("leaves out the events of the cluster's own start, and of docprobe's objects", async () => {
  const events = [
    event('Service', 'kubernetes', 'ClusterIPNotAllocated'),
    event('Node', 'docprobe-node', 'Starting'),
    event('Pod', 'web', 'FailedScheduling'),
  ];
  expect(await readEvents({ list: async () => events }, builtInAddons([]))).toEqual([
    'Warning FailedScheduling, Pod web: so it goes',
  ]);
});
