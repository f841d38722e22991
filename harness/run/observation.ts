// What a trial showed. It holds no verdict, and refers to steps only by position, so equal trials can share one.
import type { Fields } from '../json.js';
import type { Refusal } from '../kube/api.js';
import type { Diagnosis, Evidence } from '../schedulers/scheduler.js';

export interface StepResult {
  refusal?: Refusal;
  /** Why a scheduler would not let the object be stored. */
  veto?: Diagnosis;
  /** Set when the object to be changed, or the means to do the step, is not there. */
  isAbsent?: boolean;
  /** How what was done departs from the page. */
  note?: string;
  /** Whether it made fewer pods than it asked for. */
  isCapped?: boolean;
  /** Whether it got a dry run in place of being stored, for safety. */
  isGuarded?: boolean;
  /** What was sent in place of the step's own object. */
  sent?: Fields;
}

export interface PodState {
  /** `starting` is bound but not yet running, `waiting` is not placed, and `evicted` is removed by the cluster. */
  phase: 'running' | 'starting' | 'waiting' | 'gated' | 'crashed' | 'evicted';
  /** The cluster's words on why. */
  message: string;
  pod: Fields;
  /** Pods with the same gang pass together. */
  gang?: string;
  evidence?: Evidence;
}

export interface WorkloadState {
  /** The stage, and the step within it, that sent or last changed the workload. */
  stage: number;
  step: number;
  /** As the server stored it. */
  object: Fields;
  pods: PodState[];
  /** The server's words, if it refused the controller's pods. */
  refusal?: string;
}

export interface StageObservation {
  steps: StepResult[];
  /** Every workload of the trial so far, once the stage has settled, and the stage's probes. */
  workloads: WorkloadState[];
}

export interface Observation {
  /** One for each stage. After a scheduler's crash there are only those before it, and after another failure, none. */
  stages: StageObservation[];
  /** `isCrash` says that a scheduler panicked, on two clusters. */
  broken?: { message: string; isCrash: boolean };
}
