import { cacheFolder, clearCache } from '../../../base/cache.js';
import { InputError } from '../../../base/errors.js';
import type { Task } from '../../../base/task.js';
import type { ClusterOptions } from '../../../cluster/cluster.js';
import { lacksOfHost } from '../../../cluster/host.js';
import { stopKept } from '../../../cluster/local/kept.js';
import { getLocalPrograms, localVersions } from '../../../cluster/local/programs.js';
import { getTool } from '../../../cluster/programs/tools.js';
import { chooseVersions, defaultVersions } from '../../../cluster/versions.js';
import { NO_FIXTURES } from '../../../plan/fixtures.js';
import { count, plain } from '../../../report/text.js';
import { clusterOptionsOf, openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { print, printBeside } from '../terminal.js';

const textOf = (lines: string[]): string => lines.map((line) => `${plain(line)}\n`).join('');

/** The only sure check of a host is to start a cluster on it. What is plain beforehand is said first, in case that fails. */
export const setup: CommandAction = async (_, flags, task) => {
  if (flags.clearCache) {
    if (Object.keys(flags).some((name) => name !== 'clearCache' && name !== 'format'))
      throw new InputError('USAGE', '--clear-cache does nothing else, so it takes no other flag. Run setup twice.');
    await printBeside(textOf(await clear()), flags, task);
    return 0;
  }
  const project = await openProject([], optionsOf(flags), task);
  const options = clusterOptionsOf(project);
  const lacks = lacksOfHost(options);
  await printBeside(textOf(lacks.flatMap(({ problem, remedy }) => [problem, `  ${remedy}`, ''])), flags, task);

  const { environment } = await withRunner(task, async (runner) =>
    (await runner.sessionFor(project)).prepare(NO_FIXTURES),
  );
  const { crds, ...programs } = await programsFor(options, task);
  const versions = Object.entries(environment.versions).map((entry) => entry.join(' '));
  const lines = [
    ...Object.entries(programs).map(([name, path]) => `${name.padEnd(24)} ${path}`),
    '',
    `A ${environment.name} cluster started and ran a pod: ${versions.join(', ')}.`,
    ...(environment.absent.length > 0 ? [`Absent: ${environment.absent.join('; ')}.`] : []),
  ];
  const json = JSON.stringify({ programs, crds, environment, lacks }, null, 2);
  await print(flags.format === 'json' ? `${json}\n` : textOf(lines), task);
  return 0;
};

/** A cluster that was left up would go on looking for its programs in the cache. */
async function clear(): Promise<string[]> {
  const stopped = await stopKept();
  await clearCache();
  return [
    ...(stopped > 0 ? [`Stopped ${count(stopped, 'cluster')}.`] : []),
    `Cleared ${cacheFolder()}. The next run gets its programs again.`,
  ];
}

/** All that a later run could ask for, so that it needs no network. A --bin-dir may hold only what its user needs. */
async function programsFor(options: ClusterOptions, task: Task): Promise<Record<string, string>> {
  const { k3s } = chooseVersions(defaultVersions.k3s, options.versions);
  const kubernetes = options.env === 'k3s' ? k3s : localVersions(options).kubernetes;
  const tool = (name: 'helm' | 'kubectl'): Promise<string> => getTool(name, kubernetes, options, task);
  if (options.binDir !== undefined)
    return options.env === 'k3s' ? { helm: await tool('helm') } : getLocalPrograms(options, task);
  const programs = options.env === 'k3s' ? {} : await getLocalPrograms(options, task, true);
  return { ...programs, kubectl: await tool('kubectl'), helm: await tool('helm') };
}
