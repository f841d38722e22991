// Namespaces for one process, inside those of the cluster.
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import type { Launch, ProcessSpec } from './protocol.js';
import { relay } from './relay.js';

/** The program is opened first, since it may itself be under the folder that is hidden. */
const WITH_CERT_DIR = `exec 3<"$0" && mount -t tmpfs none "$1" && mkdir -p "$2" && cp k8s-webhook-server/serving-certs/* "$2" &&
  export HOME="$1" TMPDIR="$1" && shift 2 && exec /proc/self/fd/3 "$@"`;

/** The command line that starts a process. One with its own network gets its relays here. */
export function commandOf(spec: ProcessSpec, { apiPort, ip = '', unshare = '', setpriv }: Launch): string[] {
  const { name, command, args, ownNetwork, certDir } = spec;
  if (certDir)
    return [unshare, '--mount', 'sh', '-c', WITH_CERT_DIR, command, `/${certDir.split('/')[1]}`, certDir, ...args];
  // With setpriv, the kernel kills the child should the supervisor itself be killed.
  if (!ownNetwork) return [...(setpriv ? [setpriv, '--pdeathsig', 'KILL'] : []), command, ...args];
  const [toApi, toProgram] = [`${name}-out.sock`, `${name}-in.sock`];
  relay(createServer().listen(toApi), apiPort);
  relay(createServer().listen(ownNetwork.outer, '127.0.0.1'), toProgram);
  const inside = fileURLToPath(new URL('own-network.js', import.meta.url));
  const settings = JSON.stringify({ ip, apiPort, toApi, toProgram, port: ownNetwork.inner });
  return [unshare, '--net', '--pid', '--fork', '--kill-child', process.execPath, inside, settings, command, ...args];
}
