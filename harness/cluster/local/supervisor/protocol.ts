// What docprobe and its supervisor say to each other, as lines of JSON on a Unix socket in the cluster's folder.
import type { Exit } from '../../cluster.js';

export const CONTROL_SOCKET = 'control.sock';

export interface ProcessSpec {
  name: string;
  command: string;
  args: string[];
  env?: Record<string, string>;
  pausedWhenIdle?: boolean;
  /** For a program whose fixed port another has taken: it gets a network of its own, and `outer` leads to `inner`. */
  ownNetwork?: { inner: number; outer: number };
  /** For a program that wants its certificate at a fixed path. The path's top folder then holds nothing else. */
  certDir?: string;
  /** A scheduler that panics twice on one example fails that example. */
  isScheduler?: boolean;
}

/** Each operation's argument and result. */
export interface Operations {
  /** Takes the cluster, unless another run has it. If the holder leaves without `release`, the cluster ends. */
  lease: [undefined, { granted: boolean; exits: Exit[] }];
  /** Leaves the cluster up, to end by itself after `idleMs` without a lease. */
  release: [{ idleMs: number; pause: boolean }, undefined];
  idle: [boolean, undefined];
  pause: [{ name: string; isPaused: boolean }, undefined];
  /** Starts a part of the cluster, whose exit is then announced. */
  start: [ProcessSpec, undefined];
  /** Ends a part, unannounced. */
  end: [string, undefined];
  /** Runs a program to its end. */
  run: [ProcessSpec, Exit];
  /** Connects to a port on the cluster's loopback or, with a `path`, GETs that. Gives what is wrong, if anything. */
  probe: [{ port: number; path?: string }, string | undefined];
  /** Of the process with this name. */
  log: [string, string];
  logs: [undefined, Record<string, string>];
  stop: [undefined, undefined];
}

export type SupervisorRequest = {
  [Op in keyof Operations]: { id: number; op: Op; argument: Operations[Op][0] };
}[keyof Operations];
export type SupervisorMessage = { id: number; result: unknown } | { exit: Exit };

/** Sent once over IPC, with a socket that listens on the host's loopback. */
export interface Launch {
  /** The API server's port, where the supervisor is. */
  apiPort: number;
  /** The `ip` program, when the supervisor has a network namespace of its own to bring up. */
  ip?: string;
  unshare?: string;
  setpriv?: string;
}
