import { InputError } from '../../../base/errors.js';
import type { Comparison } from '../../../model/result/schema.js';
import { findRoot } from '../../../read/workspace/root.js';
import { exitCodeOf } from '../../../report/compare/exit-code.js';
import { openProject } from '../../check/project.js';
import { type Runner, withRunner } from '../../check/runner.js';
import { commandLine } from '../command-line.js';
import { comparedVersionsOf, type Flags, optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, requireTried, requireWritable } from '../output.js';

export const compare: CommandAction = async (paths, flags, task) => {
  // Two sides may lie in two roots.
  const root = findRoot(paths.slice(-1), flags.root);
  const named = [...paths, ...(flags.crds ?? []), flags.config ?? '.'];
  requireWritable(flags, { root, inputs: named });
  const [{ comparison, tip }, read] = await withRunner(
    task,
    async (runner) => [await comparisonOf(runner, paths, flags), runner.inputs] as const,
  );
  const { before, after } = comparison;
  const results = [...before.examples, ...after.examples];
  // A change with nothing to try is an ordinary change.
  const isGate = flags.base !== undefined;
  if (!isGate && results.length === 0) requireTried([]);
  const command = commandLine('compare', paths, { ...flags, base: tip });
  await emit({ ...comparison, command }, flags, { root, inputs: [...named, ...read] }, task);
  if (!isGate) requireTried(results);
  return exitCodeOf(comparison);
};

async function comparisonOf(
  runner: Runner,
  paths: string[],
  flags: Flags,
): Promise<{ comparison: Comparison; tip?: string }> {
  const { base, all, shard } = flags;
  const compared = comparedVersionsOf(flags);
  const options = optionsOf(flags);
  if (base !== undefined) {
    return (await import('../../check/gate/gate.js')).compareBase(runner, paths, { ref: base, all, shard }, options);
  }
  if (all || shard) throw new InputError('USAGE', `${all ? '--all' : '--shard'} needs a revision. Add --base REF.`);
  const { comparePaths, compareVersions } = await import('../../check/compare-paths.js');
  if (compared)
    return {
      comparison: await compareVersions(
        runner,
        await openProject(paths, options, runner.task),
        compared.name,
        compared.versions,
      ),
    };
  const [before, after, extra] = paths;
  if (before === undefined || after === undefined || extra !== undefined) {
    throw new InputError('USAGE', 'compare needs two sides. Give BEFORE and AFTER, or --base REF.');
  }
  return { comparison: await comparePaths(runner, [before, after], options) };
}
