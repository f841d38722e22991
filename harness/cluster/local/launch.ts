import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { EnvironmentError } from '../../base/errors.js';
import { packagePath } from '../../base/package.js';
import { Control } from './control.js';
import { PID_FILE } from './folders.js';
import { findSystemProgram, namespacesWanted, UNSHARE_FLAGS } from './namespaces.js';
import type { Launch } from './supervisor/protocol.js';

export interface Launched {
  control: Control;
  /** Whether the cluster has namespaces of its own. */
  isolated: boolean;
  /** The port on the host's loopback that leads to the API server. */
  hostPort: number;
  /** Free ports, for the processes themselves. */
  ports: Record<string, number>;
}

/** Starts a supervisor in `folder`, in namespaces where the kernel allows them, and takes its lease. */
export async function launchSupervisor(folder: string, morePorts: string[] = []): Promise<Launched> {
  const names = ['apiPort', 'metricsPort', ...morePorts];
  const [listener, ...spare] = await Promise.all([listen(), ...names.map(listen)]);
  const ports = Object.fromEntries(spare.map((server, index) => [names[index], portOf(server)]));
  const { apiPort } = ports;
  const hostPort = portOf(listener);
  for (const server of spare) server.close();
  try {
    const [unshare, ip, setpriv] = ['unshare', 'ip', 'setpriv'].map(findSystemProgram);
    const isolated =
      namespacesWanted() && unshare && ip
        ? await attempt([unshare, ...UNSHARE_FLAGS], { apiPort, ip, unshare }, folder, listener)
        : undefined;
    const control = isolated ?? (await attempt([], { apiPort, setpriv }, folder, listener));
    if (!control)
      throw new EnvironmentError('SUPERVISOR', `the supervisor could not start in ${folder}. Try another TMPDIR.`);
    return { control, isolated: Boolean(isolated), hostPort, ports };
  } finally {
    listener.close();
  }
}

async function attempt(
  wrapper: string[],
  launch: Launch,
  folder: string,
  listener: Server,
): Promise<Control | undefined> {
  const main = packagePath('dist/cluster/local/supervisor/main.js');
  const [command = '', ...args] = [...wrapper, process.execPath, '--max-semi-space-size=1', main];
  // Its own process group keeps the terminal's Ctrl-C from it, so that the cluster ends in one orderly way.
  const child = spawn(command, args, {
    cwd: folder,
    detached: true,
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  try {
    child.send(launch, listener, () => {});
    const [ready] = await Promise.all([isReady(child), writeFile(join(folder, PID_FILE), String(child.pid))]);
    const control = ready ? await Control.connect(folder) : undefined;
    await control?.call('lease', undefined);
    return control;
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}

function isReady(child: ChildProcess): Promise<boolean> {
  return new Promise((resolve) => {
    child.once('message', () => resolve(true));
    child.once('exit', () => resolve(false)).on('error', () => resolve(false));
    setTimeout(resolve, 30_000, false).unref();
  });
}

async function listen(): Promise<Server> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const portOf = (server: Server): number => (server.address() as AddressInfo).port;
