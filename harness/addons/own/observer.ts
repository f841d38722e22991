import type { WorkloadKind } from '../../cluster/addon-schema.js';
import { groupKindOf, labelOf } from '../../model/kube/objects.js';
import type { Condition, KubeObject } from '../../model/kube/types.js';
import { isSuspended } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Diagnosis } from '../diagnosis.js';
import type { ObjectState, Observer, ObserverContext, Stored } from '../observer.js';
import { Stillness } from '../stillness.js';

/** Where nothing says how many pods will come, those that run are all of them once nothing has moved for this long. */
const QUIET_MS = 2000;

const wordsOf = ({ type, status, reason, message }: Condition): string =>
  [`${type}=${status}`, reason, message].filter(Boolean).join(': ');

/** Judges an operator's object by its conditions, as kstatus reads them, and by the pods below it. */
export class ConditionObserver implements Observer {
  private readonly stillness = new Stillness();

  constructor(
    readonly name: string,
    private readonly kinds: WorkloadKind[],
    private readonly context: ObserverContext,
  ) {}

  handles(object: KubeObject): boolean {
    return this.kinds.some(({ kind }) => kind === groupKindOf(object));
  }

  async read(stored: Stored): Promise<ObjectState> {
    const { api, later } = this.context;
    const object = (await api.get(stored.path)) ?? stored.object;
    const kind = this.kinds.find((each) => each.kind === groupKindOf(object)) as WorkloadKind;
    const below = await (later.find((each) => each.handles(object)) as Observer).read({ ...stored, object });
    const { pods } = below;
    const state = (phase: ObjectState['phase'], message: string, said?: Condition): ObjectState => ({
      observer: this.name,
      object,
      phase,
      message,
      pods,
      diagnoses: said && [diagnosisOf(object, said)],
    });
    if (pods.length > LIMITS.podsPerExample)
      return state('blocked', `it makes more than ${LIMITS.podsPerExample} pods`);

    const failed = conditionAmong(object, kind.failed ? [kind.failed] : ['Failed', 'Stalled'], 'True');
    if (failed) return state('failed', wordsOf(failed), failed);
    // A pod that waits says more than the condition that waits for it.
    if (below.phase !== 'ready' || isSuspended(object, kind.suspendedBy)) return below;

    const ready = conditionAmong(object, kind.ready ? [kind.ready] : ['Ready', 'Available']);
    if (ready?.status === 'True') return below;
    // An operator that retries writes the same words again, with a new time.
    const look = JSON.stringify([ready?.status, ready?.reason, pods.length]);
    const needsCondition = Boolean(ready ?? kind.ready);
    const hasAllPods = kind.replicas !== undefined || this.stillness.hasStalled(object, look, QUIET_MS);
    if (!needsCondition && pods.length > 0 && hasAllPods) return below;
    const message = ready
      ? wordsOf(ready)
      : `it has no ${kind.ready ?? 'Ready'} condition${pods.length > 0 ? '' : ', and no pod'}`;
    if (!this.stillness.hasStalled(object, look)) return state('progressing', `${labelOf(object)}: ${message}`);
    return state('blocked', message, ready?.status === 'False' ? ready : undefined);
  }

  async confirm(): Promise<undefined> {}

  async reset(): Promise<void> {
    this.stillness.clear();
  }
}

/** The first of `types` goes first. One that was written for an earlier spec does not count. */
function conditionAmong({ metadata, status }: KubeObject, types: string[], wanted?: 'True'): Condition | undefined {
  const conditions = Array.isArray(status?.conditions) ? status.conditions : [];
  return types
    .flatMap((type) => conditions.filter((each) => each.type === type))
    .find(
      (each) =>
        each.status === (wanted ?? each.status) &&
        (each.observedGeneration ?? status?.observedGeneration ?? metadata.generation) === metadata.generation,
    );
}

function diagnosisOf(object: KubeObject, { type, status, reason }: Condition): Diagnosis {
  const message = `${labelOf(object)} is accepted, but its operator says that \`${type}\` is ${status}`;
  return { rule: 'not-ready', message, brief: reason ?? `${type} is ${status}`, path: ['spec'], isMissing: true };
}
