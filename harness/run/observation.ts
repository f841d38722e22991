// What a trial showed. It holds no verdict, and refers to steps only by position, so equal trials can share one.

import type { Diagnosis } from '../addons/diagnosis.js';
import type { ObjectState } from '../addons/observer.js';
import type { Fields } from '../base/json.js';
import type { StatusError } from '../model/kube/api.js';
import type { Answer } from '../plan/links/suspicion.js';

export interface StepResult {
  /** The API server's refusal. */
  statusError?: StatusError;
  /** Why an add-on would not let the object be stored. */
  preflight?: Diagnosis;
  /** Set when the object to be changed, or the means to do the step, is not there. */
  isAbsent?: boolean;
  /** How what was done departs from the page. */
  note?: string;
  /** Whether it made fewer pods than it asked for. */
  isCapped?: boolean;
  /** Whether it was stored without something that would make workloads wait. */
  isEased?: boolean;
  /** Whether it got a dry run in place of being stored, for safety. */
  isGuarded?: boolean;
  /** What was sent in place of the step's own object. */
  sent?: Fields;
  /** What the API server warned of. */
  warnings?: string[];
  /** kubectl's own refusal. `isOfUsage` says that it came before kubectl had asked for any object. */
  complaint?: { message: string; isOfUsage: boolean };
  /** Whether kubectl passed a cap on time, memory or output. */
  isOverCap?: boolean;
}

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
  /** One for each of the stage's questions. */
  answers?: (Answer | undefined)[];
}

export interface Observation {
  /** One for each stage. After a scheduler's crash there are only those before it, and after another failure, none. */
  stages: StageObservation[];
  /** Why it was not seen to its end: a scheduler panicked, a wait ran out on a cluster that was up, or the cluster went down. */
  broken?: { message: string; by: 'crash' | 'timeout' | 'cluster' };
}
