import type { Task } from '../../base/task.js';
import { type Access, Api } from '../../model/kube/api.js';
import type { ProcessData } from '../addon-schema.js';
import { environmentData } from '../environment-data.js';
import { awaitApiServer, type Booted } from './boot.js';
import { writeClusterFiles } from './files.js';
import { makeClusterFolder } from './folders.js';
import { launchSupervisor } from './launch.js';
import { startProcesses } from './parts.js';

/**
 * Starts a second, empty API server that enforces RBAC, which would cost every cluster a second to set up. Its
 * supervisor ends it, and removes its folder, once `signal` aborts.
 */
export async function startAuthorizer(
  { programs, circumstances: own }: Booted,
  { signal, debug }: Pick<Task, 'signal' | 'debug'>,
): Promise<Access> {
  const folder = await makeClusterFolder();
  const { control, isolated, hostPort, ports } = await launchSupervisor(folder);
  signal.addEventListener('abort', () => control.close(), { once: true });
  if (signal.aborted) control.close();

  const credentials = await (await import('./credentials.js')).makeCredentials();
  const circumstances = { ...own, isolated, variables: { ...own.variables, ...ports } };
  await writeClusterFiles(folder, credentials, circumstances, []);
  const access = { server: `https://127.0.0.1:${hostPort}`, ca: credentials.cert, token: credentials.token };
  const api = new Api(access, AbortSignal.any([signal, control.failed]), debug);
  const { first } = environmentData<{ first: ProcessData[] }>('local/processes.yaml', circumstances);
  const withRbac = (arg: string): string => arg.replace(/^(--authorization-mode)=.*/, '$1=RBAC');
  await startProcesses(
    { api, control, folder, programs },
    first.map((each) => ({ ...each, args: each.args.map(withRbac) })),
  );
  await awaitApiServer(api);
  return access;
}
