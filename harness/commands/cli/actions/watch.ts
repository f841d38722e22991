import { isAbsolute } from 'node:path';
import { DocprobeError, InputError } from '../../../base/errors.js';
import type { Page } from '../../../read/reader/example.js';
import { pathFrom } from '../../../read/workspace/disk.js';
import { realLocation } from '../../../read/workspace/root.js';
import { Saves } from '../../../read/workspace/saves.js';
import { STDIN } from '../../../read/workspace/stdin.js';
import { checkPages } from '../../check/check.js';
import { requireTargets } from '../../check/listing.js';
import { openProject, sharedInputsOf } from '../../check/project.js';
import { type Runner, withRunner } from '../../check/runner.js';
import { Site } from '../../check/site.js';
import { type Flags, optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outletOf } from '../output.js';

export const watch: CommandAction = async (paths, flags, task) => {
  if (paths.includes(STDIN)) throw new InputError('USAGE', '--watch cannot read stdin. Name a file.');
  let project = await openProject(paths, optionsOf(flags), task);
  requireTargets(project);
  const outside = [...(flags.crds ?? []), flags.config ?? '.', ...(project.options.addonFiles ?? [])]
    .map((path) => realLocation(path))
    .filter((path) => pathFrom(project.root, path) === undefined && path !== realLocation('.'));
  const saves = await Saves.watch(project.root, outside);
  await saves.add([...project.targets, ...sharedInputsOf(project).paths]);
  const pages = new Map<string, Page>();
  // Ctrl-C between runs leaves the cluster clean, so a warm one can still be handed back.
  const interrupt = new AbortController();
  let isIdle = false;
  task.signal.addEventListener('abort', () => isIdle || interrupt.abort());

  await withRunner({ ...task, signal: interrupt.signal }, async (runner) => {
    for (let saved = new Set<string>(); !task.signal.aborted; ) {
      try {
        project = await openProject(paths, optionsOf(flags), task);
        const shared = sharedInputsOf(project);
        for (const [path, page] of pages) {
          if (page.inputs.includeAny(saved) || shared.includeAny(saved) || [...saved].some(isAbsolute))
            pages.delete(path);
        }
        await tryNew(runner, new Site(project), pages, flags, saves);
      } catch (error) {
        // A file in the middle of an edit may be wrong in any way.
        if (!(error instanceof DocprobeError)) throw error;
        task.notice(`docprobe: ${error.message}`);
      }
      isIdle = true;
      saved = await runner.restDuring(saves.next(task.signal));
      isIdle = task.signal.aborted;
    }
  });
  return 0;
};

/** Tries the project's pages that are not among `known`, and adds them to it. */
async function tryNew(runner: Runner, site: Site, known: Map<string, Page>, flags: Flags, saves: Saves): Promise<void> {
  const isFirst = known.size === 0;
  const paths = [...site.listing.pages, ...site.listing.manifests].filter(
    (path) => !known.has(path) && site.isTried(path),
  );
  const pages = await runner.read(
    site.project,
    paths.map((path) => site.page(path)),
  );
  if (!isFirst && pages.length === 0) return;
  await saves.add(pages.flatMap(({ inputs }) => [...inputs.paths, ...inputs.folders]));
  const run = await checkPages(runner, site, pages);
  for (const page of pages) known.set(page.path, page);
  await emit(run, flags, outletOf(site.project, flags), runner.task);
  runner.task.notice('Watching for saves. Ctrl-C stops.');
}
