import type { Task } from '../../harness/base/task.js';

/** A task that keeps its lines. */
export function recordingTask(signal: AbortSignal = new AbortController().signal): Task & { lines: string[] } {
  const lines: string[] = [];
  return { signal, lines, progress: (line) => void lines.push(line), notice: (line) => void lines.push(line) };
}
