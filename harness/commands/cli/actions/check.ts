import { existsSync } from 'node:fs';
import { InputError } from '../../../base/errors.js';
import type { Run } from '../../../model/result/schema.js';
import { typeAt } from '../../../read/workspace/workspace.js';
import { destinationOf, whileLocked, writeUserFile } from '../../../read/workspace/write-file.js';
import { applyBaseline, toBaseline } from '../../../report/compare/baseline.js';
import { exitCodeOf } from '../../../report/compare/exit-code.js';
import { render } from '../../../report/render.js';
import { omissionsOf } from '../../../report/summary.js';
import { checkProject } from '../../check/check.js';
import { listProject, targetMatcher } from '../../check/listing.js';
import { openProject, type Project } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { readSavedRun } from '../../check/saved.js';
import { commandLine } from '../command-line.js';
import { type Flags, optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outletOf, requireTried, requireWritable, warn } from '../output.js';

export const check: CommandAction = async (paths, flags, task) => {
  if (flags.watch) return (await import('./watch.js')).watch(paths, flags, task);
  const baseline = await readBaseline(flags);
  const project = await openProject(paths, optionsOf(flags), task);
  const updated = flags.updateBaseline ? flags.baseline : undefined;
  requireWritable(flags, outletOf(project, flags));
  if (updated) destinationOf(project.root, updated);

  const [run, outlet] = await withRunner(
    task,
    async (runner) => [await checkProject(runner, project, flags.shard), outletOf(project, flags, runner)] as const,
    // A baseline must not lose the failures that were never reached.
    { keepsPartial: !updated },
  );
  if (run.examples.length === 0 && !flags.shard) {
    warn(omissionsOf(run), task);
    requireTried([]);
  }
  const known = updated ? toBaseline(run, baseline, scopeOf(project)) : baseline;
  const judged = known ? applyBaseline(run, known, scopeOf(project)) : run;
  await emit({ ...judged, command: commandLine('check', paths, flags) }, flags, outlet, task);
  if (!flags.shard) requireTried(run.examples);
  if (updated) {
    // It is read again, since another shard may have updated it meanwhile.
    await whileLocked(project.root, updated, async () =>
      writeUserFile(
        project.root,
        updated,
        render(toBaseline(run, await readBaseline(flags), scopeOf(project)), 'json'),
      ),
    );
    task.notice(`Wrote the baseline to ${updated}.`);
  }
  return exitCodeOf(judged);
};

async function readBaseline({ baseline, updateBaseline }: Flags): Promise<Run | undefined> {
  if (baseline === undefined) {
    if (updateBaseline) throw new InputError('USAGE', '--update-baseline needs a file. Add --baseline FILE.');
    return undefined;
  }
  if (existsSync(baseline)) return readSavedRun(baseline);
  if (updateBaseline) return undefined;
  throw new InputError('NO_BASELINE', `${baseline} does not exist. Add --update-baseline to make it.`);
}

/** The baseline entries that this run may update: those of the pages that it checked, and of deleted pages under its paths. */
function scopeOf(project: Project): (page: string) => boolean {
  const { workspace } = project;
  const { pages, manifests } = listProject(project);
  const isTargeted = targetMatcher(project);
  return (page) => pages.has(page) || manifests.has(page) || (isTargeted(page) && !typeAt(workspace, page));
}
