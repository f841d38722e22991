import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { EnvironmentError } from '../../base/errors.js';
import type { Exit } from '../cluster.js';
import { GO } from '../messages.js';
import { CONTROL_SOCKET, type Operations, type SupervisorMessage } from './supervisor/protocol.js';

const DEADLINE_MS = 15_000;

/** A connection to the supervisor of a local cluster. */
export class Control {
  readonly exits: Exit[] = [];
  readonly closed: Promise<void>;
  private readonly failure = new AbortController();
  readonly failed: AbortSignal = this.failure.signal;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private nextId = 0;

  /** Undefined when no supervisor lives in `folder`. */
  static async connect(folder: string): Promise<Control | undefined> {
    try {
      // A socket's path may be only 107 bytes long, which a deep TMPDIR exceeds.
      const handle = await open(folder, 'r');
      const socket = connect(`/proc/self/fd/${handle.fd}/${CONTROL_SOCKET}`);
      await once(socket, 'connect').finally(() => handle.close());
      return new Control(socket);
    } catch {
      return undefined;
    }
  }

  private constructor(private readonly socket: Socket) {
    const lines = createInterface({ input: socket });
    lines.on('error', () => socket.destroy());
    lines.on('line', (line) => {
      const message: SupervisorMessage = JSON.parse(line);
      if ('exit' in message) this.noteExit(message.exit);
      else this.waiting.get(message.id)?.resolve(message.result);
    });
    this.closed = new Promise((resolve) => socket.on('close', () => resolve()));
    this.closed.then(() => {
      this.failure.abort(supervisorError('has ended'));
      for (const { reject } of this.waiting.values()) reject(supervisorError('has ended'));
    });
  }

  call<Op extends keyof Operations>(
    op: Op,
    argument: Operations[Op][0],
    timeoutMs: number = DEADLINE_MS,
  ): Promise<Operations[Op][1]> {
    if (this.socket.closed) return Promise.reject(supervisorError('has ended'));
    const id = this.nextId++;
    const timer = setTimeout(() => this.waiting.get(id)?.reject(supervisorError('does not answer')), timeoutMs).unref();
    return new Promise<Operations[Op][1]>((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      this.socket.write(`${JSON.stringify({ id, op, argument })}\n`);
    }).finally(() => {
      clearTimeout(timer);
      this.waiting.delete(id);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private noteExit(exit: Exit): void {
    this.exits.push(exit);
    const how = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
    this.failure.abort(new EnvironmentError('PROCESS_EXITED', `${exit.name} ${how}. ${lastWords(exit.log)}`));
  }
}

function supervisorError(what: string): EnvironmentError {
  return new EnvironmentError('SUPERVISOR', `the cluster's supervisor ${what}`);
}

/** The end of a log or, where a Go program panicked, the start of its trace. */
export function lastWords(log: string): string {
  const lines = log.split('\n').filter((line) => line.trim());
  const panic = lines.findIndex((line) => GO.panic.pattern.test(line));
  const shown = panic < 0 ? lines.slice(-8) : lines.slice(panic, panic + 8);
  if (shown.length === 0) return 'It logged nothing.';
  return `Its last log lines:\n${shown.map((line) => `  ${line.slice(0, 400)}`).join('\n')}`;
}
