import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../../../base/scratch.js';
import type { Task } from '../../../base/task.js';
import type { Cluster, Kept } from '../../../cluster/cluster.js';
import { kubeconfigOf } from '../../../model/kube/kubeconfig.js';
import { exitCodeOf } from '../../../report/compare/exit-code.js';
import { plain, shellWord } from '../../../report/text.js';
import { openProject } from '../../check/project.js';
import { withRunner } from '../../check/runner.js';
import { bundleFiles } from '../../repro/bundle.js';
import { reproduce } from '../../repro/repro.js';
import type { Shrunk } from '../../repro/shrink/shrink.js';
import { shrink } from '../../repro/shrink/shrink.js';
import { bundleFolder, writeBundle } from '../../repro/write-bundle.js';
import { commandLine } from '../command-line.js';
import { optionsOf } from '../flags.js';
import type { CommandAction } from '../main.js';
import { emit, outletOf, requireWritable } from '../output.js';
import { printBeside } from '../terminal.js';

const SHOWN_EVENTS = 20;

export const repro: CommandAction = async (paths, flags, task) => {
  const project = await openProject(paths, optionsOf(flags), task);
  bundleFolder(project.root, flags.bundle);
  requireWritable(flags, outletOf(project, flags));
  const say = (lines: string[]): Promise<void> => printBeside(`\n${lines.map(plain).join('\n')}\n`, flags, task);

  return withRunner(
    task,
    async (runner) => {
      const reproduction = await reproduce(runner, project);
      const { run, events, cluster } = reproduction;
      await emit(
        { ...run, command: commandLine('repro', paths, flags) },
        flags,
        outletOf(project, flags, runner),
        task,
      );
      const supplied = [...new Set(run.examples.flatMap(({ standIns = [] }) => standIns))];
      if (supplied.length > 0) await say([`Supplied, since the report takes it for granted: ${supplied.join('; ')}`]);
      if (events.length > 0) await say(['Events:', ...events.slice(-SHOWN_EVENTS).map((line) => `  ${line}`)]);
      const files = bundleFiles(reproduction);
      const isWaiting = reproduction.states.some(({ phase }) => phase === 'blocked');
      const shrunk =
        flags.shrink && isWaiting ? await runner.restDuring(shrink(reproduction, project, task)) : undefined;
      if (shrunk) files.set('minimal.md', shrunk.page);
      const { folder, archive } = writeBundle(project.root, flags.bundle, files);
      if (flags.shrink)
        await say([shrunk ? describeShrunk(shrunk, folder) : 'No pod waits, so there is nothing to shrink.']);
      await say([`Bundle: ${archive} (unpacked in ${folder})`]);
      task.signal.throwIfAborted();
      const kept = await cluster?.keep?.();
      if (kept) {
        await (await runner.sessionFor(project)).abandon();
        await say(howToReach(kept));
      } else if (cluster) {
        await hold(cluster, say, task);
      }
      const code = exitCodeOf(run);
      const hasShownAnything = run.examples.some(({ outcome }) => outcome && outcome !== 'accepted');
      if (code !== 0 || hasShownAnything) return code;
      task.notice(
        'docprobe: no pod was tried, so nothing was reproduced. Add the workload to the report, or see its skip.',
      );
      return 2;
    },
    { purpose: 'person' },
  );
};

function describeShrunk({ count, isProved }: Shrunk, folder: string): string {
  const proof = isProved ? '`docprobe check` passes on it' : 'it is not proved under those';
  return `Shrunk to ${count} objects, with new names: ${join(folder, 'minimal.md')}; ${proof}. The rest of the bundle has the reporter's names.`;
}

function howToReach({ kubeconfig, kubectl, lifeMs }: Kept): string[] {
  return [
    `The cluster stays up for ${lifeMs / 3_600_000} hours, or until \`docprobe down\`:`,
    `  export KUBECONFIG=${shellWord(kubeconfig)}`,
    `  ${shellWord(kubectl)} get pods --all-namespaces`,
  ];
}

/** A cluster that cannot outlive docprobe is held in the foreground, if there is a person to use it. */
async function hold({ access }: Cluster, say: (lines: string[]) => Promise<void>, { signal }: Task): Promise<void> {
  if (!process.stderr.isTTY) return say(['This environment keeps its cluster only while repro runs in a terminal.']);
  await withScratch(async (folder) => {
    writeFileSync(join(folder, 'config'), kubeconfigOf(access));
    await say(['The cluster stays up until Ctrl-C:', `  export KUBECONFIG=${shellWord(join(folder, 'config'))}`]);
    if (!signal.aborted) await once(signal, 'abort');
  });
}
