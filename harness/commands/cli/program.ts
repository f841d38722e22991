// The commands and their help. Each imports its code only when chosen, so that --help is quick.
import { Command, Option } from 'commander';
import { toolVersion } from '../../base/package.js';
import {
  formatOption,
  jobsOption,
  shardOption,
  withClusterFlags,
  withComparedVersions,
  withCrdsFlag,
  withProjectFlags,
  withReportFlags,
} from './flags.js';
import type { CommandAction } from './main.js';

const EXIT_CODES = `
Exit codes:
  0  nothing failed, or for compare, nothing blocks
  1  something did
  2  bad usage, config or input, or nothing to try
  3  the environment failed, or a result is inconclusive`;

const PATHS = [
  '[paths...]',
  "pages, folders, globs, or - for stdin (default: the config's pages, else the root)",
] as const;

export function createProgram(): Command {
  const program = new Command('docprobe')
    .description('Runs the Kubernetes examples in your docs against a real scheduler.')
    .version(toolVersion)
    .addHelpText('after', EXIT_CODES)
    .configureOutput({
      outputError: (text, write) =>
        write(
          `${text
            .trim()
            .replace(/^error/, 'docprobe')
            .replace(/\s+/g, ' ')
            .replace(/[^.)]$/, '$&.')} See --help.\n`,
        ),
    })
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
  const add = (name: string, summary: string, load: () => Promise<CommandAction>): Command =>
    program
      .command(name)
      .description(summary)
      .action(async function (this: Command) {
        await (await import('./main.js')).main(load, this.args, this.opts());
      });
  const trying = (command: Command): Command => withClusterFlags(withCrdsFlag(withReportFlags(command)));

  add(
    'init',
    'write docprobe.yaml and the workflow for this repository',
    async () => (await import('./actions/init.js')).init,
  ).option('--root <dir>', "the repository's root (default: the git work tree, else this folder)");
  withCrdsFlag(
    add(
      'lock',
      'pin the manifests, charts and CRDs that the pages take from elsewhere',
      async () => (await import('./actions/lock.js')).lock,
    )
      .option('--update', 'fetch every entry again, and not only the new ones')
      .addOption(new Option('--check', 'write nothing, and exit 1 if the lock is stale').conflicts('update')),
  );
  trying(
    add('check', 'try every example in the pages', async () => (await import('./actions/check.js')).check)
      .argument(...PATHS)
      .addOption(
        new Option('--watch', 'try again what each save affects').conflicts([
          'shard',
          'baseline',
          'updateBaseline',
          'output',
        ]),
      )
      .option('--baseline <file>', 'pass on the failures that this saved run holds')
      .option('--update-baseline', 'record this run in the baseline')
      .addOption(shardOption())
      .addOption(jobsOption()),
  );
  trying(
    withComparedVersions(
      add('compare', 'show a before/after table', async () => (await import('./actions/compare.js')).compare),
    )
      .usage(
        '[options] BEFORE AFTER | --base REF [paths...] | --kai-versions A,B [paths...] | --kubernetes-versions A,B [paths...]',
      )
      .argument('[paths...]', 'two pages, folders or saved runs; with --base or two versions, the pages to try')
      .option('--base <ref>', 'compare the work tree with where it left this git revision')
      .option('--all', 'with --base, try the unchanged pages too')
      .addOption(shardOption())
      .addOption(jobsOption()),
  );
  withProjectFlags(
    add('list', 'show the examples in the pages, with no cluster', async () => (await import('./actions/list.js')).list)
      .argument(...PATHS)
      .addOption(formatOption(['terminal', 'json'])),
  );
  trying(
    add('fix', 'show the smallest edits that were proved to work', async () => (await import('./actions/fix.js')).fix)
      .argument(...PATHS)
      .option('--write', 'make the edits')
      .addOption(jobsOption()),
  );
  trying(
    add('repro', 'run a bug report, and keep its cluster', async () => (await import('./actions/repro.js')).repro)
      .argument(
        '<files...>',
        "the report's text, or - for stdin; dumps of `kubectl get -o yaml`; a scheduler's snapshot",
      )
      .option('--shrink', 'also write minimal.md: the smallest page with the same answer, under new names')
      .option('--bundle <dir>', 'a new folder for the bundle (default: docprobe-repro, numbered if taken)'),
  );
  trying(
    add(
      'vary',
      'try one example under several values of its fields',
      async () => (await import('./actions/vary.js')).vary,
    )
      .argument('<page:line>', 'the example, by any line of its block')
      .argument('<field=values...>', 'a dotted path and its values, as in spec.resources.cpu.limit=-1,0,unset'),
  );
  withReportFlags(
    add('report', 'merge shards, or convert a report', async () => (await import('./actions/report.js')).report) //
      .argument('<files...>', 'reports saved as JSON'),
  );
  const warm = (): Promise<typeof import('./actions/warm.js')> => import('./actions/warm.js');
  withClusterFlags(withProjectFlags(add('up', 'start a warm cluster for later runs', async () => (await warm()).up)));
  add('down', 'stop the warm cluster, and those that repro kept', async () => (await warm()).down);
  withClusterFlags(
    withProjectFlags(
      add('setup', 'get the programs and check the host', async () => (await import('./actions/setup.js')).setup)
        .option('--clear-cache', 'remove the cached programs, stop the clusters that were left up, and do no more')
        .addOption(formatOption(['terminal', 'json'])),
    ),
  );
  return program;
}
