import { findRoot } from '../../../read/workspace/root.js';
import { exitCodeOf } from '../../../report/compare/exit-code.js';
import { mergeShards } from '../../../report/compare/merge.js';
import { readSavedReport } from '../../check/saved.js';
import type { CommandAction } from '../main.js';
import { emit, requireTried, requireWritable } from '../output.js';

export const report: CommandAction = async (files, flags, task) => {
  const merged = mergeShards(await Promise.all(files.map(readSavedReport)));
  const outlet = { root: findRoot([], undefined), inputs: files };
  requireWritable(flags, outlet);
  await emit(merged, flags, outlet, task);
  if (merged.kind === 'run') requireTried(merged.examples);
  return exitCodeOf(merged);
};
