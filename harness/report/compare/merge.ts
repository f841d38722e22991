import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import type { Report, Run } from '../../model/result/schema.js';
import { byPlace, orderRows } from './order.js';

const MAX_NAMED_SHARDS = 10;

/** The report that one machine would have written. A single report that is no shard comes back as it is. */
export function mergeShards(reports: Report[]): Report {
  const sorted = reports.toSorted((a, b) => (shardOf(a)?.index ?? 0) - (shardOf(b)?.index ?? 0));
  const [first] = sorted;
  if (!first) throw new InputError('NO_REPORT', 'There is no report to read. Name a file saved with --format json.');
  if (sorted.length === 1 && !shardOf(first)) return first;

  const runs = sorted.filter((report) => report.kind === 'run');
  const comparisons = sorted.filter((report) => report.kind === 'comparison');
  if (runs.length > 0 && comparisons.length > 0) {
    throw new InputError('SHARD_MISMATCH', 'Runs and comparisons cannot be merged. Name the shards of one command.');
  }
  if (first.kind === 'run') return mergeRuns(first, runs);
  const side = (name: 'before' | 'after'): Run =>
    mergeRuns(
      first[name],
      comparisons.map((comparison) => comparison[name]),
    );
  return {
    ...first,
    before: side('before'),
    after: side('after'),
    rows: orderRows(comparisons.flatMap((c) => c.rows)),
  };
}

function shardOf(report: Report): Run['shard'] {
  return report.kind === 'run' ? report.shard : report.after.shard;
}

function mergeRuns({ shard: _shard, ...first }: Run, runs: Run[]): Run {
  const shards = runs.flatMap((run) => run.shard ?? []);
  if (shards.length < runs.length) {
    throw new InputError('NOT_A_SHARD', 'Only reports made with --shard can be merged. Name a whole report by itself.');
  }
  // A shard that was dealt nothing to try started no cluster.
  const started = runs.filter((run) => run.environment.name !== 'none');
  requireSame(runs, 'numbers of shards', (run) => run.shard?.total, 'Give each the same N in --shard I/N.');
  requireSame(runs, 'commits', (run) => run.revision?.commit, 'Run each on the same commit.');
  requireSame(runs, 'releases of docprobe', (run) => run.toolVersion, 'Run each with the same release.');
  requireSame(runs, 'sets of examples', (run) => run.shard?.of, 'Run each on the same pages, CRDs and config.');
  requireSame(started, 'environments', (run) => run.environment, 'Run each with the same options, on like machines.');
  requireEachOnce(shards);

  const { shard: _own, ...described } = started[0] ?? { ...first, shard: undefined };
  const merged: Run = {
    ...first,
    ...described,
    examples: runs.flatMap((run) => run.examples).sort(byPlace),
  };
  if (first.revision) merged.revision = { ...first.revision, dirty: runs.some((run) => run.revision?.dirty) };
  if (runs.some((run) => run.staleBaseline)) {
    merged.staleBaseline = runs.flatMap((run) => run.staleBaseline ?? []).sort(byPlace);
  }
  return merged;
}

function requireSame(runs: Run[], what: string, pick: (run: Run) => unknown, remedy: string): void {
  const [first] = runs;
  const odd = first && runs.find((run) => !isDeepStrictEqual(pick(run), pick(first)));
  if (!odd) return;
  const [a, b] = [first, odd].map(({ shard }) => `${shard?.index}/${shard?.total}`);
  throw new InputError('SHARD_MISMATCH', `Shards ${a} and ${b} come from different ${what}. ${remedy}`);
}

function requireEachOnce(shards: NonNullable<Run['shard']>[]): void {
  const total = shards[0]?.total ?? 0;
  const stray = shards.find(({ index }) => index > total);
  if (stray) throw new InputError('BAD_SHARD', `There is no shard ${stray.index}/${total}. Leave that file out.`);

  const given = groupBy(shards, ({ index }) => `${index}/${total}`);
  for (const [label, copies] of given) {
    if (copies.length > 1) {
      throw new InputError('SHARD_DOUBLED', `Shard ${label} is given ${copies.length} times. Name each shard once.`);
    }
  }
  const count = total - given.size;
  if (count === 0) return;
  const missing: string[] = [];
  for (let index = 1; missing.length < Math.min(count, MAX_NAMED_SHARDS); index += 1) {
    if (!given.has(`${index}/${total}`)) missing.push(`${index}/${total}`);
  }
  const list = missing.join(', ') + (count > missing.length ? ` and ${count - missing.length} more` : '');
  const subject = count === 1 ? `Shard ${list} is` : `Shards ${list} are`;
  throw new InputError('SHARD_MISSING', `${subject} missing. Run every shard, and name all ${total} files.`);
}

/** Refuses one shard as a side of a comparison, where all that the other shards tried would count as removed. */
export function requireWhole(run: Run, name: string): Run {
  if (!run.shard || run.shard.total === 1) return run;
  const { index, total } = run.shard;
  throw new InputError(
    'SHARD_MISSING',
    `${name} is shard ${index}/${total}. Merge the shards first, with \`docprobe report\`.`,
  );
}
