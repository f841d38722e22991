import { expect, it } from 'vitest';
import { builtInAddons } from '../../../harness/addons/built-in.js';
import { OperatorObserver } from '../../../harness/run/observe/operator-observer.js';

const set = {
  apiVersion: 'leaderworkerset.x-k8s.io/v1',
  kind: 'LeaderWorkerSet',
  metadata: { name: 'web', uid: 'set', generation: 1 },
  spec: { replicas: 1, leaderWorkerTemplate: { size: 2 } },
};
const message = 'Failed to create worker statefulset for leader pod web-0';
const workers = (owner: string) => ({ metadata: { name: 'web-0', uid: 'workers', ownerReferences: [{ uid: owner }] } });

async function refusalOf({ object = set, count = 8, sets = [], phase = 'running', said = message }) {
  const event = { type: 'Warning', reason: 'FailedCreate', involvedObject: { uid: 'set' }, message: said, count };
  const observer = new OperatorObserver(
    (async (path: string) => (path.endsWith('events') ? [event] : sets)) as never,
    { live: new Map() } as never,
    builtInAddons(['lws']),
    { ownedBy: () => [{ phase }], stateFrom: (_: unknown, progress: unknown) => progress } as never,
  );
  return (await observer.read({ object, path: 'set' })).failedCreate;
}

it.each([
  ['a failure that is retried', {}, message],
  ['a failure beside the StatefulSet of another owner', { sets: [workers('other')] }, message],
  ['one failure', { count: 1 }, undefined],
  ['a race that was lost often', { sets: [workers('set')] }, undefined],
  [
    'many races in one event',
    { sets: [workers('set')], said: `(combined from similar events): ${message}` },
    undefined,
  ],
  ['a failure while the leader waits', { phase: 'waiting' }, undefined],
  ['a failure from before a change', { object: { ...set, metadata: { ...set.metadata, generation: 2 } } }, undefined],
])("tells whether %s is a refusal of a LeaderWorkerSet's workers", async (_, seen, refusal) => {
  expect(await refusalOf(seen)).toBe(refusal);
});
