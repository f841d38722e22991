// What an add-on can tell the core. How it is installed is data, in environments/addons/.

import type { Fields, Path } from '../base/json.js';
import type { WorkloadKind } from '../cluster/addon-schema.js';
import type { Capabilities, Cluster, Processes } from '../cluster/cluster.js';
import type { Api } from '../model/kube/api.js';
import type { Denial } from '../model/kube/messages.js';
import type { ObjectRef } from '../model/kube/objects.js';
import type { ResourceList } from '../model/kube/quantity.js';
import type { Event, KubeObject, Pod } from '../model/kube/types.js';
import type { Skip } from '../model/result/fault.js';
import type { Diagnosis } from './diagnosis.js';
import type { Evidence, ObjectState, Observer, ObserverContext } from './observer.js';

/**
 * A project on the cluster, such as a scheduler or an operator. Its code says what to send and how to read the answer,
 * and never predicts one. Objects from pages may have any shape, and a namespaced one has its namespace filled in.
 */
export interface Addon {
  name: string;
  /** The custom kinds that are safe to store, as group/kind. Its other kinds get a dry run only. */
  kinds: string[];
  workloads?: WorkloadKind[];
  /** Whether it is a user's own. */
  isOwn?: boolean;
  /** For each thing that the environment lacks of it, a word without which no example can miss that. */
  absences?: Record<string, string>;
  /** Undefined unless `data` is its own snapshot of a cluster. */
  readSnapshot?(data: unknown): { objects: Fields[]; unused: string[] } | undefined;
  planning?: Planning;
  running?: Running;
  judging?: Judging;
  /** Present if it places pods. */
  scheduler?: Scheduler;
}

/**
 * `world` is every object of the trial and of the cluster, and `shown` every object of the page, in the trial or not.
 * `image` is the one for docprobe's own pods.
 */
export interface Planning {
  /** The objects that `object` depends on. */
  references?(object: Fields): ObjectRef[];
  /** What `object` needs but does not name, such as the shard for its node pool. */
  requirements?(object: Fields, shown: Fields[]): Requirement[];
  /** The object that a bug report takes for granted when it names `reference`. */
  stubFor?(reference: ObjectRef): Fields | undefined;
  /** What the page takes for granted, and `subjects` would lack in `world`. */
  stubs?(subjects: Fields[], world: Fields[], shown: Fields[], isReport: boolean): Fields[];
  /** What is wrong with `object` that the add-on would pass over in silence. */
  lint?(object: Fields, world: Fields[], shown: Fields[]): Diagnosis[];
  /** How long the add-on may protect a running pod from eviction. */
  evictionDelayMs?(world: Fields[]): number;
  /** Whether these keys are the add-on's labels, or its annotations. */
  metadataFieldOf?(keys: string[]): 'labels' | 'annotations' | undefined;
  /** Fields that the add-on writes, to be dropped from pasted output. */
  generatedFields?(object: Fields): Path[];
  /** Adds to an excerpt what a whole object would have. */
  complete?(object: Fields): Fields;
  /** Why this cluster cannot show whether `object` works. */
  skipReason?(object: Fields, capabilities: Capabilities, shown: Fields[]): Skip | undefined;
  /** What to send, one after another, to learn whether `object` works. */
  probes?(object: Fields, world: Fields[], image: string): ProbePlan[];
  /** Pods that `object` is waiting for and that the example leaves out, such as the rest of its gang. */
  companions?(object: Fields, world: Fields[], image: string): Fields[];
  /** What each pod of a workload needs of a node, beyond what its spec says. */
  nodeNeeds?(workload: Fields, world: Fields[]): { labels: Record<string, string>; demand: ResourceList };
  /** The sets of node labels, of which the add-on gives a workload's pods one. Each gets nodes. */
  nodeChoices?(workload: Fields, world: Fields[]): Record<string, string>[];
  /** Whether `object` affects only the pods that refer to it, so that its trial can be batched. */
  isIsolated?(object: Fields): boolean;
  /** Defined when `object` is a program's config file, and no API object. */
  configFile?(object: Fields): ConfigFile | undefined;
}

export interface Requirement {
  isMetBy(object: Fields): boolean;
  /** For a page that has no such object. */
  stub?: Fields;
}

