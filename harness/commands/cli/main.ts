// The one place that handles signals, prints errors and sets the exit code.
import { constants } from 'node:os';
import type { Task } from '../../base/task.js';
import type { Flags } from './flags.js';
import { describeError, startProgress } from './terminal.js';

/** A command. Resolves to its exit code. */
export type CommandAction = (args: string[], flags: Flags, task: Task) => Promise<number>;

/** A cluster ends by itself when this process does, so clean-up need not be waited for longer. */
const CLEAN_UP_MS = 2000;

export async function main(load: () => Promise<CommandAction>, args: string[], flags: Flags): Promise<never> {
  const stop = new AbortController();
  const { debug, ...progress } = startProgress();
  let signalled: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (signalled) process.exit(signalled);
      signalled = 128 + constants.signals[name];
      progress.progress('Stopping');
      stop.abort();
      setTimeout(() => process.exit(signalled), CLEAN_UP_MS);
    });
  }
  // A failed write is reported to its own callback.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  let code: number;
  try {
    code = await (await load())(args, flags, {
      ...progress,
      debug: flags.verbose ? debug : undefined,
      signal: stop.signal,
    });
    progress.progress('');
  } catch (error) {
    const { text, exitCode } = describeError(error);
    progress.progress('');
    if (!signalled) await new Promise((resolve) => process.stderr.write(text, resolve));
    code = exitCode;
  }
  return process.exit(signalled ?? code);
}
