import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { EnvironmentError } from '../../base/errors.js';
import type { Access } from '../../model/kube/api.js';
import { HELM } from '../../model/kube/client-messages.js';
import { kubeconfigOf } from '../../model/kube/kubeconfig.js';
import { WATCHDOG } from '../programs/run-tool.js';
import type { Chart } from './charts.js';

const HOMES = ['HOME', 'USERPROFILE', 'TMPDIR', 'HELM_CONFIG_HOME', 'HELM_CACHE_HOME', 'HELM_DATA_HOME'];

const RETRIES = 3;

export interface Helm {
  program: string;
  /** A private folder, which is helm's home. */
  folder: string;
  access: Access;
}

/** Installs the chart at `path`. helm waits for the chart's hooks, each for up to `timeoutMs`, and for nothing else. */
export async function helmInstall(
  { program, folder, access }: Helm,
  { name, versionFlag, namespace, values, folder: chartFolder, waits }: Chart,
  path: string,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<void> {
  await writeFile(join(folder, 'kubeconfig'), kubeconfigOf(access), { mode: 0o600 });
  // Nothing is inherited, so the user's kubeconfig, Helm config, plugins and proxy variables are all out of sight.
  const env = { KUBECONFIG: join(folder, 'kubeconfig'), ...Object.fromEntries(HOMES.map((each) => [each, folder])) };
  const args = ['install', name, path, `--namespace=${namespace}`, '--create-namespace', `--timeout=${timeoutMs}ms`];
  if (waits) args.push('--wait');
  for (const [index, each] of values.entries()) {
    await writeFile(join(folder, `${name}-${index}.json`), JSON.stringify(each));
    args.push(`--values=${name}-${index}.json`);
  }
  const options = { cwd: folder, env, extendEnv: false, reject: false, cancelSignal: signal } as const;
  // On Windows a child ends with its parent anyway.
  const run = (): Promise<{ failed: boolean; stderr: string; shortMessage?: string }> =>
    process.platform === 'win32'
      ? execa(program, args, options)
      : execa('/bin/sh', ['-c', WATCHDOG, 'sh', program, ...args], { ...options, detached: true });
  let result = await run();
  // A busy server lists a chart's CRDs a little after they are established. helm has made no release by then.
  for (let left = RETRIES; left > 0 && HELM.kindNotListed.pattern.test(result.stderr); left--) result = await run();
  const { failed, stderr, shortMessage } = result;
  signal.throwIfAborted();
  if (!failed) return;
  const said = (stderr || shortMessage || '').split('\n').slice(-8).join('\n');
  throw new EnvironmentError('HELM', `helm could not install ${name}. Check ${chartFolder ?? versionFlag}.\n${said}`);
}
