import { execa } from 'execa';
import { parse } from 'yaml';
import { EnvironmentError } from '../../base/errors.js';
import { at, stringAt } from '../../base/json.js';
import type { Access } from '../../model/kube/api.js';
import { isLoopback } from '../programs/releases/loopback.js';

/** The engine that `docker` would use. Undefined leaves the choice to testcontainers, which knows no contexts. */
export async function chooseEngine(): Promise<string | undefined> {
  if (process.env.DOCKER_HOST) return process.env.DOCKER_HOST;
  const args = ['context', 'inspect', '--format={{.Name}} {{.Endpoints.docker.Host}}'];
  const { stdout = '' } = await execa('docker', args, { reject: false, timeout: 10_000 });
  const [, name, address] = /^(\S+) (.+)/.exec(stdout) ?? [];
  return name === 'default' ? undefined : address;
}

/** testcontainers reads the address as a URL, which would drop the `.` of a named pipe. Windows takes either slash. */
export const withPipeKept = (address: string | undefined): string | undefined =>
  address?.replace(/^npipe:\/{2,4}\.\/pipe\//, 'npipe:////.\\pipe\\');

/** The API is published on the loopback of the engine's machine, which must therefore be this one. */
export function requireLocalEngine(dockerHost: string | undefined): void {
  const url = URL.parse(dockerHost ?? '');
  if (!url || ['unix:', 'npipe:'].includes(url.protocol) || isLoopback(url)) return;
  const message = `DOCKER_HOST or the Docker context names an engine on ${url.hostname}, and docprobe reaches k3s only on loopback.`;
  throw new EnvironmentError('NO_ENGINE', `${message} Use an engine on this machine.`);
}

/** Reads the kubeconfig that k3s writes, which has one cluster and one user. */
export function accessOf(kubeconfig: string): Access {
  const config: unknown = parse(kubeconfig);
  const [cluster, user] = [at(config, 'clusters', 0, 'cluster'), at(config, 'users', 0, 'user')];
  const pem = (base64?: string): string | undefined => base64 && Buffer.from(base64, 'base64').toString();
  const [server, ca] = [stringAt(cluster, 'server'), pem(stringAt(cluster, 'certificate-authority-data'))];
  if (!server || !ca)
    throw new EnvironmentError('START', 'the kubeconfig of k3s names no server. Try another --k3s-version.');
  return {
    server,
    ca,
    token: stringAt(user, 'token'),
    cert: pem(stringAt(user, 'client-certificate-data')),
    key: pem(stringAt(user, 'client-key-data')),
  };
}
