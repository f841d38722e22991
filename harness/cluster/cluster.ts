import type { Fields } from '../base/json.js';
import type { Task } from '../base/task.js';
import type { Access } from '../model/kube/api.js';
import type { Run } from '../model/result/schema.js';
import type { ENVIRONMENT_NAMES } from './names.js';
import type { ProgramOptions } from './programs/programs.js';

/** Which cluster to start. An absent version is the environment's default, from environments/. */
export interface ClusterOptions extends ProgramOptions {
  env: (typeof ENVIRONMENT_NAMES)[number];
  /** The names of the built-in add-ons to install. */
  addons: string[];
  ownAddons?: AddonDefinition[];
  /** k3s only: chart folders to install in place of the published charts, by the same keys as `versions`. */
  charts?: Record<string, string | undefined>;
  /** k3s only: start the images that pages name. */
  runImages?: boolean;
  /** local only: the add-ons' schedulers that start only once they are required, by `schedulerName`. */
  deferredSchedulers?: string[];
}

/** An add-on as it is written: `data` becomes an `AddonSpec` once its conditions and variables are resolved. */
export interface AddonDefinition {
  name: string;
  data: unknown;
}

export interface Capabilities {
  /** The node that has a kubelet, if there is one. Every other node is simulated. */
  realNode?: { name: string; installNamespaces: string[]; shellImage: string };
  /** Whether its processes have a network of their own. Without one, those that listen on every interface do not run. */
  isolated: boolean;
  /** Whether the add-ons' operators run, and where a page cannot make them reach anything. */
  runsOperators: boolean;
  /** What a pod starts on the real node: nothing, `pauseImage` in place of its own images, or the images as written. */
  images: 'none' | 'pause' | 'as-written';
  /** The image of docprobe's own pods. */
  pauseImage: string;
}

/** A process of the cluster that ended by itself. */
export interface Exit {
  name: string;
  isScheduler?: boolean;
  /** Null when a signal ended it. */
  code: number | null;
  signal: string | null;
  log: string;
}

/** The stock scheduler as a program, for pages that configure it. */
export interface SchedulerProgram {
  /** Has it read a config file and exit. Resolves to its complaint, if it has one. */
  load(config: string): Promise<string | undefined>;
  /** Starts it beside the cluster's own. Resolves to the function that stops it. */
  serve(config: string): Promise<() => Promise<void>>;
}

/** For an add-on that plays the kubelet to what its operator renders. */
export interface Processes {
  /** Starts a program, whose exit does not fail the cluster. `files` are written into its folder first. */
  start(process: {
    name: string;
    program: string;
    args: string[];
    env?: Record<string, string>;
    files?: Record<string, string>;
  }): Promise<Process>;
  /** Stops or resumes one of the cluster's own processes. */
  setPaused(name: string, isPaused: boolean): Promise<void>;
}

export interface Process {
  /** Set once it has ended. */
  exit?: Exit;
  log(): Promise<string>;
  end(): Promise<void>;
}

/** A client that pages tell their readers to run. */
export type Tool = 'kubectl' | 'helm';

/** A running cluster with its add-ons installed and a GPU node Ready. */
export interface Cluster {
  access: Access;
  description: Run['environment'];
  capabilities: Capabilities;
  /** Resolves when the last of its parts has started. Until then it is fit only for canaries. */
  ready?: Promise<void>;
  /** The path of a client that suits the cluster. It is fetched when first asked for. */
  tool(name: Tool): Promise<string>;
  schedulerProgram?: SchedulerProgram;
  processes?: Processes;
  /** Starts an empty API server that enforces RBAC, and lasts until `signal` aborts. */
  startAuthorizer?(signal: AbortSignal): Promise<Access>;
  /** Its CRDs, where the environment knows them. One may not be served until `requireCrd` has been called for it. */
  crds?(): Promise<Fields[]>;
  requireCrd?(name: string): Promise<void>;
  /** Whether a scheduler has yet to start. It does when it, or a CRD of its add-on, is required. */
  isDeferred?(schedulerName: string): boolean;
  requireScheduler?(schedulerName: string): Promise<void>;
  /** Aborts, with an `EnvironmentError` as its reason, when a part of the cluster dies. */
  failed: AbortSignal;
  /** The parts that have died so far, where the environment can tell. */
  exits(): Exit[];
  /** The recent log of each part, by name. */
  logs(): Promise<Record<string, string>>;
  /** Ends everything that was started and removes its files. Safe to call twice. */
  stop(): Promise<void>;
  /** Stops, or resumes, the parts that would use the CPU with nothing to do. */
  setIdle?(idle: boolean): Promise<void>;
  /** Whether it has run trials before, and is as they left it. */
  isProven?: boolean;
  /** Present on a warm cluster: leaves it up for the next run. It must be clean. */
  release?(): Promise<void>;
  /** Leaves it up for a person, where the environment can. */
  keep?(): Promise<Kept>;
}

/** How a person reaches a cluster that was left up. */
export interface Kept {
  kubeconfig: string;
  kubectl: string;
  /** After this long it stops by itself. */
  lifeMs: number;
}

/** Cleans up after itself when it fails or `task.signal` aborts. */
export type StartCluster = (options: ClusterOptions, task: Task) => Promise<Cluster>;
