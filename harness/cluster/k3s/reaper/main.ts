// The process that owns the k3s container. It outlives docprobe to remove it, however docprobe ends.
// testcontainers runs only here, so its logs, stray rejections and endless pulls stay away from the user.
import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DocprobeError, EnvironmentError, messageOf } from '../../../base/errors.js';
import { archivesOf, type Engine, findEngine, pull, remove, removeOrphans, requireMemory } from './engine.js';
import type { Order, ReaperMessage } from './protocol.js';
import { K3sServer } from './server.js';

/** How long an engine that has stopped answering may keep this process alive. */
const CLEAN_UP_MS = 30_000;

const { name, folder, start }: Order = JSON.parse(process.argv[2] ?? '');
const found = findEngine();
let server: K3sServer | undefined;
let ending: Promise<never> | undefined;

function report(message: ReaperMessage): void {
  if (process.connected) process.send?.(message, () => {});
}

function reportFailure(error: unknown, exitCode?: number): void {
  const code = error instanceof DocprobeError ? error.code : 'ENGINE';
  report({ type: 'failed', code, message: messageOf(error).trim(), exitCode });
}

async function keep(engine: Engine, wanted: NonNullable<Order['start']>): Promise<void> {
  const progress = (line: string): void => report({ type: 'progress', line });
  requireMemory(engine, wanted.memoryMiB);
  await removeOrphans(engine);
  await pull(engine, wanted.image, progress);
  const archives = await archivesOf(engine, wanted.images ?? [], folder);
  if (ending) return;
  progress('Starting k3s');
  server = new K3sServer(engine, name, wanted, report);
  // k3s imports what this folder holds before its kubelet starts.
  server.withCopyFilesToContainer(
    archives.map((source, index) => ({
      source,
      target: `/var/lib/rancher/k3s/agent/images/${index}-${basename(source)}`,
    })),
  );
  const exitCode = await server.run();
  const how = exitCode === undefined ? 'lost its container engine' : `exited with code ${exitCode}`;
  reportFailure(new EnvironmentError('PROCESS_EXITED', `k3s ${how}.`), exitCode);
}

async function cleanUp(): Promise<never> {
  const removal = async (): Promise<boolean> => {
    await server?.made;
    if (server || !start) await remove(await found, name);
    return true;
  };
  const removed = await Promise.race([removal().catch(() => false), sleep(CLEAN_UP_MS, false)]);
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  return process.exit(removed ? 0 : 1);
}

function end(): void {
  ending ??= cleanUp();
}

process.on('uncaughtException', (error) => reportFailure(error));
// The system closes the channel however docprobe ends, SIGKILL included.
process.on('disconnect', end).on('SIGTERM', end).on('SIGINT', end);
found.then((engine) => (start && !ending ? keep(engine, start) : undefined)).catch(reportFailure);
if (!process.connected) end();
