// The process that owns a local cluster. It runs in the cluster's folder, inside the namespaces where there are any.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Exit } from '../../cluster.js';
import { Children } from './children.js';
import { probe } from './probe.js';
import { CONTROL_SOCKET, type Launch, type SupervisorMessage, type SupervisorRequest } from './protocol.js';
import { relay } from './relay.js';

const folder = process.cwd();
const exits: Exit[] = [];
let children = new Children({ apiPort: 0 });
let holder: Socket | undefined;
let idleTimer: NodeJS.Timeout | undefined;

async function shutDown(): Promise<never> {
  // A grandchild can hold a child's pipes open; the kill of the whole group below reaches it.
  await Promise.race([children.endAll(), sleep(1000)]);
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  } finally {
    process.kill(0, 'SIGKILL');
  }
  // As process 1 of a PID namespace, it survives its own signal.
  return process.exit(0);
}

function say(socket: Socket | undefined, message: SupervisorMessage): void {
  socket?.write(`${JSON.stringify(message)}\n`);
}

async function perform(call: SupervisorRequest, socket: Socket): Promise<unknown> {
  switch (call.op) {
    case 'lease':
      if (holder) return { granted: false, exits };
      holder = socket;
      clearTimeout(idleTimer);
      children.setIdle(false);
      return { granted: true, exits };
    case 'release':
      holder = undefined;
      idleTimer = setTimeout(shutDown, call.argument.idleMs);
      return children.setIdle(call.argument.pause);
    case 'idle':
      return children.setIdle(call.argument);
    case 'pause':
      return children.setPaused(call.argument.name, call.argument.isPaused);
    case 'start':
      return void children.start(call.argument).then((exit) => {
        if (!children.has(exit.name)) return;
        exits.push(exit);
        say(holder, { exit });
      });
    case 'end':
      return children.end(call.argument);
    case 'run':
      return children.start(call.argument).finally(() => children.end(call.argument.name));
    case 'probe':
      return probe(call.argument);
    case 'log':
      return children.logs()[call.argument] ?? '';
    case 'logs':
      return children.logs();
    case 'stop':
      return shutDown();
  }
}

function serveControl(socket: Socket): void {
  const lines = createInterface({ input: socket });
  lines.on('line', async (line) => {
    const call: SupervisorRequest = JSON.parse(line);
    say(socket, { id: call.id, result: await perform(call, socket) });
  });
  lines.on('error', () => socket.destroy());
  // The kernel closes the socket however its holder ends, SIGKILL included.
  socket.on('close', () => socket === holder && shutDown());
}

process.once('message', (launch: Launch, listener) => {
  const { apiPort, ip } = launch;
  try {
    if (ip) execFileSync(ip, ['link', 'set', 'lo', 'up'], { stdio: 'ignore' });
  } catch {
    // The folder stays, for the attempt without namespaces.
    process.exit(1);
  }
  children = new Children(launch);
  // A socket stays in the network namespace that made it, so the host's listener works from in here.
  relay(listener as Server, apiPort);
  createServer(serveControl).listen(CONTROL_SOCKET, () => process.send?.('ready'));
});
process.on('disconnect', () => holder || shutDown());
// The parent may have died while this file was loading.
if (!process.connected) void shutDown();
process.on('SIGTERM', shutDown).on('SIGINT', shutDown).on('uncaughtException', shutDown);
