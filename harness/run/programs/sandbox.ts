// Starts kubectl or helm for a page: with no shell, no PATH and none of the user's files, and under caps.
import { mkdir, writeFile } from 'node:fs/promises';
import { availableParallelism, devNull } from 'node:os';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { codeOf, EnvironmentError, messageOf } from '../../base/errors.js';
import { withScratch } from '../../base/scratch.js';
import { scaled } from '../../base/wait.js';
import type { Cluster } from '../../cluster/cluster.js';
import { GO } from '../../cluster/messages.js';
import { findOnPath } from '../../cluster/programs/find-on-path.js';
import { KUBECTL } from '../../model/kube/client-messages.js';
import { kubeconfigOf } from '../../model/kube/kubeconfig.js';
import type { Invocation, Output } from '../../model/source/invocation.js';
import { LIMITS } from '../../model/source/limits.js';
import { pathFrom } from '../../read/workspace/disk.js';

const TIMEOUT_MS = 60_000;
const COMPLAINT_CHARACTERS = 500;

interface Sandbox {
  cluster: Pick<Cluster, 'tool' | 'capabilities'>;
  signal: AbortSignal;
  /** The address of the gateway, which is the only server that kubectl knows. */
  server?: string;
}

/** A batch has many commands, and more of them at once than there are cores would only cost memory. */
const inTurn = pLimit(availableParallelism());

/** Resolves to what the program said. If `signal` ends it, it has said nothing. */
export const runInSandbox = (invocation: Invocation, sandbox: Sandbox): Promise<Output> =>
  inTurn(() => runInNewHome(invocation, sandbox));

async function runInNewHome(invocation: Invocation, sandbox: Sandbox): Promise<Output> {
  if (invocation.args.some((arg) => arg.includes('\0'))) return { stdout: '', complaint: 'no argument can hold a NUL' };
  const program = await sandbox.cluster.tool(invocation.program);
  try {
    return await withScratch(async (home) => {
      await writeFiles(home, invocation, sandbox.server);
      return start(program, home, invocation, sandbox);
    });
  } catch (cause) {
    if (cause instanceof EnvironmentError || !codeOf(cause)) throw cause;
    throw new EnvironmentError('DISK', `cannot write the files for ${invocation.program}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Plain files only: no link can lead out of the folder, and nothing in it can be run. */
async function writeFiles(home: string, { files }: Invocation, server: string | undefined): Promise<void> {
  const folder = join(home, 'work');
  await mkdir(folder);
  if (server) await writeFile(join(home, 'kubeconfig'), kubeconfigOf({ server, ca: '' }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (pathFrom(folder, path) === undefined) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o600 });
  }
}

async function start(
  program: string,
  home: string,
  { args, isOffline, program: name }: Invocation,
  { cluster, signal, server = '' }: Sandbox,
): Promise<Output> {
  const [prlimit, unshare, setpriv] = ['prlimit', 'unshare', 'setpriv'].map((each) =>
    findOnPath([each], ['/usr/bin', '/bin']),
  );
  const [command = '', ...rest] = [
    ...(isOffline && unshare && cluster.capabilities.isolated ? [unshare, '--user', '--map-root-user', '--net'] : []),
    // The kernel then ends the program when docprobe ends, even by SIGKILL.
    ...(setpriv ? [setpriv, '--pdeathsig=KILL', '--'] : []),
    ...(prlimit
      ? [prlimit, `--data=${LIMITS.programBytes}`, `--cpu=${LIMITS.programCpuSeconds}`, '--core=0', '--']
      : []),
    program,
    ...args,
  ];
  // Loading it takes time, and many pages have no command.
  const { execa } = await import('execa');
  const { failed, stdout, stderr, timedOut, isMaxBuffer, isTerminated, exitCode, shortMessage, durationMs } =
    await execa(command, rest, {
      cwd: join(home, 'work'),
      env: environmentIn(home),
      extendEnv: false,
      stdin: 'ignore',
      timeout: scaled(TIMEOUT_MS),
      maxBuffer: LIMITS.fileBytesPerPage,
      killSignal: 'SIGKILL',
      cancelSignal: signal,
      reject: false,
    });
  if (signal.aborted || !failed) return { stdout };
  // The cap on CPU kills, but so does a machine that is out of memory. On two threads the cap takes at least this long.
  const isOverCpu = isTerminated && !timedOut && durationMs >= (LIMITS.programCpuSeconds * 1000) / 2;
  if (isMaxBuffer || isOverCpu || GO.starved.pattern.test(stderr)) return { stdout: '', isOverCap: true };
  // Both programs answer a fault of their input with 1, but for `kubectl diff`, which keeps that for differences.
  if (exitCode !== (args[0] === 'diff' ? 2 : 1) || /^(?:unshare|setpriv|prlimit): /.test(stderr))
    throw new EnvironmentError(
      'PROGRAM',
      `${name} did not run to its end: ${stderr.slice(0, COMPLAINT_CHARACTERS) || shortMessage}`,
    );
  return {
    stdout,
    complaint: complaintIn(stderr.replaceAll(server || '\0', '').replaceAll(`${join(home, 'work')}/root/`, '')),
  };
}

function environmentIn(home: string): Record<string, string | undefined> {
  const homes = ['HOME', 'USERPROFILE', 'TMPDIR', 'TMP'].map((name) => [name, home]);
  return {
    ...Object.fromEntries(homes),
    // With no PATH there is no plugin, editor, diff or git to start.
    PATH: '',
    KUBERC: 'off',
    KUBECONFIG: join(home, 'kubeconfig'),
    // kubectl would write dozens of files of discovery there, which no later run could read.
    KUBECACHEDIR: devNull,
    // Each run is over in moments, and collecting its garbage would be a third of its work.
    GOGC: 'off',
    GOMEMLIMIT: String(LIMITS.programBytes / 4),
    GOMAXPROCS: '2',
    // kubectl spends a third of its start on loading its English texts. Its French ones are seven lines of help, and every
    // other text then falls back to English.
    LANG: 'fr_FR.UTF-8',
    // Windows opens no socket without it.
    SystemRoot: process.env.SystemRoot,
  };
}

function complaintIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '' && !KUBECTL.aside.pattern.test(line));
  // kustomize quotes a whole file between what it was doing and what went wrong.
  const text = lines
    .toSpliced(2, lines.length - 3)
    .map((line) => line.trim())
    .join(' ');
  return text
    .replace(/^error: /i, '')
    .slice(0, COMPLAINT_CHARACTERS)
    .toWellFormed();
}
