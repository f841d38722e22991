import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { EnvironmentError, messageOf } from '../../base/errors.js';
import { packagePath } from '../../base/package.js';
import type { Task } from '../../base/task.js';
import type { Access } from '../../model/kube/api.js';
import type { Exit } from '../cluster.js';
import { accessOf, chooseEngine, requireLocalEngine, withPipeKept } from './access.js';
import type { Order, ReaperMessage } from './reaper/protocol.js';

const LOG_CHARACTERS = 128 * 1024;

/** A k3s container whose API server may still be starting. */
export interface Container {
  access: Access;
  /** For this cluster's files. It goes with the container. */
  folder: string;
  failed: AbortSignal;
  exits(): Exit[];
  log(): string;
  stop(): Promise<void>;
}

export async function startContainer(start: NonNullable<Order['start']>, task: Task): Promise<Container> {
  task.signal.throwIfAborted();
  task.progress('Looking for a container engine');
  const engine = await chooseEngine();
  requireLocalEngine(engine);
  const folder = await mkdtemp(join(tmpdir(), 'docprobe-k3s-')).catch((cause) => {
    throw new EnvironmentError('START', `${messageOf(cause)}. Set TMPDIR to a folder that can be written.`, { cause });
  });
  const order = { name: basename(folder), folder };
  const { reaper, ended } = launchReaper({ ...order, start }, engine);
  const failure = new AbortController();
  const exits: Exit[] = [];
  let log = '';
  let stopping: Promise<void> | undefined;

  const stop = async (): Promise<void> => {
    if (reaper.connected) reaper.disconnect();
    // A reaper that was killed left its work to another.
    const code = (await ended) ?? (await cleanUpAgain(order, engine));
    await rm(folder, { recursive: true, force: true });
    if (code !== 0) task.notice(`The engine may still have a container. Remove it with: docker rm -fv ${order.name}`);
  };
  const started = new Promise<string>((resolve, reject) => {
    if (task.signal.aborted) reject(task.signal.reason);
    for (const each of [task.signal, failure.signal]) each.addEventListener('abort', () => reject(each.reason));
    reaper.on('message', (report: ReaperMessage) => {
      if (report.type === 'progress') task.progress(report.line);
      if (report.type === 'log') log = (log + report.text).slice(-LOG_CHARACTERS);
      if (report.type === 'started') resolve(report.kubeconfig);
      if (report.type !== 'failed' || stopping) return;
      if (report.exitCode !== undefined) exits.push({ name: 'k3s', code: report.exitCode, signal: null, log });
      failure.abort(new EnvironmentError(report.code, `${report.message}${lastWords(log)}`));
    });
  });
  ended.then(() => failure.abort(new EnvironmentError('REAPER', "the k3s container's reaper has ended")));
  const container = {
    folder,
    failed: failure.signal,
    exits: () => exits,
    log: () => log,
    stop: () => (stopping ??= stop()),
  };
  try {
    return { ...container, access: accessOf(await started) };
  } catch (error) {
    await container.stop();
    throw error;
  }
}

/** `ended` gives the reaper's exit code, or null when it had no say in its end. */
function launchReaper(
  order: Order,
  engine: string | undefined,
): { reaper: ChildProcess; ended: Promise<number | null> } {
  // Its own process group keeps the terminal's Ctrl-C from it, so that the container ends in one orderly way.
  const reaper = spawn(process.execPath, [packagePath('dist/cluster/k3s/reaper/main.js'), JSON.stringify(order)], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // Left to itself, testcontainers may pick ::1 or a gateway, where the API is not published.
    env: { ...process.env, DOCKER_HOST: withPipeKept(engine), TESTCONTAINERS_HOST_OVERRIDE: '127.0.0.1' },
  });
  return { reaper, ended: new Promise((resolve) => reaper.on('exit', resolve).on('error', () => resolve(null))) };
}

function cleanUpAgain(order: Order, engine: string | undefined): Promise<number | null> {
  const { reaper, ended } = launchReaper(order, engine);
  if (reaper.connected) reaper.disconnect();
  return ended;
}

/** k3s logs hundreds of lines a second, so its errors are preferred to its very last lines. */
function lastWords(log: string): string {
  const lines = log.split('\n').filter((line) => line.trim());
  const errors = lines.filter((line) => /level=(error|fatal)|^([EF]\d{4} |panic:|Error:)/.test(line));
  const shown = (errors.length > 0 ? errors : lines).slice(-8).map((line) => `\n  ${line.slice(0, 400)}`);
  return shown.length > 0 ? `\nFrom the log of k3s:${shown.join('')}` : '';
}
