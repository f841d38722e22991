import { type ChildProcess, spawn } from 'node:child_process';
import type { Exit } from '../../cluster.js';
import { commandOf } from './confine.js';
import type { Launch, ProcessSpec } from './protocol.js';

const LOG_CHARACTERS = 128 * 1024;

interface Child {
  spec: ProcessSpec;
  process: ChildProcess;
  exited: Promise<Exit>;
  log: string;
}

/** The cluster's processes, with the end of each one's log. */
export class Children {
  private readonly byName = new Map<string, Child>();

  constructor(private readonly launch: Launch) {}

  start(spec: ProcessSpec): Promise<Exit> {
    const folder = process.cwd();
    // Nothing is inherited, so neither the user's kubeconfig nor their proxy variables reach a child.
    const env = {
      PATH: '/usr/bin:/bin',
      HOME: folder,
      TMPDIR: folder,
      // Relative, since clients split this at any colon in the folder's name.
      KUBECONFIG: 'kubeconfig',
      // On one thread, a process that mostly waits wakes no other to look for work, which saves a tenth of the CPU.
      GOMAXPROCS: '1',
      ...spec.env,
    };
    const [command = '', ...args] = commandOf(spec, this.launch);
    const started = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    const append = (text: Buffer | string): void => {
      child.log += text;
      if (child.log.length > 2 * LOG_CHARACTERS) child.log = child.log.slice(-LOG_CHARACTERS);
    };
    started.stdout.on('data', append);
    started.stderr.on('data', append);
    started.on('error', (error) => append(error.message));
    const exited = new Promise<Exit>((resolve) =>
      started.on('close', (code, signal) =>
        resolve({ name: spec.name, isScheduler: spec.isScheduler, code, signal, log: child.log }),
      ),
    );
    const child: Child = { spec, process: started, exited, log: '' };
    this.byName.set(spec.name, child);
    return exited;
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** There is no state worth a graceful stop. */
  async end(name: string): Promise<void> {
    const child = this.byName.get(name);
    this.byName.delete(name);
    child?.process.kill('SIGKILL');
    await child?.exited;
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.byName.keys()].map((name) => this.end(name)));
  }

  setIdle(idle: boolean): void {
    for (const { spec } of this.byName.values()) if (spec.pausedWhenIdle) this.setPaused(spec.name, idle);
  }

  setPaused(name: string, isPaused: boolean): void {
    this.byName.get(name)?.process.kill(isPaused ? 'SIGSTOP' : 'SIGCONT');
  }

  logs(): Record<string, string> {
    return Object.fromEntries([...this.byName].map(([name, child]) => [name, child.log]));
  }
}
