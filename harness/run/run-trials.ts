// Many trials on the clusters of some jobs: each once, in batches, with a retry where the cluster broke.

import { codeOf } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { Cluster, Exit } from '../cluster/cluster.js';
import { GO } from '../cluster/messages.js';
import { isClusterFailure } from '../cluster/programs/program-error.js';
import { isNode } from '../plan/nodes/stub-nodes.js';
import type { Step, Trial } from '../plan/trial.js';
import { toBatches } from './batches.js';
import { Cleaner } from './cleaner.js';
import type { Jobs } from './jobs.js';
import type { Observation, StageObservation } from './observation.js';
import { makeRoom } from './room.js';
import { runStages } from './run-stages.js';
import type { Prepared, Session } from './session.js';

/** After this many trials in a row have each seen two clusters go down, the machine is at fault and the rest are not tried. */
const GIVE_UP_AFTER = 3;

const stepsOf = (trial: Trial): Step[][] => trial.stages.map(({ steps }) => steps);

/** One observation for each trial. `known` gains what is seen, so that equal trials are run once. */
export async function runTrials(
  jobs: Jobs,
  { key: fixtures, room }: Prepared,
  trials: Trial[],
  known: Map<string, Observation>,
  keepsPartial = false,
): Promise<Observation[]> {
  const keys = new Map(trials.map((trial) => [trial, trialKey(fixtures, trial)]));
  const fresh = new Map([...keys].flatMap(([trial, key]) => (known.has(key) ? [] : [[key, trial] as const])));
  const broken = new Map<string, Observation>();
  const failures: string[] = [];
  let begun = 0;
  const runAll = jobs.forEach(toBatches([...fresh.values()], room), async (session, batch) => {
    session.task.signal.throwIfAborted();
    const { place, heading } = batch[0]?.stages[0]?.example ?? {};
    session.task.progress(`Trying ${begun + 1} of ${fresh.size}: ${place?.file}:${place?.line} ${heading}`);
    session.task.debug?.(`trying ${batch.map(({ stages }) => stages[0]?.example.id).join(', ')}`);
    begun += batch.length;
    for (const [index, observation] of (await runWithRetry(session, batch, failures)).entries()) {
      (observation.broken ? broken : known).set(keys.get(batch[index] as Trial) ?? '', observation);
    }
  });
  await runAll.catch((error) => {
    if (!keepsPartial || !jobs.first.task.signal.aborted || known.size === 0) throw error;
  });
  const interrupted: Observation = { stages: [], broken: { message: 'the run was interrupted before it', by: 'user' } };
  return [...keys.values()].map((key) => known.get(key) ?? broken.get(key) ?? interrupted);
}

/** Runs a trial and leaves the cluster as it then is, for a person to look at. */
export async function runAndLeave(session: Session, trial: Trial): Promise<Observation> {
  const { connection, installed } = await session.ready();
  const stages: StageObservation[] = [];
  try {
    await installed.provideFor();
    await connection.nodes.use(Boolean(trial.isOnRealNode));
    for await (const stage of runStages(stepsOf(trial), connection, new Cleaner(connection, installed.pods), true))
      stages.push(stage);
    return { stages };
  } catch (error) {
    return { stages: [], broken: { message: causeOf(error, session.task), by: 'cluster' } };
  }
}

/** Equal for trials that send the same, and so show the same. */
export function trialKey(fixtures: string, trial: Trial): string {
  return JSON.stringify([
    fixtures,
    stepsOf(trial).map((steps) => steps.map(essenceOf)),
    ...(trial.isOnRealNode ? ['real'] : []),
  ]);
}

function essenceOf({ role, mode, skip, call, watch, replaces }: Step): unknown {
  return [role, mode, !skip, watch, { ...call, manifest: undefined, replaces }];
}

/** A command that is only checked gets no further than the gateway, so nothing need be started for it. */
function reachingCluster(trial: Trial): Step[] {
  return stepsOf(trial).flatMap((steps) => steps.filter(({ call }) => call.verb !== 'check'));
}

/** `failures` holds the causes of the latest trials in a row that broke two clusters. */
async function runWithRetry(session: Session, batch: Trial[], failures: string[]): Promise<Observation[]> {
  const notTried = (): Observation => ({
    stages: [],
    broken: { message: `not tried, since clusters kept failing: ${failures.at(-1)}`, by: 'cluster' },
  });
  if (failures.length >= GIVE_UP_AFTER) return batch.map(notTried);
  const first = await runBatch(session, batch);
  if (!first[0]?.broken) {
    failures.length = 0;
    return first;
  }
  const retried: Observation[] = [];
  for (const trial of batch) {
    if (failures.length >= GIVE_UP_AFTER) break;
    const [second] = (await runBatch(session, [trial])) as [Observation];
    if (second.broken?.by === 'crash' && first[0].broken.by !== 'crash') second.broken.by = 'cluster';
    if (second.broken?.by === 'cluster') failures.push(second.broken.message);
    else failures.length = 0;
    retried.push(second.broken && second.broken.by !== 'crash' ? { ...second, stages: [] } : second);
  }
  return batch.map((_, index) => retried[index] ?? notTried());
}

async function runBatch(session: Session, batch: Trial[]): Promise<Observation[]> {
  let cluster: Cluster | undefined;
  const runs = batch.map((trial) => ({ trial, stages: [] as StageObservation[] }));
  try {
    const { connection, installed } = await session.ready();
    cluster = connection.cluster;
    await installed.provideFor(JSON.stringify(batch.flatMap(reachingCluster).map(essenceOf)));
    await connection.nodes.use(batch.some(({ isOnRealNode }) => isOnRealNode));
    const cleaner = new Cleaner(connection, installed.pods);
    await makeRoom(batch, installed.snapshot.objects.find(isNode), connection.api, cleaner);
    await Promise.all(
      runs.map(async ({ trial, stages }) => {
        for await (const stage of runStages(stepsOf(trial), connection, cleaner)) stages.push(stage);
      }),
    );
    connection.api.signal.throwIfAborted();
    // What was seen stands, even if the cluster cannot be made clean for the next trial.
    await cleaner.run().catch(() => session.discard());
    return runs.map(({ stages }) => ({ stages }));
  } catch (error) {
    const message = causeOf(error, session.task);
    const isTimeout = cluster !== undefined && !cluster.failed.aborted && codeOf(error) === 'TIMEOUT';
    const by = cluster?.exits().some(isSchedulerPanic) ? 'crash' : isTimeout ? 'timeout' : 'cluster';
    session.task.progress(`The cluster failed: ${message}`);
    await session.discard();
    // A crash that comes after the last observation is laid to the last stage.
    return runs.map(({ trial, stages }) => ({
      stages: stages.slice(0, trial.stages.length - 1),
      broken: { message, by },
    }));
  }
}

function causeOf(error: unknown, { signal }: Task): string {
  signal.throwIfAborted();
  if (isClusterFailure(error)) return error.message;
  throw error;
}

/** Go also panics when the machine has no more memory or threads, which is no fault of a page. */
function isSchedulerPanic({ isScheduler, signal, log }: Exit): boolean {
  return Boolean(isScheduler) && !signal && GO.panic.pattern.test(log) && !GO.starved.pattern.test(log);
}
