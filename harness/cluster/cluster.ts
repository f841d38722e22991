import type { Fields } from '../json.js';
import type { Access } from '../kube/api.js';
import type { Run } from '../result/schema.js';
import type { ENVIRONMENT_NAMES } from './names.js';
import type { ProgramOptions } from './programs/programs.js';

/** Which cluster to start. An absent version is the environment's default, from environments/versions.json. */
export interface ClusterOptions extends ProgramOptions {
  env: (typeof ENVIRONMENT_NAMES)[number];
  /** k3s only: chart folders to install in place of the published charts. */
  charts?: { kai?: string; fakeGpuOperator?: string };
  /** k3s only: start the images that pages name. */
  runImages?: boolean;
}

/** How a long task tells what it is doing, and learns that it should stop. */
export interface Task {
  signal: AbortSignal;
  /** One line on what is happening now. It replaces the line before. */
  progress(line: string): void;
  /** A line that the user should still see afterwards. */
  notice(line: string): void;
  /** A detail for --verbose. Absent without that flag. */
  debug?(text: string): void;
}

export interface Capabilities {
  /** Whether a Node object is enough to make a working node. */
  standInNodes: boolean;
  /** Whether the scheduler's admission webhooks are served. */
  webhooks: boolean;
  /** What a bound pod starts: nothing, `pauseImage` in place of its own images, or the images as written. */
  images: 'none' | 'pause' | 'as-written';
  /** The image of docprobe's own pods. */
  pauseImage: string;
}

/** A process of the cluster that ended by itself. */
export interface Exit {
  name: string;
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

/** A running cluster with the schedulers installed and a GPU node Ready. */
export interface Cluster {
  access: Access;
  description: Run['environment'];
  capabilities: Capabilities;
  schedulerProgram?: SchedulerProgram;
  /** Its CRDs, where the environment knows them. One may not be served until `requireCrd` has been called for it. */
  crds?(): Promise<Fields[]>;
  requireCrd?(name: string): Promise<void>;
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
