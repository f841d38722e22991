// Waits until the state of each object is final.
import type { ObjectState, Observer, PodState, Stored } from '../../addons/observer.js';
import { NotYet, scaled } from '../../base/wait.js';
import { labelOf } from '../../model/kube/objects.js';
import type { KubeObject } from '../../model/kube/types.js';
import type { Connection } from '../connection.js';
import { QUIET_MS } from './toucher.js';

const TIMEOUTS_MS = { none: 30_000, pause: 120_000, 'as-written': 600_000 };

/**
 * An object that is blocked in silence is confirmed after this long, which is longer while other pods keep the cluster busy.
 * It decides when to ask, never what the answer is.
 */
const PATIENCE_MS = { quiet: 300, busy: 3000 };

/** Controllers write conditions asynchronously, so it takes this many confirmations to conclude that none is coming. */
const CONFIRMATIONS_OF_SILENCE = 3;

export const observerOf = (object: KubeObject, { observers }: Connection): Observer | undefined =>
  observers.find((observer) => observer.handles(object));

/**
 * Resolves once every object is ready or has failed, or is still blocked after its observer has confirmed that the
 * controllers are done with it. With `mayEvict`, something such as a taint may yet remove pods that run.
 */
export async function settle(objects: Stored[], connection: Connection, mayEvict = false): Promise<ObjectState[]> {
  const { api, barrier, cluster, observers, pods } = connection;
  const read = (): Promise<ObjectState[]> =>
    Promise.all(objects.flatMap((stored) => observerOf(stored.object, connection)?.read(stored) ?? []));
  const byObserver = <T>(
    states: ObjectState[],
    call: (observer: Observer, own: ObjectState[]) => T,
  ): Promise<Awaited<T>[]> =>
    Promise.all(
      observers.flatMap((observer) => {
        const own = states.filter((state) => state.observer === observer.name);
        return own.length > 0 ? [call(observer, own)] : [];
      }),
    );
  let last = { signature: '', since: 0, confirmations: 0 };

  const check = async (): Promise<ObjectState[] | NotYet> => {
    const states = await read();
    const signature = signatureOf(states);
    if (signature !== last.signature) last = { signature, since: performance.now(), confirmations: 0 };
    const progressing = states.find(({ phase }) => phase === 'progressing');
    if (progressing) return new NotYet(progressing.message);
    const blocked = states.filter(({ phase }) => phase === 'blocked');
    const unsure = states.filter((state) => blocked.includes(state) || (mayEvict && state.pods.length > 0));
    if (unsure.length === 0) return states;

    await byObserver(blocked, (observer, own) => observer.hurry?.(own));
    const seen = blocked[0]
      ? `${labelOf(blocked[0].object)} is blocked: ${blocked[0].message || 'no reason is given'}`
      : 'nothing is blocked';
    const isSilent = blocked.some(({ message }) => !message);
    const patienceMs = PATIENCE_MS[last.confirmations === 0 && pods.quietMs < PATIENCE_MS.quiet ? 'busy' : 'quiet'];
    if (isSilent && performance.now() - last.since < patienceMs) return new NotYet(seen);

    if (mayEvict) await barrier.passControllers();
    const busy = (await byObserver(unsure, (observer, own) => observer.confirm(own))).find(Boolean);
    const confirmed = await read();
    if (busy || signatureOf(confirmed) !== signature) return new NotYet(busy ?? seen);
    const isAnswered = blocked.length > 0 && !isSilent;
    return isAnswered || ++last.confirmations >= CONFIRMATIONS_OF_SILENCE ? confirmed : new NotYet(seen);
  };

  const timeoutMs = scaled(TIMEOUTS_MS[cluster.capabilities.images]);
  const settled = await api.until('the pods to run or be refused', check, timeoutMs, () => pods.changed(QUIET_MS));
  return Promise.all(
    settled.map((state) => observers.find(({ name }) => name === state.observer)?.explain?.(state) ?? state),
  );
}

/** Equal for two readings between which nothing has moved. */
function signatureOf(states: ObjectState[]): string {
  const ofPod = ({ pod: { metadata }, phase, message, gang }: PodState): unknown => [
    metadata.uid,
    metadata.deletionTimestamp,
    phase,
    message,
    gang,
  ];
  // Each FailedCreate event names another pod.
  return JSON.stringify(
    states.map(({ phase, message, pods, failedCreate }) => [phase, !failedCreate && message, pods.map(ofPod)]),
  );
}
