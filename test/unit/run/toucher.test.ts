import { expect, it, onTestFinished, vi } from 'vitest';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { QUIET_MS, Toucher } from '../../../harness/run/observe/toucher.js';

const podOf = (metadata = {}, schedulerName = 'kai-scheduler') => ({
  metadata: { uid: 'a', name: 'a', namespace: 'default', managedFields: [{ operation: 'Update' }], ...metadata },
  spec: { schedulerName },
});

/** The metadata of each patch that `hurry` sends for the pod. */
async function patchesFor(pod, informer = {}) {
  const sent = [];
  const api = { send: async ({ body }) => sent.push(body.metadata) };
  const seen = { live: new Map([['a', pod]]), quietMs: 0, ...informer };
  await new Toucher(api, seen, builtInAddons(['kai'])).hurry([pod]);
  return sent;
}

it('touches a bare pod once watchers have it', async () => {
  expect(await patchesFor(podOf())).toEqual([{ managedFields: [{}] }]);
  expect(await patchesFor(podOf(), { live: new Map() })).toEqual([]);
});

it("touches a controller's pod only while the cluster is quiet", async () => {
  const owned = podOf({ ownerReferences: [{ uid: 'job' }] });
  expect(await patchesFor(owned)).toEqual([]);
  expect(await patchesFor(owned, { quietMs: QUIET_MS + 1 })).toHaveLength(1);
});

it('touches a pod that nothing takes up ever more rarely', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const times = [];
  const api = { send: async () => times.push(performance.now()) };
  const toucher = new Toucher(api, { live: new Map([['a', podOf()]]) }, builtInAddons(['kai']));
  for (let tick = 0; tick < 100; tick++) {
    vi.advanceTimersByTime(10);
    await toucher.hurry([podOf()]);
  }
  expect(times).toEqual([10, 20, 40, 80, 160, 320, 640]);
});

it('keeps the managed fields of a pod that was applied on the server', async () => {
  expect(await patchesFor(podOf({ managedFields: [{ operation: 'Apply' }] }))).toEqual([
    { annotations: { 'docprobe/touched': expect.any(String) } },
  ]);
});

it("leaves alone a pod that has its group, and another scheduler's", async () => {
  expect(await patchesFor(podOf({ annotations: { 'pod-group-name': 'pg-a' } }))).toEqual([]);
  expect(await patchesFor(podOf({}, 'default-scheduler'))).toEqual([]);
});
