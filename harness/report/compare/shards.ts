import { createHash } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import type { Run } from '../../model/result/schema.js';
import { byCodeUnit } from './order.js';

interface Bin {
  load: number;
  positions: Set<number>;
}

/** Between equal loads, the bin with fewer units is lighter, so that units of no weight are spread too. */
const isLighter = (a: Bin, b: Bin): boolean =>
  a.load === b.load ? a.positions.size < b.positions.size : a.load < b.load;

/**
 * One machine's share of the work, in its original order. `index` counts from 1.
 * The split depends only on keys and weights, so machines agree on it without talking. Shards whose `basis` differs
 * have judged other texts, and do not merge.
 */
export function takeShard<T>(
  units: T[],
  { index, total }: { index: number; total: number },
  describe: (unit: T) => { key: string; weight: number },
  basis: string,
): { units: T[]; shard: NonNullable<Run['shard']> } {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(total) || index < 1 || index > total) {
    throw new InputError('BAD_SHARD', `There is no shard ${index}/${total}. Give --shard I/N, with I from 1 to N.`);
  }
  const heaviestFirst = units
    .map((unit, position) => ({ ...describe(unit), position }))
    .sort((a, b) => b.weight - a.weight || byCodeUnit(a.key, b.key));

  const bins = Array.from({ length: Math.min(total, units.length) }, () => ({ load: 0, positions: new Set<number>() }));
  for (const { weight, position } of heaviestFirst) {
    const lightest = bins.reduce((least, bin) => (isLighter(bin, least) ? bin : least));
    lightest.load += weight;
    lightest.positions.add(position);
  }

  // Weights are in the digest too: with other weights, the same keys are split another way.
  const work = JSON.stringify(heaviestFirst.map(({ key, weight }) => [key, weight]));
  return {
    units: units.filter((_, position) => bins[index - 1]?.positions.has(position)),
    shard: {
      index,
      total,
      of: createHash('sha256')
        .update(work + basis)
        .digest('hex')
        .slice(0, 16),
    },
  };
}
