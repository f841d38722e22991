import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Report, Result, Run } from '../../../../harness/model/result/schema.js';
import { compare } from '../../../../harness/report/compare/compare.js';
import { mergeShards } from '../../../../harness/report/compare/merge.js';
import { byPlace } from '../../../../harness/report/compare/order.js';
import { takeShard } from '../../../../harness/report/compare/shards.js';
import { examplesOn, runOf, SEED } from './results.js';

const NONE = { name: 'none', versions: {}, simulated: [], absent: [] };
const totals = fc.integer({ min: 1, max: 5 });
const shardsOf = (total: number) => Array.from({ length: total }, (_, index) => ({ index: index + 1, total }));

function holding(examples: Result[], shard?: Run['shard']): Run {
  return runOf([], {
    examples: examples.toSorted(byPlace),
    revision: { commit: 'abc', dirty: false },
    ...(examples.length === 0 && { environment: NONE }),
    ...(shard && { shard }),
  });
}

describe('takeShard', () => {
  it('deals each unit once, evenly, in its order, and alike for any input order', () => {
    const unitLists = fc.uniqueArray(fc.record({ key: fc.string(), weight: fc.nat(9) }), { selector: (u) => u.key });
    const property = fc.property(unitLists, totals, (units, total) => {
      const dealt = shardsOf(total).map((shard) => {
        const taken = takeShard(units, shard, (unit) => unit, '');
        const reversed = takeShard(units.toReversed(), shard, (unit) => unit, '');
        expect(reversed).toEqual({ ...taken, units: taken.units.toReversed() });
        return taken.units;
      });
      expect(
        dealt
          .flat()
          .map(({ key }) => key)
          .sort(),
      ).toEqual(units.map(({ key }) => key).sort());
      const loads = dealt.map((share) => share.reduce((sum, { weight }) => sum + weight, 0));
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(0, ...units.map((u) => u.weight)));
    });
    fc.assert(property, SEED);
  });

  it('gives other work another digest', () => {
    const digest = (keys: string[]) =>
      takeShard(keys, { index: 1, total: 2 }, (key) => ({ key, weight: 1 }), '').shard.of;
    expect(digest(['a', 'b'])).not.toBe(digest(['a', 'c']));
  });

  it.each([0, 3, 1.5])('refuses shard %d of 2', (index) => {
    expect(() => takeShard([], { index, total: 2 }, (unit) => unit, '')).toThrow('I from 1 to N');
  });
});

describe('mergeShards', () => {
  it('gives the whole run', () => {
    const property = fc.property(examplesOn('a.md', 'B.md', 'é.md'), totals, (fields, total) => {
      const { examples } = runOf(fields);
      const shards = shardsOf(total)
        .map((shard) => takeShard(examples, shard, ({ id }) => ({ key: id, weight: 1 }), ''))
        .map(({ units, shard }) => holding(units, shard));
      expect(mergeShards(shards.reverse())).toStrictEqual(holding(examples));
    });
    fc.assert(property, SEED);
  });

  it('gives the whole comparison, however pages were renamed', () => {
    const pages = ['a', 'b', 'c', 'd'];
    const orders = fc.shuffledSubarray(pages, { minLength: pages.length });
    const property = fc.property(
      examplesOn(...pages),
      examplesOn(...pages),
      orders,
      totals,
      (olds, nexts, to, total) => {
        const renames = new Map(pages.map((page, index) => [page, to[index] ?? page]));
        // The gate keeps pages between which examples move in one shard, so here each page has examples of its own.
        const ownedBy = (page: string, result: Result) => ({
          ...result,
          text: result.text && `${result.text} ${page}`,
          objects: [page],
        });
        const before = runOf(olds).examples.map((result) => ownedBy(renames.get(result.page), result));
        const after = runOf(nexts).examples.map((result) => ownedBy(result.page, result));
        const shards = shardsOf(total).map((which) => {
          const { units, shard } = takeShard([...renames], which, ([key]) => ({ key, weight: 1 }), '');
          const side = (all: Result[], at: 0 | 1) => all.filter(({ page }) => units.some((unit) => unit[at] === page));
          return compare(holding(side(before, 0), shard), holding(side(after, 1), shard), renames);
        });
        expect(mergeShards(shards.reverse())).toStrictEqual(compare(holding(before), holding(after), renames));
      },
    );
    fc.assert(property, SEED);
  });

  const part = (index: number, fields: Partial<Run> = {}, total = 2): Run =>
    runOf([], { shard: { index, total, of: 'digest' }, ...fields });

  it('returns a whole report as it is', () => {
    const run = runOf([{}]);
    expect(mergeShards([run])).toBe(run);
  });

  it('gathers stale baseline entries', () => {
    const [a, b] = [
      { page: 'a', line: 1, heading: '' },
      { page: 'b', line: 1, heading: '' },
    ];
    const merged = mergeShards([part(1, { staleBaseline: [b] }), part(2, { staleBaseline: [a] })]);
    expect(merged).toMatchObject({ staleBaseline: [a, b] });
  });

  it.each<[string, Report[]]>([
    ['no report', []],
    ['Shard 2/2 is missing', [part(1)]],
    ['and 999999989 more are missing', [part(1, {}, 1e9)]],
    ['Shard 1/2 is given 2 times', [part(1), part(1), part(2)]],
    ['no shard 3/2', [part(1), part(3)]],
    ['Only reports made with --shard', [part(1), runOf([])]],
    ['Runs and comparisons', [part(1), compare(part(2), part(2))]],
    ['different numbers of shards', [part(1), part(2, {}, 3)]],
    ['different commits', [part(1), part(2, { revision: { commit: 'def', dirty: false } })]],
    ['different releases', [part(1), part(2, { toolVersion: '2.0.0' })]],
    ['different sets of examples', [part(1), part(2, { shard: { index: 2, total: 2, of: 'other' } })]],
    ['different environments', [part(1), part(2, { environment: { ...NONE, name: 'local' } })]],
  ])('refuses with "%s"', (message, reports) => {
    const refusal = expect.objectContaining({ exitCode: 2, message: expect.stringContaining(message) });
    expect(() => mergeShards(reports)).toThrow(refusal);
  });
});
