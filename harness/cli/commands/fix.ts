import { openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { exitCodeOf } from '../../compare/exit-code.js';
import { diffOf } from '../../fix/diff.js';
import { fixProject } from '../../fix/fix.js';
import { writeFixes } from '../../fix/write.js';
import { count } from '../../report/text.js';
import { InputError } from '../../runtime/errors.js';
import { STDIN } from '../../workspace/stdin.js';
import { commandLine } from '../command-line.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outputFiles, requireTried, requireWritable } from '../output.js';
import { printBeside } from '../terminal.js';

export const fix: CommandAction = async (paths, flags, task) => {
  if (flags.write && paths.includes(STDIN)) throw new InputError('USAGE', '--write cannot edit stdin. Name a file.');
  const project = await openProject(paths, optionsOf(flags));
  requireWritable(outputFiles(flags));
  const { files, comparison, unmended } = await withRunner(task, (runner) => fixProject(runner, project));
  requireTried(comparison.before.examples);

  if (files.size > 0) await printBeside(`${diffOf(files)}\n`, flags, task);
  await emit({ ...comparison, command: commandLine('fix', paths, flags) }, flags, task);
  for (const { result, why } of unmended) task.notice(`Not mended: ${result.id}: ${why}.`);
  if (flags.write) writeFixes(project.root, files);
  const edited = count(files.size, 'file');
  task.notice(
    files.size === 0 ? 'No edit to make.' : flags.write ? `Edited ${edited}.` : `Add --write to edit ${edited}.`,
  );
  return exitCodeOf(comparison.after);
};
