import { accessSync, appendFileSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { render } from '../report/render.js';
import { latestRun } from '../report/summary.js';
import type { Report, Result } from '../result/schema.js';
import { codeOf, EnvironmentError, InputError, messageOf } from '../runtime/errors.js';
import type { Task } from '../runtime/task.js';
import type { Flags } from './flags.js';
import { print, usesColor } from './terminal.js';

/** Refuses a file that cannot be written, before the work that would be lost with it. */
export function requireWritable(files: string[]): void {
  for (const file of files) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
      accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
    } catch (cause) {
      throw new InputError('OUTPUT', `cannot write ${file}: ${messageOf(cause)}. Choose another path.`, { cause });
    }
  }
}

export const outputFiles = ({ output = [] }: Flags): string[] => output.map(({ file }) => file);

export function warn(warnings: string[] | undefined, task: Task): void {
  for (const warning of warnings ?? []) task.notice(`docprobe: warning: ${warning}`);
}

/** Writes the report everywhere that was asked. One place that fails does not keep it from the others. */
export async function emit(
  report: Report,
  { format = 'terminal', output = [], verbose }: Flags,
  task: Task,
): Promise<void> {
  const summary = format === 'github' ? process.env.GITHUB_STEP_SUMMARY : undefined;
  const writes = [
    ...output.map((each) => ({ ...each, write: writeFileSync })),
    ...(summary ? [{ format: 'markdown', file: summary, write: appendFileSync } as const] : []),
  ];
  const failures = writes.flatMap(({ format, file, write }) => {
    try {
      write(file, render(report, format));
      return [];
    } catch (error) {
      if (!codeOf(error)) throw error;
      return [`${file} (${messageOf(error)})`];
    }
  });
  await print(render(report, format, { color: usesColor(), width: process.stdout.columns, verbose }), task);
  // A person reads the terminal's table, and may never open a report of another format.
  if (format !== 'terminal') warn(latestRun(report).warnings, task);
  if (failures.length > 0)
    throw new EnvironmentError('OUTPUT', `cannot write ${failures.join(', ')}. Make room there.`);
}

/** A skip is never a pass, so a run that tried nothing must not exit 0. A proposal's findings come from a trial. */
export function requireTried(results: Result[]): void {
  if (results.some(({ status, reason }) => status !== 'skipped' || reason?.code === 'proposal')) return;
  const problem =
    results.length === 0
      ? 'found no Kubernetes example to try. Check the paths: examples are YAML blocks and kubectl commands.'
      : 'found nothing to try: every example was skipped. Run `docprobe init` to find the CRDs and add-ons that they need.';
  throw new InputError('NOTHING_TO_TRY', problem);
}
