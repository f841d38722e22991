import { afterAll } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import type { Task } from '../../harness/base/task.js';
import type { Cluster } from '../../harness/cluster/cluster.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { checkProject } from '../../harness/commands/check/check.js';
import { openProject } from '../../harness/commands/check/project.js';
import { Runner } from '../../harness/commands/check/runner.js';
import type { Result } from '../../harness/model/result/schema.js';
import { Session } from '../../harness/run/session.js';
import { type Files, folderWith } from './folder.js';
import { LOCAL } from './options.js';

/** One real cluster for the tests of a file or suite. It starts when first needed, and is never the warm one. */
export function useCluster(
  start = (task: Task): Promise<Cluster> => startLocal(LOCAL, task),
  addons = builtInAddons(LOCAL.addons),
) {
  const task = { signal: new AbortController().signal, progress() {}, notice() {} };
  /** Every cluster so far: more than one means that one was replaced. */
  const clusters: Cluster[] = [];
  const session = new Session(
    async () => {
      clusters.push(await start(task));
      return clusters.at(-1) as Cluster;
    },
    addons,
    task,
  );
  /** A new runner remembers no trial, so it runs each one. */
  const newRunner = (): Runner => new Runner(task, { session });
  afterAll(() => session.close());

  /** The results of page.md, with `files` beside it. docprobe.yaml among them is the config. */
  async function tryPage(markdown: string | Uint8Array, files: Files = {}): Promise<Result[]> {
    const root = folderWith({ ...files, 'page.md': markdown });
    return (await checkProject(newRunner(), await openProject([`${root}/page.md`], { root }, task))).examples;
  }
  return { tryPage, newRunner, clusters, session };
}
