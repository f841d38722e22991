import { expect, it } from 'vitest';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { OperatorObserver } from '../../../harness/run/observe/operator-observer.js';

const set = {
  apiVersion: 'leaderworkerset.x-k8s.io/v1',
  kind: 'LeaderWorkerSet',
  metadata: { name: 'web', uid: 'set' },
  spec: { replicas: 1, leaderWorkerTemplate: { size: 2 } },
};
const message = 'Failed to create worker statefulset for leader pod web-0';
const workers = (owner: string) => ({ metadata: { name: 'web-0', uid: 'workers', ownerReferences: [{ uid: owner }] } });

it.each([
  ['a failure that is retried', 8, [], 'running', message],
  ['a failure beside the StatefulSet of another owner', 8, [workers('other')], 'running', message],
  ['one failure', 1, [], 'running', undefined],
  ['a race that was lost often', 8, [workers('set')], 'running', undefined],
  ['a failure while the leader waits', 8, [], 'waiting', undefined],
])("tells whether %s is a refusal of a LeaderWorkerSet's workers", async (_, count, sets, phase, refusal) => {
  const event = { type: 'Warning', reason: 'FailedCreate', involvedObject: { uid: 'set' }, message, count };
  const observer = new OperatorObserver(
    (async (path: string) => (path.endsWith('events') ? [event] : sets)) as never,
    { live: new Map() } as never,
    builtInAddons(['lws']),
    { ownedBy: () => [{ phase }], stateFrom: (_: unknown, progress: unknown) => progress } as never,
  );
  expect((await observer.read({ object: set, path: 'set' })).failedCreate).toBe(refusal);
});
