import { expect, it } from 'vitest';
import { WorkloadToucher } from '../../../harness/addons/kueue/toucher.js';

const gated = (uid: string, workload: string, ...gates: string[]) => ({
  metadata: { uid, namespace: 'default', annotations: { 'kueue.x-k8s.io/workload': workload } },
  spec: { schedulingGates: gates.map((gate) => ({ name: `kueue.x-k8s.io/${gate}` })) },
});

it('touches a Workload once for the pods that wait only for their topology, and leaves no annotation', async () => {
  const sent: unknown[] = [];
  const toucher = new WorkloadToucher({
    send: async ({ path, body }) => sent.push([path.split('/').at(-1), body.metadata.annotations['docprobe/touched']]),
  } as never);
  const pods = [
    gated('1', 'admitted', 'topology'),
    gated('2', 'admitted', 'topology'),
    gated('3', 'queued', 'admission', 'topology'),
    gated('4', 'running'),
  ];
  await toucher.hurry(pods as never);
  await toucher.hurry(pods as never);
  expect(sent).toEqual([
    ['admitted', 'true'],
    ['admitted', null],
  ]);
});
