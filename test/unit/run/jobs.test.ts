import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { EnvironmentError } from '../../../harness/base/errors.js';
import { defaultJobs, Jobs } from '../../../harness/run/jobs.js';
import type { Session } from '../../../harness/run/session.js';
import { recordingTask } from '../../support/recording-task.js';

const ITEMS = [1, 2, 3, 4, 5, 6];
const sessionThat = (prepare = async () => {}) => ({ prepare, task: recordingTask() }) as unknown as Session;

it.each([
  [2, 64e9, 1000, 1],
  [8, 64e9, 1000, 4],
  [8, 5e9, 1000, 2],
  [8, 64e9, 30, 1],
  [1, 1e9, 0, 1],
])('%i cores and %i bytes, for %i batches, run %i jobs', (cores, bytes, batches, jobs) => {
  expect(defaultJobs(batches, cores, bytes)).toBe(jobs);
});

describe('jobs', () => {
  it('leave the work to the rest when a cluster does not start, and say so', async () => {
    const [first, broken] = [
      sessionThat(),
      sessionThat(() => Promise.reject(new EnvironmentError('START', 'no room'))),
    ];
    const jobs = new Jobs(
      first,
      () => 2,
      () => broken,
    );
    const done: [boolean, number][] = [];
    await jobs.forEach(ITEMS, async (session, item) => void done.push([session === first, item]));
    expect(done).toEqual(ITEMS.map((item) => [true, item]));
    expect(broken.task).toMatchObject({ lines: [expect.stringContaining('no room')] });
  });

  it('take no more work after an error, and throw it only once all have stopped', async () => {
    const [begun, ended]: number[][] = [[], []];
    const work = async (_: Session, item: number): Promise<void> => {
      begun.push(item);
      await nextTurn();
      if (item === 1) throw new Error('first');
      await nextTurn();
      ended.push(item);
    };
    await expect(new Jobs(sessionThat(), () => 2, sessionThat).forEach(ITEMS, work)).rejects.toThrow('first');
    expect([begun, ended]).toEqual([[1, 2], [2]]);
  });
});
