import { setTimeout as sleep } from 'node:timers/promises';
import { EnvironmentError, messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { NotYet, waitFor } from '../../base/wait.js';
import { Api } from '../../model/kube/api.js';
import { nameOf } from '../../model/kube/objects.js';
import { createObjects } from '../addon-steps.js';
import { type Chart, locateChart } from './charts.js';
import { type Helm, helmInstall } from './helm.js';
import { listHoldups, readLog } from './pods.js';
import { type Check, nodeIsReady } from './ready.js';

const NODE_MS = 2 * 60_000;
/** For each step of an install, which may pull several images over a slow line. */
const STEP_MS = 10 * 60_000;
/** How long a pod may fail to pull or to start. The kubelet tries three or four times in this. */
const STUCK_MS = 90_000;
const POLL_MS = 250;

/** Installs the charts, in order, in the cluster at `helm.access`, and waits until each works. */
export async function installCharts(
  helm: Helm,
  charts: Chart[],
  task: Task,
  stuckMs: number = STUCK_MS,
): Promise<void> {
  const installs: ChartInstall[] = [];
  for (const chart of charts)
    installs.push({ helm, chart, path: await locateChart(chart, helm.folder, task), stuckMs });
  task.progress('Waiting for the node');
  const api = new Api(helm.access, task.signal, task.debug);
  await until('the node to be ready', nodeIsReady, api, NODE_MS);
  for (const { objects = {} } of charts) await createObjects(api, objects);
  for (const each of installs) await install(each, task);
}

interface ChartInstall {
  helm: Helm;
  chart: Chart;
  path: string;
  stuckMs: number;
}

async function install(step: ChartInstall, task: Task): Promise<void> {
  const { helm, chart, path } = step;
  const over = new AbortController();
  const api = new Api(helm.access, AbortSignal.any([task.signal, over.signal]));
  watchPods(step, api, task).catch((error) => over.abort(error));
  try {
    await helmInstall(helm, chart, path, { timeoutMs: STEP_MS, signal: api.signal });
    await until(`${chart.name} to be ready`, chart.isReady, api, STEP_MS);
  } finally {
    over.abort();
  }
}

/** Shows what the install waits for, and throws when a pod stays stuck. Runs until `api` is closed. */
async function watchPods({ chart, stuckMs }: ChartInstall, api: Api, task: Task): Promise<never> {
  const doing = `Installing ${chart.name} ${chart.version}`;
  const stuckSince = new Map<string, number>();
  for (let shown = ''; ; await sleep(POLL_MS * 2, undefined, { signal: api.signal })) {
    const found = await listHoldups(api, chart.namespace).catch(() => []);
    api.signal.throwIfAborted();
    const line = found[0] ? `${doing}: ${found[0].state}` : doing;
    if (line !== shown) task.progress(line);
    shown = line;
    for (const { pod, state } of found.filter((each) => each.stuck)) {
      const since = stuckSince.get(nameOf(pod)) ?? Date.now();
      stuckSince.set(nameOf(pod), since);
      if (Date.now() - since < stuckMs) continue;
      const log = (await readLog(api, pod, 8)).replace(/^(?=.)/gm, '  ');
      const advice = `Check ${chart.versionFlag}, and that the container engine has network access and free memory.`;
      const lines = [`${chart.name} did not start: ${state}`, log && `Its last log lines:\n${log}`, advice];
      throw new EnvironmentError('INSTALL', lines.filter(Boolean).join('\n'));
    }
  }
}

/** A server that is starting fails requests, which is only a reason to wait. */
function until(what: string, check: Check, api: Api, timeoutMs: number): Promise<void> {
  const attempt = (): Promise<NotYet | undefined> => check(api).catch((error) => new NotYet(messageOf(error)));
  return waitFor(what, attempt, { timeoutMs, signal: api.signal, pause: () => sleep(POLL_MS) });
}
