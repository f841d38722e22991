// What a trial showed. It holds no verdict, and refers to steps only by position, so equal trials can share one.

import type { Diagnosis } from '../addons/diagnosis.js';
import type { ObjectState } from '../addons/observer.js';
import type { Fields } from '../base/json.js';
import type { StatusError } from '../model/kube/api.js';
import type { Answer } from '../plan/links/suspicion.js';

export type StepResult =
  | Done
  /** The API server refused it. */
  | { is: 'refused'; statusError: StatusError }
  /** kubectl refused it. `isOfUsage` says that it had not yet asked for any object. */
  | { is: 'complaint'; message: string; isOfUsage: boolean }
  /** An add-on would not let the object be stored. */
  | { is: 'harmful'; diagnosis: Diagnosis }
  /** The object to be changed, or the means to do the step, is not there. `hasFailed` says that kubectl minded. */
  | { is: 'absent'; hasFailed?: true }
  /** kubectl passed a cap on time, memory or output. */
  | { is: 'over-cap' };

export interface Done {
  is: 'done';
  /** How what was done departs from the page. */
  note?: string;
  /** Whether it got a dry run in place of being stored, for safety. */
  isGuarded?: boolean;
  /** Whether it made fewer pods than it asked for. */
  isCapped?: boolean;
  /** Whether it was stored without something that would make workloads wait. */
  isEased?: boolean;
  /** What was sent in place of the step's own object. */
  sent?: Fields;
  /** What a read printed, where the verdict rests on that. */
  stdout?: string;
  /** Whether it went as far as a container, which does not run here. */
  needsContainer?: boolean;
  /** What the API server warned of. */
  warnings?: string[];
}

export const DONE: Done = { is: 'done' };
export const ABSENT = { is: 'absent' } as const;
export const refused = (statusError: StatusError): Extract<StepResult, { is: 'refused' }> => ({
  is: 'refused',
  statusError,
});

/** The details of a step that was done, and none of any other. */
export const doneOf = (result: StepResult | undefined): Done => (result?.is === 'done' ? result : DONE);

/** The stage, and the step within it, that sent or last changed an object. */
export interface StepPosition {
  stage: number;
  step: number;
}

export type Observed = ObjectState & StepPosition;

export interface StageObservation {
  steps: StepResult[];
  /** Every observed object of the trial so far, once the stage has settled, and the stage's probes. */
  objects: Observed[];
  /** The labels of each node, for a stage that asks. */
  nodeLabels?: Record<string, Record<string, string>>;
  /** The name of the node that has a kubelet, if one does. */
  realNode?: string;
  /** One for each of the stage's questions. */
  answers?: (Answer | undefined)[];
}

export interface Observation {
  /** One for each stage. After a scheduler's crash there are only those before it, and after another failure, none. */
  stages: StageObservation[];
  /** Why it was not seen to its end: a scheduler panicked, a wait ran out on a cluster that was up, the cluster went down, or the run was interrupted. */
  broken?: { message: string; by: 'crash' | 'timeout' | 'cluster' | 'user' };
}

/** What was seen of the objects that one step stored. */
export const observedAt = ({ objects }: StageObservation, stage: number, step: number): Observed[] =>
  objects.filter((each) => each.stage === stage && each.step === step);
