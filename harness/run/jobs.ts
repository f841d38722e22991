import { availableParallelism } from 'node:os';
import { EnvironmentError } from '../base/errors.js';
import type { Session } from './session.js';

/** One cluster keeps two cores busy, and with every add-on takes this much memory. */
const [CORES_PER_JOB, BYTES_PER_JOB] = [2, 2e9];

/** One process drives all the clusters, and cannot keep more than these busy. */
const MOST_BY_DEFAULT = 4;

/** About as many batches as are run in the time that a cluster takes to start. */
const BATCHES_PER_START = 20;

/** How many local clusters are worth starting for so many batches. */
export function defaultJobs(
  batches: number,
  cores = availableParallelism(),
  bytes = process.availableMemory(),
): number {
  const limits = [cores / CORES_PER_JOB, bytes / BYTES_PER_JOB, batches / BATCHES_PER_START, MOST_BY_DEFAULT];
  return Math.max(1, Math.floor(Math.min(...limits)));
}

/** Shares work between a session and as many more like it as are wanted. Those start when there is work for them. */
export class Jobs {
  private readonly others: Session[] = [];

  constructor(
    readonly first: Session,
    private readonly wantedFor: (items: number) => number = () => 1,
    private readonly newSession: () => Session = () => first,
  ) {}

  async forEach<T>(items: T[], work: (session: Session, item: T) => Promise<void>): Promise<void> {
    const count = Math.min(this.wantedFor(items.length), items.length);
    while (this.others.length < count - 1) this.others.push(this.newSession());
    const queue = items.toReversed();
    const drain = async (session: Session): Promise<void> => {
      try {
        if (session !== this.first && !(await this.isReady(session))) return;
        for (let item = queue.pop(); item !== undefined; item = queue.pop()) await work(session, item);
      } catch (error) {
        queue.length = 0;
        throw error;
      }
    };
    // Every job must be over before an error is thrown, or one could start a cluster after the last is closed.
    const outcomes = await Promise.allSettled([this.first, ...this.others].slice(0, count).map(drain));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  restDuring<T>(wait: Promise<T>): Promise<T> {
    return [this.first, ...this.others].reduce((resting, session) => session.restDuring(resting), wait);
  }

  async close(): Promise<void> {
    await Promise.all([this.first, ...this.others].map((session) => session.close()));
  }

  private async isReady(session: Session): Promise<boolean> {
    try {
      await session.prepare(this.first.fixtures);
      return true;
    } catch (error) {
      if (!(error instanceof EnvironmentError)) throw error;
      session.task.notice(`One job fewer is run, since its cluster failed: ${error.message}`);
      return false;
    }
  }
}
