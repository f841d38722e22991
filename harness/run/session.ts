import pLimit from 'p-limit';
import type { Addons } from '../addons/addons.js';
import { EnvironmentError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Run } from '../model/result/schema.js';
import { type Fixtures, NO_FIXTURES } from '../plan/fixtures.js';
import { isNode } from '../plan/nodes/stub-nodes.js';
import { type Connection, connect } from './connection.js';
import { withNodes } from './environment.js';
import { type InstalledFixtures, installFixtures } from './install-fixtures.js';

interface Open {
  connection: Connection;
  end: AbortController;
  installed?: InstalledFixtures;
}

interface Ready {
  connection: Connection;
  installed: InstalledFixtures;
}

export type Prepared = InstalledFixtures & { environment: Run['environment'] };

/** Holds one cluster at a time, with the fixtures in place. It starts one when first needed, and after a discard. */
export class Session {
  private opening: Promise<Open> | undefined;
  /** Those of the last `prepare`. */
  fixtures: Fixtures = NO_FIXTURES;
  private prepared: Prepared | undefined;
  private wasWarm = false;
  private isClosed = false;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly start: (task: Task) => Promise<Cluster>,
    private readonly addons: Addons,
    readonly task: Task,
  ) {}

  /** Starts the cluster in the background. A failure surfaces when it is needed. */
  warmUp(): void {
    this.open().catch(() => {});
  }

  /** Puts `fixtures` in place of the last ones, for the trials that follow. */
  async prepare(fixtures: Fixtures): Promise<Prepared> {
    if (this.prepared && fixtures.key === this.fixtures.key) return this.prepared;
    [this.fixtures, this.prepared] = [fixtures, undefined];
    const { connection, installed } = await this.ready().catch(async (error) => {
      await this.discard();
      // A warm cluster may have broken while it was idle.
      if (!(error instanceof EnvironmentError) || !this.wasWarm) throw error;
      return this.ready();
    });
    const { description } = connection.cluster;
    const { hasOwnNodes, objects } = installed.snapshot;
    this.prepared = {
      ...installed,
      environment: hasOwnNodes ? withNodes(description, objects.filter(isNode)) : description,
    };
    return this.prepared;
  }

  /** Lets the cluster idle until `wait` ends. */
  async restDuring<T>(wait: Promise<T>): Promise<T> {
    const open = await this.opening?.catch(() => undefined);
    // A cluster that died meanwhile is noticed by the next trial.
    const setIdle = (idle: boolean): unknown => open?.connection.cluster.setIdle?.(idle).catch(() => {});
    await setIdle(true);
    return wait.finally(() => setIdle(false));
  }

  /** Lets go of the cluster, which stays up. */
  async abandon(): Promise<void> {
    (await this.opening)?.end.abort();
    this.opening = undefined;
  }

  /** Restores a warm cluster and leaves it up for the next run. Stops any other. */
  async close(): Promise<void> {
    this.isClosed = true;
    const isWarm = (await this.opening?.catch(() => undefined))?.connection.cluster.release !== undefined;
    try {
      if (!isWarm || this.task.signal.aborted) return await this.discard();
      const open = await this.withoutFixtures();
      await (open.connection.cluster.release?.() ?? this.discard());
      open.end.abort();
      this.opening = undefined;
    } catch {
      await this.discard();
    }
  }

  /** Callers take turns, so that the fixtures of a new cluster are installed once. */
  ready(): Promise<Ready> {
    return this.inTurn(() => this.withFixtures());
  }

  private async withFixtures(): Promise<Ready> {
    // Work that was queued before a failure must not dirty a warm cluster that is being released.
    if (this.isClosed) throw new Error('the session is closed');
    const { connection, installed } = await this.open();
    if (installed?.key === this.fixtures.key) return { connection, installed };
    const open = await this.withoutFixtures();
    open.installed = await installFixtures(open.connection, this.fixtures);
    return { connection: open.connection, installed: open.installed };
  }

  /** The cluster as it was before its fixtures or, if it cannot be made so, a new one. */
  private async withoutFixtures(): Promise<Open> {
    const open = await this.open();
    try {
      await open.installed?.undo();
      open.installed = undefined;
      return open;
    } catch (error) {
      if (!(error instanceof EnvironmentError)) throw error;
      await this.discard();
      return this.open();
    }
  }

  /** Stops a cluster that cannot be trusted. */
  async discard(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    const open = await opening?.catch(() => undefined);
    open?.end.abort(new EnvironmentError('DISCARDED', 'the cluster was stopped'));
    await open?.connection.cluster.stop();
  }

  private open(): Promise<Open> {
    // Work that was queued before a failure must not start a cluster that nobody would stop.
    if (this.isClosed && !this.opening) return Promise.reject(new Error('the session is closed'));
    this.opening ??= this.start(this.task).then(async (cluster) => {
      const end = new AbortController();
      const signal = AbortSignal.any([this.task.signal, end.signal]);
      this.wasWarm = cluster.release !== undefined;
      try {
        return { connection: await connect(cluster, this.addons, { signal, debug: this.task.debug }), end };
      } catch (error) {
        end.abort();
        await cluster.stop();
        throw error;
      }
    });
    return this.opening;
  }
}
