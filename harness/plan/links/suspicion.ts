// What planning hands on about the links between objects: the faults that it suspects, and what to ask the cluster.
import type { Fields } from '../../base/json.js';
import type { APIResource, ObjectRef } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';

/** An object, and where to send it. */
export interface Submission {
  resource: APIResource;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  object: Fields;
}

/** Plain data. run/ask/ puts each to the program that can answer it. */
export type Question =
  /** Does the label selector match a pod? */
  | { about: 'pods'; namespace: string; selector: string }
  /** Does a claim of this spec bind to the volume? */
  | { about: 'binding'; claim: Fields; volume: Fields }
  /** Can an autoscaler read the scale of this target? */
  | { about: 'scale'; namespace: string; target: Fields }
  /** Do these roles and bindings allow the request? `review` is the spec of a SubjectAccessReview. */
  | { about: 'access'; rbac: Submission[]; review: Fields }
  /** Do these policies and bindings admit the requests? */
  | { about: 'admission'; policies: Submission[]; requests: Submission[] };

export interface Answer {
  isNo: boolean;
  /** The cluster's own, if it gave a reason. */
  words?: string;
}

/** A fault that stands unless the cluster's answer clears it. */
export interface Suspicion {
  fault: Fault;
  /** Absent where only a kubelet or an ingress controller could answer. */
  question?: Question;
  /** The answer that the page shows. Only the other answer makes the fault stand. */
  promise?: 'yes' | 'no';
  /** An object that does not exist, for which no stub may stand in. */
  missing?: ObjectRef;
}
