import { InputError } from '../../../base/errors.js';
import { type Grid, renderGrid } from '../../../report/grid.js';
import { shellWord } from '../../../report/text.js';
import { openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { combinationsOf, vary as tryEach } from '../../vary/vary.js';
import { commandLine } from '../command-line.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outletOf, requireTried, requireWritable } from '../output.js';

/** A row that fails is what was asked about, so only a cluster that fails changes the exit code. */
export const vary: CommandAction = async ([place = '', ...settings], flags, task) => {
  const [, path, line] = /^(.+):(\d+)$/.exec(place) ?? [];
  if (!path) throw new InputError('USAGE', `${place} names no line. Write PAGE:LINE, as \`docprobe list\` does.`);
  const values = combinationsOf(settings);
  const project = await openProject([path], optionsOf(flags), task);
  const outlet = outletOf(project, flags);
  requireWritable(flags, outlet);
  const run = await withRunner(task, (runner) => tryEach(runner, project, Number(line), values));
  const { examples, ...rest } = run;
  const grid: Grid = {
    ...rest,
    kind: 'grid',
    command: [commandLine('vary', [place], flags), ...settings.map(shellWord)].join(' '),
    rows: examples.map((result, row) => ({ ...result, values: values[row] ?? {}, probes: result.probes ?? [] })),
  };
  await emit(run, flags, outlet, task, (_, format, options) => renderGrid(grid, format, options));
  requireTried(examples);
  return examples.some(({ status }) => status === 'inconclusive') ? 3 : 0;
};
