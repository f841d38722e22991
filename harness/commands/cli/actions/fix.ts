import { InputError } from '../../../base/errors.js';
import { STDIN } from '../../../read/workspace/stdin.js';
import { exitCodeOf } from '../../../report/compare/exit-code.js';
import { count } from '../../../report/text.js';
import { openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { diffOf } from '../../fix/diff.js';
import { fixProject } from '../../fix/fix.js';
import { writeFixes } from '../../fix/write.js';
import { commandLine } from '../command-line.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outletOf, requireTried, requireWritable } from '../output.js';
import { printBeside } from '../terminal.js';

export const fix: CommandAction = async (paths, flags, task) => {
  if (flags.write && paths.includes(STDIN)) throw new InputError('USAGE', '--write cannot edit stdin. Name a file.');
  const project = await openProject(paths, optionsOf(flags), task);
  requireWritable(flags, outletOf(project, flags));
  const [fixed, outlet] = await withRunner(
    task,
    async (runner) => [await fixProject(runner, project), outletOf(project, flags, runner)] as const,
  );
  const { files, comparison, unmended } = fixed;
  requireTried(comparison.before.examples);

  if (files.size > 0) await printBeside(`${diffOf(files)}\n`, flags, task);
  await emit({ ...comparison, command: commandLine('fix', paths, flags) }, flags, outlet, task);
  for (const { result, why } of unmended) task.notice(`Not mended: ${result.id}: ${why}.`);
  if (flags.write && files.size > 0) {
    if (!fixed.holdsFor(await openProject(paths, optionsOf(flags), task)))
      throw new InputError(
        'CHANGED',
        'a page, a CRD or the config changed meanwhile, so nothing was written. Run fix again.',
      );
    writeFixes(project.root, files);
  }
  const edited = count(files.size, 'file');
  task.notice(
    files.size === 0 ? 'No edit to make.' : flags.write ? `Edited ${edited}.` : `Add --write to edit ${edited}.`,
  );
  return exitCodeOf(comparison.after);
};
