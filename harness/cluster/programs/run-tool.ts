import { execa } from 'execa';
import { EnvironmentError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';

// Ends the tool and its compilers when our end of stdin closes, which happens even if docprobe is killed.
export const WATCHDOG = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

/** Runs a package tool, showing its latest line as progress. Resolves to its stdout. */
export async function runTool(
  doing: string,
  command: string[],
  cwd: string,
  task: Task,
  env: Record<string, string> = {},
): Promise<string> {
  task.progress(doing);
  const start = Date.now();
  const child = execa('/bin/sh', ['-c', WATCHDOG, 'sh', ...command], {
    cwd,
    env,
    detached: true,
    reject: false,
    cancelSignal: task.signal,
  });
  child.stderr.on('data', (chunk: Buffer) => {
    const latest = chunk.toString().trim().split('\n').at(-1);
    task.progress(`${doing} (${Math.round((Date.now() - start) / 1000)} s): ${latest}`);
  });
  const { failed, stdout, stderr } = await child;
  task.signal.throwIfAborted();
  if (!failed) return stdout;
  const said = (stderr || stdout).split('\n').slice(-8).join('\n');
  const first = /no space left|quota exceeded/i.test(stderr + stdout)
    ? 'Make room on that disk'
    : 'Check the version and the network';
  const advice = `${first}, or use --source releases, or give the programs with --bin-dir.`;
  throw new EnvironmentError('INSTALL', `${doing} failed:\n${said}\n${advice}`);
}
