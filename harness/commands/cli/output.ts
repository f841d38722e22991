import { appendFileSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DocprobeError, EnvironmentError, InputError, messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import type { Report, Result } from '../../model/result/schema.js';
import { pathFrom } from '../../read/workspace/disk.js';
import { isDocsPage, isManifestFile, isYaml } from '../../read/workspace/file-types.js';
import { destinationOf, writeUserFile } from '../../read/workspace/write-file.js';
import { isMarkdownReport } from '../../report/markdown/markdown.js';
import { render } from '../../report/render.js';
import { latestRun } from '../../report/summary.js';
import { type Project, sharedInputsOf } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import type { Flags } from './flags.js';
import { print, usesColor } from './terminal.js';

/** Where a command's reports go, and what they must not replace. */
export interface Outlet {
  root: string;
  /** The paths of all that the command reads. */
  inputs: Iterable<string>;
}

/** Before the pages are read, there is no `runner`, and only the files that are named are known. */
export function outletOf(project: Project, { baseline }: Flags, runner?: Runner): Outlet {
  const { root, targets } = project;
  const own = [...targets, ...sharedInputsOf(project).paths].map((path) => join(root, path));
  const { config, crds = [] } = project.options;
  return {
    root,
    inputs: [...own, ...crds, ...[config, baseline].flatMap((path) => path ?? []), ...(runner?.inputs ?? [])],
  };
}

/** Refuses an --output that would lose a file or could not be written. Called early, it saves the run's work too. */
export function requireWritable({ output = [] }: Flags, { root, inputs }: Outlet): void {
  if (output.length === 0) return;
  const read = new Set([...inputs].map((path) => (existsSync(path) ? realpathSync(path) : resolve(path))));
  const taken = new Set<string>();
  for (const { file } of output) {
    const real = destinationOf(root, file);
    const refuse = (why: string): never => {
      throw new InputError('OUTPUT', `--output would replace ${file}, ${why}. Choose another path.`);
    };
    const found = statSync(real, { throwIfNoEntry: false });
    if (found && !found.isFile()) continue;
    if (taken.has(real)) refuse('which another --output writes');
    taken.add(real);
    // A report in the root is read as a page by the next run.
    if (found && (found.size === 0 || (isDocsPage(real) && isMarkdownReport(readFileSync(real, 'utf8'))))) continue;
    if (read.has(real)) refuse('which this command reads');
    if (found && pathFrom(root, real) !== undefined && (isDocsPage(real) || isYaml(real) || holdsOtherJson(real)))
      refuse('which is a file of the repository, and no report');
  }
}

function holdsOtherJson(path: string): boolean {
  const text = isManifestFile(path) ? readFileSync(path, 'utf8') : '';
  return /^\s*[{[]\s*["{]/.test(text) && !/"schemaVersion"|sarif/.test(text.slice(0, 1000));
}

export function warn(warnings: string[] | undefined, task: Task): void {
  for (const warning of warnings ?? []) task.notice(`docprobe: warning: ${warning}`);
}

/** Writes the report everywhere that was asked. One place that fails does not keep it from the others. */
export async function emit(report: Report, flags: Flags, outlet: Outlet, task: Task, draw = render): Promise<void> {
  const { format = 'terminal', output = [], verbose } = flags;
  const summary = format === 'github' ? process.env.GITHUB_STEP_SUMMARY : undefined;
  const writes = output.map((each) => (): void => {
    requireWritable({ output: [each] }, outlet);
    writeUserFile(outlet.root, each.file, draw(report, each.format));
  });
  if (summary) writes.push(() => appendSummary(summary, draw(report, 'markdown')));
  const failures = writes.flatMap((write) => {
    try {
      write();
      return [];
    } catch (error) {
      if (error instanceof DocprobeError) return [error];
      throw error;
    }
  });
  await print(draw(report, format, { color: usesColor(), width: process.stdout.columns, verbose }), task);
  // A person reads the terminal's table, and may never open a report of another format.
  if (format !== 'terminal') warn(latestRun(report).warnings, task);
  for (const { message } of failures.slice(1)) task.notice(`docprobe: ${message}`);
  if (failures[0]) throw failures[0];
}

/** The runner owns that file, and other steps add to it too. */
function appendSummary(file: string, text: string): void {
  try {
    appendFileSync(file, text);
  } catch (cause) {
    throw new EnvironmentError('OUTPUT', `cannot write ${file}: ${messageOf(cause)}. Make room there.`, { cause });
  }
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
