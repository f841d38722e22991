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

const LOG_LINES = 3;
const LOG_WIDTH = 300;

/** A kind of the operator's, with the API path of its objects. */
export type OwnKind = WorkloadKind & { collection: string };

const wordsOf = ({ type, status, reason, message }: Condition): string =>
  [`${type}=${status}`, reason, message].filter(Boolean).join(': ');

/** Judges an operator's object by its conditions, as kstatus reads them, and by the pods below it. */
export class ConditionObserver implements Observer {
  private readonly stillness = new Stillness();

  /** By kind: whether any of its objects has got a status or a pod. One that is absent has not been waited out yet. */
  private readonly answers = new Map<string, boolean>();
  /** The end of the operator's log when the last trial ended. */
  private oldLog = '';

  /** The name of its process starts with `title`. */
  constructor(
    readonly name: string,
    private readonly title: string,
    private readonly kinds: OwnKind[],
    private readonly context: ObserverContext,
  ) {}

  handles(object: KubeObject): boolean {
    return this.kinds.some(({ kind }) => kind === groupKindOf(object));
  }

  async read(stored: Stored): Promise<ObjectState> {
    const { watched, later } = this.context;
    const kind = this.kinds.find((each) => each.kind === groupKindOf(stored.object)) as OwnKind;
    const object = latestOf(stored.object, await watched(kind.collection));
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
    if (pods.length > 0 || object.status) this.answers.set(kind.kind, true);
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
    const isSilentKind = this.answers.get(kind.kind) === false;
    if (!this.stillness.hasStalled(object, look, isSilentKind ? QUIET_MS : undefined))
      return state('progressing', `${labelOf(object)}: ${message}`);
    if (!this.answers.has(kind.kind)) this.answers.set(kind.kind, false);
    return state('blocked', message, ready?.status === 'False' ? ready : undefined);
  }

  async confirm(): Promise<undefined> {}

  /** An operator that has written nothing may have said why in its log. */
  async explain(state: ObjectState): Promise<ObjectState> {
    if (state.phase !== 'blocked') return state;
    const log = await this.readLog();
    const start = log.indexOf(this.oldLog);
    const lines = log.slice(start < 0 ? 0 : start + this.oldLog.length).split('\n');
    const own = [...new Set(lines.filter((line) => line.includes(state.object.metadata.name)))].slice(-LOG_LINES);
    const said = own.map((line) => line.trim().slice(0, LOG_WIDTH)).join(' | ');
    return said ? { ...state, message: `${state.message}. Its operator logged: ${said}` } : state;
  }

  async reset(): Promise<void> {
    this.stillness.clear();
    this.oldLog = (await this.readLog()).slice(-LOG_WIDTH);
  }

  private async readLog(): Promise<string> {
    const logs = Object.entries(await this.context.logs());
    return logs.flatMap(([name, log]) => (name.includes(this.title) ? log : [])).join('\n');
  }
}

/** The watch has the stored version of a kind, whose spec may be shaped otherwise than the page's. */
function latestOf(sent: KubeObject, watched: KubeObject[]): KubeObject {
  const seen = watched.find(({ metadata }) => metadata.uid === sent.metadata.uid);
  if (!seen || Number(seen.metadata.resourceVersion) < Number(sent.metadata.resourceVersion)) return sent;
  return seen.apiVersion === sent.apiVersion ? seen : { ...sent, metadata: seen.metadata, status: seen.status };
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
