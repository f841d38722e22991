import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { messageOf } from '../../harness/base/errors.js';
import { type Fields, withValue } from '../../harness/base/json.js';
import { NotYet, waitFor } from '../../harness/base/wait.js';
import { findOnPath } from '../../harness/cluster/programs/find-on-path.js';
import { tarGz } from './archives.js';
import { lacking } from './extras.js';
import { type Listening, listen } from './file-server.js';

const NAMESPACES = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** The mounts keep the daemon from the host's own Docker, and from leaving files behind. */
const DAEMON = `
  mkdir -p /etc/docker /opt/containerd
  for folder in /run /etc/docker /opt/containerd; do mount -t tmpfs none $folder; done
  ip link set lo up
  exec dockerd --host "unix://$PWD/engine.sock" --data-root "$PWD/data" --storage-driver vfs --iptables=false --ip-masq=false`;

export function engineObstacle(): string | undefined {
  const absent = lacking('dockerd', 'containerd', 'runc', 'busybox', 'unshare', 'nsenter', 'ip');
  return absent ?? (spawnSync('unshare', [...NAMESPACES, 'true']).status === 0 ? undefined : 'Docker needs root');
}

/**
 * A real Docker daemon in a network namespace of its own, so it can reach no host. docprobe talks to a front, which
 * records each request for a container and takes away its privileges: a stand-in for k3s needs none.
 */
export class Engine {
  /** The containers that were asked for, as they were asked for. */
  readonly asked: Fields[] = [];
  /** While set, the front refuses privileged containers with these words, as an authorization plugin does. */
  refusal: string | undefined;
  /** While set, the port to publish. The daemon's loopback is not ours, so a client reaches our server on that port. */
  hostPort: string | undefined;
  /** Called when a container is asked for. The daemon hears of it only afterwards. */
  beforeCreate: (() => Promise<void>) | undefined;
  private front!: Listening;

  private constructor(
    private readonly folder: string,
    private readonly daemon: ChildProcess,
  ) {}

  static async start(): Promise<Engine> {
    const folder = await mkdtemp(join(tmpdir(), 'engine-'));
    await writeFile(join(folder, 'daemon.sh'), DAEMON);
    const options = { cwd: folder, env: { PATH: process.env.PATH }, stdio: 'ignore' } as const;
    const engine = new Engine(folder, spawn('unshare', [...NAMESPACES, 'sh', '-e', 'daemon.sh'], options));
    engine.front = await listen((incoming, response) => engine.forward(incoming, response));
    const attempt = (): Promise<unknown> => engine.call('GET', '/_ping').catch((error) => new NotYet(messageOf(error)));
    await waitFor('the Docker daemon', attempt, { timeoutMs: 60_000 });
    return engine;
  }

  /** For DOCKER_HOST. */
  get host(): string {
    return this.front.address.replace('http', 'tcp');
  }

  /** Makes rancher/k3s:`version`-k3s1, which is BusyBox running `script`. */
  async addStandIn(version: string, script: string, kubeconfig = ''): Promise<void> {
    const busybox = await readFile(findOnPath(['busybox']) ?? '');
    const files = tarGz({ busybox, 'k3s.sh': script, 'etc/rancher/k3s/k3s.yaml': kubeconfig });
    const query = new URLSearchParams({ fromSrc: '-', repo: 'rancher/k3s', tag: `${version}-k3s1` });
    query.append('changes', 'ENTRYPOINT ["/busybox", "sh", "/k3s.sh"]');
    query.append('changes', 'VOLUME /var/lib/rancher/k3s');
    await this.call('POST', `/images/create?${query}`, files);
  }

  /** The names of all containers and volumes. */
  async contents(): Promise<string[]> {
    const containers: { Names: string[] }[] = JSON.parse(await this.call('GET', '/containers/json?all=1'));
    const { Volumes }: { Volumes: { Name: string }[] | null } = JSON.parse(await this.call('GET', '/volumes'));
    return [...containers.flatMap(({ Names }) => Names), ...(Volumes ?? []).map(({ Name }) => Name)];
  }

  /** Runs a command in the daemon's network namespace. */
  inside(...command: string[]): string {
    return spawnSync('nsenter', [`--net=/proc/${this.daemon.pid}/ns/net`, ...command], { encoding: 'utf8' }).stdout;
  }

  async call(method: string, path: string, body?: Buffer): Promise<string> {
    const [answer] = await once(request({ socketPath: this.socket, method, path }).end(body), 'response');
    return text(answer);
  }

  async stop(): Promise<void> {
    this.front.close();
    const exited = this.daemon.exitCode === null ? once(this.daemon, 'exit') : undefined;
    this.daemon.kill('SIGKILL');
    await exited;
    await rm(this.folder, { recursive: true, maxRetries: 5 });
  }

  private get socket(): string {
    return join(this.folder, 'engine.sock');
  }

  private async forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    let body = await buffer(incoming);
    if (incoming.url?.includes('/containers/create')) {
      let container: Fields = JSON.parse(body.toString());
      this.asked.push(container);
      await this.beforeCreate?.();
      if (this.refusal) return void response.writeHead(403).end(JSON.stringify({ message: this.refusal }));
      for (const key of ['Privileged', 'Binds', 'CgroupnsMode'])
        container = withValue(container, ['HostConfig', key], undefined);
      if (this.hostPort) {
        container = withValue(container, ['HostConfig', 'PortBindings', '6443/tcp', 0, 'HostPort'], this.hostPort);
      }
      body = Buffer.from(JSON.stringify(container));
    }
    const headers = { 'content-type': 'application/json' };
    const onward = request(
      { socketPath: this.socket, method: incoming.method, path: incoming.url, headers },
      (answer) => {
        response.writeHead(answer.statusCode ?? 500, answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
      },
    );
    onward.on('error', () => response.destroy()).end(body);
  }
}
