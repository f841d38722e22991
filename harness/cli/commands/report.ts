import { readSavedReport } from '../../check/saved.js';
import { exitCodeOf } from '../../compare/exit-code.js';
import { mergeShards } from '../../compare/merge.js';
import type { CommandAction } from '../main.js';
import { emit, outputFiles, requireTried, requireWritable } from '../output.js';

export const report: CommandAction = async (files, flags, task) => {
  const merged = mergeShards(await Promise.all(files.map(readSavedReport)));
  requireWritable(outputFiles(flags));
  await emit(merged, flags, task);
  if (merged.kind === 'run') requireTried(merged.examples);
  return exitCodeOf(merged);
};
