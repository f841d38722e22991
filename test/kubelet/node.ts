// Starts node.sh in the place of the k3s container.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { execa } from 'execa';
import { cacheFolder } from '../../harness/base/cache.js';
import { packagePath } from '../../harness/base/package.js';
import { NotYet, waitFor } from '../../harness/base/wait.js';
import { accessOf } from '../../harness/cluster/k3s/access.js';
import type { Container } from '../../harness/cluster/k3s/container.js';
import { getLocalPrograms, localVersions } from '../../harness/cluster/local/programs.js';
import { getTool } from '../../harness/cluster/programs/tools.js';
import { lacking } from '../support/extras.js';
import { LOCAL } from '../support/options.js';
import { recordingTask } from '../support/recording-task.js';

export interface Image {
  names: string[];
  /** From the path in the image to the path here. */
  files: Record<string, string>;
  config: object;
}

/** From a socket in the host's files to the API server in the node's network. */
const RELAY = `const net = require('node:net');
  net.createServer((outer) => require('node:stream').pipeline(outer, net.connect(6443, '127.0.0.1'), outer, () => {}))
    .listen(process.argv[1], () => console.log('listening'));
  process.stdin.on('end', process.exit).resume();`;

export function nodeObstacle(): string | undefined {
  if (process.getuid?.() !== 0) return 'only root can map 65,536 IDs and hand over cgroups';
  if (!existsSync('/sys/fs/cgroup/cpuacct/tasks'))
    return 'the node needs cgroup v1, with a hierarchy for each controller';
  return lacking('apt-get', 'micromamba', 'go', 'nsenter', 'openssl', 'pgrep', 'setpriv');
}

/** The folder of the node's own programs, which are fetched once. */
export async function nodePrograms(): Promise<string> {
  const folder = join(cacheFolder(), 'tests', 'node');
  mkdirSync(dirname(folder), { recursive: true });
  if (!existsSync(folder)) await execa(packagePath('test/kubelet/get-node.sh'), [folder]);
  return folder;
}

/** The node's root is nobody on the host, so it gets copies that anyone can read. */
async function layOut(root: string, images: Image[], archives: string[]): Promise<void> {
  const task = recordingTask();
  const kubectl = await getTool('kubectl', localVersions(LOCAL).kubernetes, {}, task);
  const programs = { ...(await getLocalPrograms(LOCAL, task)), kubectl };
  cpSync(await nodePrograms(), join(root, 'programs'), { recursive: true, verbatimSymlinks: true });
  for (const name of ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'])
    copyFileSync(programs[name], join(root, 'programs/bin', name));
  for (const [index, { names, files, config }] of images.entries()) {
    const folder = join(root, 'images', String(index));
    for (const [path, source] of Object.entries(files)) cpSync(source, join(folder, 'root', path));
    writeFileSync(join(folder, 'names'), `${names.join(' ')}\n`);
    writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  }
  for (const archive of archives) copyFileSync(archive, join(root, 'images', basename(archive)));
}

/** Of k3s's flags it takes those for the node's name and labels, and for the API server. */
export async function startNode({ command, images: archives = [] }, images: Image[]): Promise<Container> {
  const root = mkdtempSync('/var/tmp/docprobe-node-');
  chmodSync(root, 0o755);
  await layOut(root, images, archives);
  const values = (flag: string) =>
    command.flatMap((arg) => (arg.startsWith(`--${flag}=`) ? arg.slice(flag.length + 3) : []));
  const env = {
    PATH: process.env.PATH,
    IMAGES: join(root, 'images'),
    NODE_NAME: values('node-name').join(),
    NODE_LABELS: values('node-label').join(),
    APISERVER_FLAGS: values('kube-apiserver-arg')
      .map((arg) => `--${arg}`)
      .join(' '),
  };
  const [work, socket, failure] = [join(root, 'work'), join(root, 'api.sock'), new AbortController()];
  const script = [packagePath('test/kubelet/node.sh'), join(root, 'programs'), work];
  const node = spawn('setpriv', ['--pdeathsig=TERM', ...script], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(node, 'exit').then(() => failure.abort(new Error('the node has ended')));
  const front = createServer((outer) => pipeline(outer, connect(socket), outer, () => {})).listen(0, '127.0.0.1');
  let relay: ChildProcess | undefined;
  const stop = async () => {
    front.close();
    relay?.kill();
    node.kill();
    await ended;
    rmSync(root, { recursive: true, force: true });
  };
  try {
    const isReady = async () => (existsSync(join(work, 'ready')) ? undefined : new NotYet('it is starting'));
    await waitFor('the node', isReady, { timeoutMs: 300_000, signal: failure.signal });
    relay = spawn('nsenter', [
      '-n',
      '-t',
      readFileSync(join(work, 'pid'), 'utf8').trim(),
      process.execPath,
      '-e',
      RELAY,
      socket,
    ]);
    await once(relay.stdout, 'data');
  } catch (error) {
    await stop();
    throw error;
  }
  const server = `https://127.0.0.1:${(front.address() as AddressInfo).port}`;
  const access = { ...accessOf(readFileSync(join(work, 'kubeconfig'), 'utf8')), server };
  const log = () => readFileSync(join(work, 'logs/kubelet.log'), 'utf8');
  return { access, folder: mkdtempSync(join(root, 'helm-')), failed: failure.signal, exits: () => [], log, stop };
}
