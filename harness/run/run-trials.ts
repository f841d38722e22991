// Many trials on a session's cluster: each once, in waves, with a retry where the cluster broke.
import type { Cluster, Exit, Task } from '../cluster/cluster.js';
import { EnvironmentError } from '../errors.js';
import type { Step, Trial } from '../plan/trial.js';
import { Ledger } from './ledger.js';
import type { Observation, StageObservation } from './observation.js';
import { reset } from './reset.js';
import type { Rig } from './rig.js';
import { runStages } from './run-trial.js';
import type { Prepared, Session } from './session.js';
import { toWaves } from './waves.js';

/** After this many trials in a row have each broken two clusters, the machine is at fault and the rest are not tried. */
const GIVE_UP_AFTER = 3;

const stepsOf = (trial: Trial): Step[][] => trial.stages.map(({ steps }) => steps);

/** One observation for each trial. `known` gains what is seen, so that equal trials are run once. */
export async function runTrials(
  session: Session,
  { key: fixtures, room }: Prepared,
  trials: Trial[],
  known: Map<string, Observation>,
): Promise<Observation[]> {
  const keys = new Map(trials.map((trial) => [trial, keyOf(fixtures, trial)]));
  const fresh = new Map([...keys].flatMap(([trial, key]) => (known.has(key) ? [] : [[key, trial] as const])));
  const broken = new Map<string, Observation>();
  const failures: string[] = [];
  let done = 0;
  for (const wave of toWaves([...fresh.values()], room)) {
    const { place, heading } = wave[0]?.stages[0]?.example ?? {};
    session.task.progress(`Trying ${done + 1} of ${fresh.size}: ${place?.file}:${place?.line} ${heading}`);
    for (const [index, observation] of (await runWithRetry(session, wave, failures)).entries()) {
      (observation.broken ? broken : known).set(keys.get(wave[index] as Trial) ?? '', observation);
    }
    done += wave.length;
  }
  return [...keys.values()].map((key) => (known.get(key) ?? broken.get(key)) as Observation);
}

/** Runs a trial and leaves the cluster as it then is, for the caller to keep. */
export async function runAndLeave(session: Session, trial: Trial): Promise<{ observation: Observation; rig: Rig }> {
  const { rig } = await session.ready();
  const stages: StageObservation[] = [];
  try {
    for await (const stage of runStages(stepsOf(trial), rig, new Ledger(), true)) stages.push(stage);
    return { observation: { stages }, rig };
  } catch (error) {
    return { observation: { stages: [], broken: { message: causeOf(error, session.task), isCrash: false } }, rig };
  }
}

function keyOf(fixtures: string, trial: Trial): string {
  const essence = ({ role, mode, skip, call }: Step): unknown => [role, mode, !skip, { ...call, manifest: undefined }];
  return JSON.stringify([fixtures, stepsOf(trial).map((steps) => steps.map(essence))]);
}

/** `failures` holds the causes of the latest trials in a row that broke two clusters. */
async function runWithRetry(session: Session, wave: Trial[], failures: string[]): Promise<Observation[]> {
  const notTried = (): Observation => ({
    stages: [],
    broken: { message: `not tried, since clusters kept failing: ${failures.at(-1)}`, isCrash: false },
  });
  if (failures.length >= GIVE_UP_AFTER) return wave.map(notTried);
  const first = await runWave(session, wave);
  if (!first[0]?.broken) {
    failures.length = 0;
    return first;
  }
  const retried: Observation[] = [];
  for (const trial of wave) {
    if (failures.length >= GIVE_UP_AFTER) break;
    const [second] = (await runWave(session, [trial])) as [Observation];
    if (second.broken) second.broken.isCrash &&= first[0].broken.isCrash;
    if (second.broken && !second.broken.isCrash) failures.push(second.broken.message);
    else failures.length = 0;
    retried.push(second.broken?.isCrash === false ? { ...second, stages: [] } : second);
  }
  return wave.map((_, index) => retried[index] ?? notTried());
}

async function runWave(session: Session, wave: Trial[]): Promise<Observation[]> {
  let cluster: Cluster | undefined;
  const runs = wave.map((trial) => ({ trial, stages: [] as StageObservation[] }));
  try {
    const { rig, furnished } = await session.ready();
    cluster = rig.cluster;
    const ledger = new Ledger();
    await Promise.all(
      runs.map(async ({ trial, stages }) => {
        for await (const stage of runStages(stepsOf(trial), rig, ledger)) stages.push(stage);
      }),
    );
    rig.api.signal.throwIfAborted();
    // What was seen stands, even if the cluster cannot be made clean for the next trial.
    await reset(rig, ledger, furnished.pods).catch(() => session.discard());
    return runs.map(({ stages }) => ({ stages }));
  } catch (error) {
    const message = causeOf(error, session.task);
    const isCrash = cluster?.exits().some(isSchedulerPanic) ?? false;
    session.task.progress(`The cluster failed: ${message}`);
    await session.discard();
    // A crash that comes after the last observation is laid to the last stage.
    return runs.map(({ trial, stages }) => ({
      stages: stages.slice(0, trial.stages.length - 1),
      broken: { message, isCrash },
    }));
  }
}

function causeOf(error: unknown, { signal }: Task): string {
  signal.throwIfAborted();
  if (error instanceof EnvironmentError) return error.message;
  throw error;
}

/** Go also panics when the machine has no more memory or threads, which is no fault of a page. */
function isSchedulerPanic({ name, signal, log }: Exit): boolean {
  const isStarved = /out of memory|cannot allocate memory|failed to create new OS thread/.test(log);
  return name.includes('-scheduler') && !signal && /^(panic|fatal error):/m.test(log) && !isStarved;
}
