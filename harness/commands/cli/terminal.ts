import { codeOf, DocprobeError, EnvironmentError, messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { scaled } from '../../base/wait.js';
import { plain, plainLines } from '../../report/text.js';
import type { Flags } from './flags.js';

const CLEAR_LINE = '\r\x1b[2K';
// With wrapping off, a long line is cut by the terminal, whatever the width of its characters.
const [WRAP_OFF, WRAP_ON] = ['\x1b[?7l', '\x1b[?7h'];

/** How often a log that is no terminal gets a line of progress. */
const LOG_MS = 30_000;

/** A terminal shows progress live, and an empty line clears it. Notices are always written. */
export function startProgress(): Omit<Task, 'signal'> {
  const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  let [current, since] = ['', 0];
  const draw = (): void => {
    const seconds = Math.floor((performance.now() - since) / 1000);
    const line = current && `${current}…${seconds > 1 ? ` ${seconds} s` : ''}`;
    if (isLive) process.stderr.write(`${CLEAR_LINE}${WRAP_OFF}${line}${WRAP_ON}`);
  };
  const write = (lines: string[]): void => {
    process.stderr.write(`${isLive ? CLEAR_LINE : ''}${lines.join('\n')}\n`);
    if (current) draw();
  };
  setInterval(() => current && (isLive ? draw() : write([`${current}…`])), isLive ? 1000 : scaled(LOG_MS)).unref();
  return {
    progress(line) {
      if (!line && !current) return;
      [current, since] = [plain(line), current ? since : performance.now()];
      draw();
    },
    notice: (line) => write([plain(line)]),
    debug: (text) => write(plainLines(text).map((line) => `[${(performance.now() / 1000).toFixed(3)}] ${line}`)),
  };
}

/** Only a fault of docprobe's own shows a stack trace. It exits 3, since it says nothing about the docs. */
export function describeError(error: unknown): { text: string; exitCode: number } {
  const isKnown = error instanceof DocprobeError;
  const trace = error instanceof Error ? error.stack : error;
  const message = isKnown ? error.message : `internal error; please report it, with the page.\n${trace}`;
  return { text: `docprobe: ${plainLines(message).join('\n')}\n`, exitCode: isKnown ? error.exitCode : 3 };
}

export function usesColor(): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== '0';
  return Boolean(process.stdout.isTTY) && !NO_COLOR && TERM !== 'dumb';
}

/** A reader that has left, as `head` does, is no error. */
export async function print(text: string, task: Task): Promise<void> {
  task.progress('');
  const cause = await new Promise((resolve) => process.stdout.write(text, resolve)).catch((error: unknown) => error);
  if (!cause || ['EPIPE', 'ERR_STREAM_DESTROYED'].includes(codeOf(cause) ?? '')) return;
  throw new EnvironmentError('OUTPUT', `cannot write to stdout: ${messageOf(cause)}. Make room there.`, { cause });
}

/** Text that goes with a report: to stdout with the terminal's, and to stderr where it would spoil another format. */
export async function printBeside(text: string, { format }: Flags, task: Task): Promise<void> {
  if (format === 'terminal') return print(text, task);
  task.progress('');
  await new Promise((resolve) => process.stderr.write(text, resolve));
}
