import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseReport } from '../../../../harness/model/result/read.js';
import type { Result } from '../../../../harness/model/result/schema.js';
import { applyBaseline, toBaseline } from '../../../../harness/report/compare/baseline.js';
import { exitCodeOf } from '../../../../harness/report/compare/exit-code.js';
import { examplesOn, runOf, SEED } from './results.js';

const everywhere = (): boolean => true;
const shard = { index: 1, total: 2, of: 'digest' };
const failing = (text: string, fields: Partial<Result> = {}): Partial<Result> => ({
  text,
  status: 'failed',
  outcome: 'pending',
  ...fields,
});

describe('applyBaseline', () => {
  it('knows a failure that moved to another line and heading, and no other', () => {
    const run = runOf([failing('new'), failing('old', { heading: 'Renamed' })]);
    const applied = applyBaseline(run, runOf([failing('old')]), everywhere);
    expect(applied.examples.map((result) => result.known)).toEqual([undefined, true]);
    expect(applied.staleBaseline).toEqual([]);
  });

  it('excuses neither a failure that got worse nor one on another page', () => {
    for (const fields of [{ outcome: 'rejected' }, { page: 'other.md' }]) {
      expect(exitCodeOf(applyBaseline(runOf([failing('a', fields)]), runOf([failing('a')]), everywhere))).toBe(1);
    }
  });

  it('lists entries that were fixed, skipped or removed, on pages in scope', () => {
    const baseline = runOf([...[...'abcd'].map((text) => failing(text)), failing('e', { page: 'other.md' })]);
    const run = runOf([{ text: 'a' }, { text: 'b', status: 'skipped' }, { text: 'c', status: 'inconclusive' }]);
    const lines = (fields: object) =>
      applyBaseline({ ...run, ...fields }, baseline, (page) => page === 'page.md').staleBaseline?.map((at) => at.line);
    expect(lines({})).toEqual([1, 11, 31]);
    expect(lines({ shard })).toEqual([1, 11]);
  });
});

describe('toBaseline', () => {
  it('drops what changes at every commit', () => {
    const finding = { rule: 'r', severity: 'error', message: 'm', file: 'page.md', line: 1, column: 1 } as const;
    const run = runOf([failing('a', { known: true, findings: [{ ...finding, excerpt: { line: 1, lines: [] } }] })], {
      revision: { commit: 'abc', dirty: false },
      command: 'docprobe check .',
      shard,
      staleBaseline: [],
    });
    expect(toBaseline(run, undefined, everywhere)).toStrictEqual(runOf([failing('a', { findings: [finding] })]));
  });

  it('keeps pages out of scope, and forgets those that are gone', () => {
    const old = runOf([failing('a', { page: 'z.md' }), failing('b', { page: 'gone.md' }), failing('c')]);
    const { examples } = toBaseline(runOf([{ text: 'c' }]), old, (page) => page !== 'z.md');
    expect(examples.map(({ page, status }) => `${page} ${status}`)).toEqual(['page.md passed', 'z.md failed']);
  });

  it('keeps a failure that was inconclusive this time, or is in another shard', () => {
    const run = runOf([{ text: 'a', status: 'inconclusive' }], { shard });
    const old = runOf([failing('a'), failing('b')]);
    expect(toBaseline(run, old, everywhere)).toEqual(old);
  });

  it('excuses every failure of the run that it was made from', () => {
    const property = fc.property(examplesOn('a.md', 'b.md'), (examples) => {
      const run = runOf(examples);
      const saved = parseReport(JSON.stringify(toBaseline(run, undefined, everywhere)), 'baseline.json');
      const applied = saved.kind === 'run' ? applyBaseline(run, saved, everywhere) : run;
      expect(exitCodeOf(applied)).not.toBe(1);
      expect(applied.staleBaseline).toEqual([]);
    });
    fc.assert(property, SEED);
  });
});