/** Objects that are created together, observed, and deleted. */
export interface ProbePlan {
  objects: Fields[];
  /** What they ask for, as a report shows it. */
  requests: Record<string, string>;
  /** Whether it is one pod that takes nothing but its requests, so that it can run beside other probes. */
  isPlain: boolean;
  /** Whether it only warns. It is then sent only if the probes before it ran. */
  isAdvisory?: boolean;
  /** Whether an advisory probe does not even warn. Its outcome is only kept, to be compared. */
  isSilent?: boolean;
  /** Whether an advisory probe is sent whatever became of those before it. */
  isAlways?: boolean;
  /** The resources that it does not ask for, since its target allows none. */
  omits?: string[];
}

export interface ConfigFile {
  /** The file, made safe to load. */
  load: string;
  /** The file for a second scheduler with only the profiles named in `names`. */
  serve: string;
  names: string[];
  /** Why the program's complaint about the file may not be the page's fault. */
  skipReason(complaint: string): Skip | undefined;
}

export interface Running {
  /** A fault in `object`, as the server would store it, that would harm the add-on. Such an object is not stored. */
  preflight?(object: Fields, api: Api): Promise<Diagnosis | undefined>;
  /** Waits until its webhook knows what `pod` holds, by which it judges a resize. */
  beforeResize?(pod: Pod, api: Api, cluster: Pick<Cluster, 'requireCrd' | 'capabilities'>): Promise<void>;
  /** They are asked before the built-in observers. */
  observers?(context: ObserverContext): Observer[];
  /** For its own config file: has the program read it and exit. Resolves to its complaint, if it has one. */
  configLoader?(config: Fields): ((processes: Processes) => Promise<string | undefined>) | undefined;
  /** Whether the object sets up one of its programs, and so must be watched as it is sent. */
  isSetting?(object: Fields): boolean;
  /** What to store in place of an object that cannot run as it is. No patch can make an object so. */
  sanitize?(object: Fields): Sanitized | undefined;
  /** Why objects of one of its kinds must not be stored on this cluster. */
  guard?(resource: unknown, capabilities: Capabilities): string | undefined;
  /** The objects that the add-on makes for pods, so that clean-up need not wait for the garbage collector. */
  listDerived?(api: Api): Promise<KubeObject[]>;
  /** Whether an event is one that healthy pods get too. */
  isNoise?(event: Event): boolean;
}

export interface Sanitized {
  sent: Fields;
  note: string;
  /** Whether what it lacks would make workloads wait. */
  isEased?: boolean;
}

export interface Judging {
  /** The fields that the words of its webhooks mean. */
  denials?: Denial[];
  /** Why its webhook refused `object`, where it knows more than the message says. */
  diagnoseDenial?(object: Fields, message: string): Diagnosis | undefined;
  /** Why `sent` is blocked or has failed, for a state that one of its own observers gave. */
  diagnose?(state: ObjectState, sent: Fields, shown: Fields[]): Diagnosis | undefined;
}

export interface Scheduler {
  /** Its `schedulerName`. */
  name: string;
  /** The label or annotation that shows a workload to be meant for this scheduler. */
  markOn?(workload: Fields): Path | undefined;
  /** The part of the cluster that a pod is for, where each part has a scheduler process of its own. */
  partitionOf?(pod: Pod): string | undefined;
  /** Makes what canary pods need, under this name. Resolves to their labels. */
  prepareCanary?(api: Api, name: string, partition?: string): Promise<Record<string, string>>;
  /** Whether a write to a new pod would get it looked at sooner. */
  wantsTouch?(pod: Pod): boolean;
  /** What the scheduler is still doing about these unplaced pods, if anything. */
  busyWith(pods: Pod[], api: Api): Promise<string | undefined>;
  /** The gang that a pod runs or waits with. */
  gangOf?(pod: Pod): string | undefined;
  /** What `diagnose` needs about a pod that waits. */
  readEvidence?(pod: Pod, api: Api): Promise<Evidence>;
  /** The scheduler's words on a pod that it evicted, where it leaves no condition on the pod. */
  readEviction?(pod: Pod, api: Api): Promise<string | undefined>;
  /** Why a pod waits. Undefined when the scheduler said nothing and no cause is known. */
  diagnose(waiting: WaitingPod): Diagnosis | undefined;
}

export interface WaitingPod {
  pod: Pod;
  /** The message of its PodScheduled condition. Empty when it has none. */
  message: string;
  /** The object that the pod came from, as it was sent. */
  workload: Fields;
  /** Every object of the page, in the trial or not, for telling what a wrong name was meant to be. */
  shown: Fields[];
  isProbe: boolean;
  evidence: Evidence;
}
