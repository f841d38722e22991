// How docprobe learns what became of an object that it stored.

import type { Processes } from '../cluster/cluster.js';
import type { Api } from '../model/kube/api.js';
import type { KubeObject, Pod } from '../model/kube/types.js';
import type { Diagnosis } from './diagnosis.js';

/** An object that is in the cluster, and its path in the API. */
export interface Stored {
  object: KubeObject;
  path: string;
}

/** The name of the built-in observer, which follows pods. */
export const POD_OBSERVER = 'pods';

export interface ObserverContext {
  api: Api;
  /** The objects of a collection, from a watch. It costs no request, and may lag a moment. */
  watched(path: string): Promise<KubeObject[]>;
  /** The recent log of each of the cluster's programs, by name. */
  logs(): Promise<Record<string, string>>;
  /** Absent where docprobe cannot start processes. */
  processes?: Processes;
  /** Resolves once a scheduler has answered a new canary pod. */
  passCanary(schedulerName: string, partition?: string): Promise<void>;
  /** Those of later add-ons and the built-in ones, for an observer that adds to what they say. */
  later: Observer[];
}

export interface Observer {
  name: string;
  handles(object: KubeObject): boolean;
  /** The object's state now. Any phase but `progressing` may still change until it is confirmed. */
  read(stored: Stored): Promise<ObjectState>;
  /** Prods controllers that would otherwise wait out a back-off. It is called often, while objects are blocked. */
  hurry?(states: ObjectState[]): Promise<void>;
  /** Waits until the controllers have seen all that was written so far. Resolves to what they are still doing, if anything. */
  confirm(states: ObjectState[]): Promise<string | undefined>;
  /** Adds to a final state the evidence that a diagnosis needs. */
  explain?(state: ObjectState): Promise<ObjectState>;
  /** Stops what it started for objects that clean-up has since removed. */
  reset?(): Promise<void>;
}

export interface ObjectState {
  /** The name of the observer that gave it. */
  observer: string;
  /** As the server stored it. */
  object: KubeObject;
  /** A `blocked` object waits for something that may never come. A `failed` one has been refused. */
  phase: 'progressing' | 'ready' | 'blocked' | 'failed';
  /** The cluster's words on why it is not ready. Empty if it has said nothing. */
  message: string;
  /** The pods below it, or itself if it is one. */
  pods: PodState[];
  /** The API server's words, if it refused the pods that the object's controller made. */
  failedCreate?: string;
  /** Its queue's words on why it took back the object's admission. */
  eviction?: string;
  /** What the observer itself found wrong. */
  diagnoses?: Diagnosis[];
  /** What the add-on's diagnosis needs. */
  evidence?: Evidence;
  /** How what was run departs from the object. */
  note?: string;
}

export interface PodState {
  /** `starting` is bound but not yet running, `waiting` is not placed, and `evicted` is removed by the cluster. */
  phase: 'running' | 'starting' | 'waiting' | 'gated' | 'crashed' | 'evicted';
  /** The cluster's words on why. */
  message: string;
  pod: Pod;
  /** Whether the kubelet has counted a period in which its CPU limit held it back. */
  isThrottled?: boolean;
  /** The last lines of a pod that crashed. */
  log?: string;
  /** Pods with the same gang pass together. */
  gang?: string;
  evidence?: Evidence;
}

export interface Evidence {
  objects: KubeObject[];
  /** The message of an event, for a pod that has no condition. */
  event?: string;
  /** The nodes that the pod selects, if all of them are cordoned. */
  cordoned?: string[];
}

/** Ends the name of the Job that is tried for a CronJob, since the page may have a Job of the CronJob's own name. */
export const SCHEDULED = '-scheduled';

/** Whether the object, or one of its pods, has this name. */
export const isNamed = ({ object, pods }: ObjectState, name: string): boolean =>
  [object, ...pods.map(({ pod }) => pod)].some(({ metadata }) => [name, name + SCHEDULED].includes(metadata.name));

/** Whether it waits with no pod to show for it, as a Job does that its queue has not admitted. */
export const isHeldBack = ({ observer, phase, pods }: ObjectState): boolean =>
  observer !== POD_OBSERVER && phase === 'blocked' && pods.every((each) => each.phase === 'evicted');
