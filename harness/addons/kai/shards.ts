import { codeOf, EnvironmentError } from '../../base/errors.js';
import { stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Process, Processes } from '../../cluster/cluster.js';
import type { KubeObject } from '../../model/kube/types.js';
import type { ObjectState, Observer, ObserverContext, Stored } from '../observer.js';
import { KAI } from './messages.js';
import { isConfig, isShard, SCHEDULER_NAME } from './objects.js';
import { CONFIG_NAME } from './operator-config.js';
import { ShardRenderer } from './render-shard.js';
import { diagnoseDropped, diagnoseFailure, safeToRun } from './shard-settings.js';

/** Each is a process of some 70 MB. */
const MOST_SCHEDULERS = 6;

/** The cluster's own scheduler, in environments/addons/kai.yaml. */
const INSTALLED = 'kai-scheduler';

interface Shard extends Stored {
  state: ObjectState;
  scheduler?: Process;
}

const shardNameOf = (object: KubeObject): string => (isConfig(object) ? 'default' : object.metadata.name);

/** A pod of the default pool has no label. */
const poolServedBy = (shard: KubeObject): string | undefined =>
  stringAt(shard, 'spec', 'partitionLabelValue') || undefined;

/** Runs the scheduler that KAI's operator renders for each SchedulingShard or Config, as a kubelet would. */
export class ShardObserver implements Observer {
  readonly name = 'kai-shards';
  private readonly byPath = new Map<string, Shard>();
  /** One shard is rendered at a time. */
  private turn: Promise<unknown> = Promise.resolve();

  private readonly renderer: ShardRenderer;

  constructor(private readonly context: ObserverContext & { processes: Processes }) {
    this.renderer = new ShardRenderer(context.api, context.processes);
  }

  handles(object: KubeObject): boolean {
    return isShard(object) || (isConfig(object) && object.metadata.name === CONFIG_NAME);
  }

  read(stored: Stored): Promise<ObjectState> {
    const state = this.turn.then(() => this.stateOf(stored));
    this.turn = state.catch(() => {});
    return state;
  }

  async confirm(): Promise<undefined> {}

  async reset(): Promise<void> {
    for (const { path, object } of this.byPath.values()) {
      if ((await this.context.api.get(path))?.metadata.uid !== object.metadata.uid) await this.stop(path);
    }
  }

  private async stateOf({ object, path }: Stored): Promise<ObjectState> {
    const known = this.byPath.get(path);
    if (known?.object === object) return known.state;
    await this.stop(path);
    const shard: Shard = {
      object,
      path,
      state: { observer: this.name, object, phase: 'ready', message: '', pods: [] },
    };
    this.byPath.set(path, shard);
    return Object.assign(shard.state, await this.start(shard));
  }

  private async start(shard: Shard): Promise<Partial<ObjectState>> {
    const { processes } = this.context;
    const { object } = shard;
    const failure = (who: string, message: string): Partial<ObjectState> => ({
      phase: 'failed',
      message,
      diagnoses: [diagnoseFailure(object, who, message)],
    });
    if (this.byPath.size > MOST_SCHEDULERS)
      return { phase: 'blocked', message: `at most ${MOST_SCHEDULERS} shards are run` };
    // A Config is tried through the default shard, and a later one of the two replaces the earlier one's scheduler.
    const shardName = shardNameOf(object);
    for (const other of this.byPath.values()) {
      if (other !== shard && shardNameOf(other.object) === shardName) await other.scheduler?.end();
    }
    const rendered = await this.renderer.render(shardName);
    if (typeof rendered === 'string') return failure("KAI's operator cannot render it", rendered);

    const { args, config, withheld } = safeToRun(object, rendered);
    const name = `kai-shard-${object.metadata.uid}`;
    const files = { [`${name}.yaml`]: config };
    shard.scheduler = await processes.start({
      name,
      program: 'scheduler',
      args: [...args, `--scheduler-conf=${name}.yaml`],
      files,
    });
    await this.yieldDefaultPool();
    const { scheduler } = shard;
    const silence = await this.awaitAnswer(shard, scheduler);
    const log = await scheduler.log();
    if (scheduler.exit?.signal)
      throw new EnvironmentError('PROCESS_EXITED', `${name} was ended by ${scheduler.exit.signal}`);
    // The scheduler may have exited since `log` was read, which then lacks its last words.
    if (scheduler.exit) return failure('its scheduler exits', complaintIn(scheduler.exit.log));
    if (silence) {
      await scheduler.end();
      await this.yieldDefaultPool();
      return { phase: 'blocked', message: silence };
    }
    const note = withheld.length > 0 ? `ran without ${withheld.join(' and ')}` : undefined;
    return { diagnoses: diagnoseDropped(object, rendered, log), note };
  }

  /** Waits until the scheduler answers a canary, or exits. Resolves to what was seen if it does neither. */
  private async awaitAnswer({ object }: Shard, scheduler: Process): Promise<string | undefined> {
    const { api, passCanary } = this.context;
    await api.until('the scheduler to begin a cycle', async () =>
      scheduler.exit || KAI.cycle.pattern.test(await scheduler.log()) ? undefined : new NotYet('it has logged none'),
    );
    if (scheduler.exit) return void (await this.yieldDefaultPool());
    return passCanary(SCHEDULER_NAME, poolServedBy(object)).then(
      () => undefined,
      (error) => {
        if (codeOf(error) !== 'TIMEOUT') throw error;
        return 'its scheduler runs, but does not place an empty pod';
      },
    );
  }

  private async stop(path: string): Promise<void> {
    const shard = this.byPath.get(path);
    this.byPath.delete(path);
    if (!shard?.scheduler) return;
    await shard.scheduler.end();
    await this.yieldDefaultPool();
  }

  /** The installed scheduler rests while a shard's serves the default pool. */
  private yieldDefaultPool(): Promise<void> {
    const isTaken = [...this.byPath.values()].some(
      ({ object, scheduler }) => scheduler && !scheduler.exit && !poolServedBy(object),
    );
    return this.context.processes.setPaused(INSTALLED, isTaken);
  }
}

/** A bad flag is named on the first line, above the usage, and anything else on the last. */
function complaintIn(log: string): string {
  const lines = log.trim().split('\n');
  return (lines.find((line) => line.startsWith('invalid argument')) ?? lines.at(-1) ?? '').slice(0, 500);
}
