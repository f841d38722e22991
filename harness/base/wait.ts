import { setTimeout as sleep } from 'node:timers/promises';
import { EnvironmentError } from './errors.js';
import type { Task } from './task.js';

/** What a check returns while its condition does not hold: what it saw, for the message on timeout. */
export class NotYet {
  constructor(readonly seen: string) {}
}

/** A timeout for a running cluster. DOCPROBE_TIMEOUT_SCALE lengthens them all on a slow machine, or shortens them. */
export function scaled(timeoutMs: number): number {
  return timeoutMs * (Number(process.env.DOCPROBE_TIMEOUT_SCALE) || 1);
}

export interface WaitOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  debug?: Task['debug'];
  /** Resolves when it is worth checking again. The default polls, eagerly at first. */
  pause?: () => Promise<unknown>;
}

/** Repeats `check` until it returns something other than `NotYet`. `what` completes "waiting for …". */
export async function waitFor<T>(
  what: string,
  check: () => T | NotYet | Promise<T | NotYet>,
  { timeoutMs, signal, pause, debug }: WaitOptions,
): Promise<T> {
  const start = performance.now();
  for (let seen = ''; ; ) {
    signal?.throwIfAborted();
    const result = await check();
    if (!(result instanceof NotYet)) return result;
    if (result.seen !== seen) debug?.(`waiting for ${what}: ${result.seen}`);
    seen = result.seen;
    const waitedMs = performance.now() - start;
    if (waitedMs > timeoutMs) {
      throw new EnvironmentError('TIMEOUT', `waited ${timeoutMs / 1000} s for ${what}; last seen: ${result.seen}`);
    }
    await (pause?.() ?? sleep(Math.min(5 + waitedMs / 50, 250)));
  }
}
