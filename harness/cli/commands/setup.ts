import { clusterOptionsOf, openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import type { ClusterOptions } from '../../cluster/cluster.js';
import { getLocalPrograms } from '../../cluster/local/programs.js';
import { coreBundle } from '../../cluster/programs/bundles.js';
import { getPrograms } from '../../cluster/programs/programs.js';
import { chooseVersions, defaultVersions } from '../../cluster/versions.js';
import { NO_FIXTURES } from '../../plan/fixtures.js';
import { plain } from '../../report/text.js';
import type { Task } from '../../runtime/task.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { print } from '../terminal.js';

/** The only sure check of a host is to start a cluster on it. */
export const setup: CommandAction = async (_, flags, task) => {
  const project = await openProject([], optionsOf(flags));
  const { environment } = await withRunner(task, async (runner) =>
    (await runner.sessionFor(project)).prepare(NO_FIXTURES),
  );
  const { crds, ...programs } = await programsFor(clusterOptionsOf(project), task);
  const versions = Object.entries(environment.versions).map((entry) => entry.join(' '));
  const lines = [
    ...Object.entries(programs).map(([name, path]) => `${name.padEnd(24)} ${path}`),
    '',
    `A ${environment.name} cluster started and ran a pod: ${versions.join(', ')}.`,
    ...(environment.absent.length > 0 ? [`Absent: ${environment.absent.join('; ')}.`] : []),
  ];
  const json = JSON.stringify({ programs, crds, environment }, null, 2);
  await print(`${flags.format === 'json' ? json : lines.map(plain).join('\n')}\n`, task);
  return 0;
};

function programsFor(options: ClusterOptions, task: Task): Promise<Record<string, string>> {
  if (options.env === 'local') return getLocalPrograms(options, task, options.binDir === undefined);
  return getPrograms([coreBundle('helm', chooseVersions(defaultVersions.tools, options.versions).helm)], options, task);
}
