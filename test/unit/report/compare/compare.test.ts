import { describe, expect, it } from 'vitest';
import type { Result } from '../../../../harness/model/result/schema.js';
import { compare } from '../../../../harness/report/compare/compare.js';
import { exitCodeOf } from '../../../../harness/report/compare/exit-code.js';
import { runOf } from './results.js';

const sides = {
  none: [],
  passed: [{ status: 'passed' }],
  pending: [{ status: 'failed', outcome: 'pending' }],
  rejected: [{ status: 'failed', outcome: 'rejected' }],
  skipped: [{ status: 'skipped', reason: { code: 'sketch', message: '' } }],
  directive: [{ status: 'skipped', reason: { code: 'directive', message: '' } }],
  inconclusive: [{ status: 'inconclusive' }],
  asShown: [{ outcome: 'accepted', asFarAsShown: true, text: 'kind: Queue\n...' }],
} satisfies Record<string, Partial<Result>[]>;

describe('changes', () => {
  it.each<[keyof typeof sides, keyof typeof sides, string, number]>([
    ['pending', 'passed', 'fixed', 0],
    ['passed', 'pending', 'broken', 1],
    ['skipped', 'rejected', 'broken', 1],
    ['inconclusive', 'pending', 'broken', 1],
    ['pending', 'pending', 'still-failing', 0],
    ['rejected', 'pending', 'still-failing', 0],
    ['pending', 'rejected', 'still-failing', 1],
    ['passed', 'skipped', 'no-longer-tested', 1],
    ['passed', 'directive', 'no-longer-tested', 0],
    ['passed', 'asShown', 'no-longer-tested', 1],
    ['asShown', 'asShown', 'unchanged', 0],
    ['pending', 'skipped', 'no-longer-tested', 0],
    ['none', 'passed', 'added', 0],
    ['none', 'pending', 'added', 1],
    ['none', 'inconclusive', 'added', 3],
    ['passed', 'none', 'removed', 0],
    ['pending', 'inconclusive', 'inconclusive', 3],
    ['passed', 'passed', 'unchanged', 0],
    ['skipped', 'passed', 'unchanged', 0],
    ['inconclusive', 'passed', 'unchanged', 0],
    ['inconclusive', 'skipped', 'unchanged', 0],
  ])('%s to %s is %s, exit %i', (before, after, change, exitCode) => {
    const comparison = compare(runOf(sides[before]), runOf(sides[after]));
    expect(comparison.rows).toMatchObject([{ change, blocking: exitCode === 1 }]);
    expect(exitCodeOf(comparison)).toBe(exitCode);
  });

  it('flags a row only when both sides have probes and their requests differ', () => {
    const probed = (target: string, requests: Record<string, string>) => runOf([{ probes: [{ target, requests }] }]);
    const before = probed('Queue a', { cpu: '1', memory: '1' });
    expect(compare(before, probed('Queue a', { cpu: '1' })).rows[0]?.probesDiffer).toBe(true);
    expect(compare(before, probed('Queue b', { memory: '1', cpu: '1' })).rows[0]).not.toHaveProperty('probesDiffer');
    expect(compare(before, runOf([{}])).rows[0]).not.toHaveProperty('probesDiffer');
  });
});

describe('pages', () => {
  function pages(before: string, after: string, renames?: Record<string, string>): string[] {
    const run = (names: string) => runOf([...names].map((page) => ({ page })));
    const { rows } = compare(run(before), run(after), renames && new Map(Object.entries(renames)));
    return rows.map((row) => `${row.before?.page ?? ''}>${row.after?.page ?? ''}`);
  }

  it('pairs two single pages whatever their names, unless renames are given', () => {
    expect(pages('a', 'b')).toEqual(['a>b']);
    expect(pages('a', 'b', {})).toEqual(['a>', '>b']);
  });

  it('otherwise pairs only within a page', () => {
    expect(pages('ab', 'cb')).toEqual(['a>', 'b>b', '>c']);
  });

  it('follows renames: swapped, over another page, and with the old name reused', () => {
    expect(pages('ab', 'ab', { a: 'b', b: 'a' })).toEqual(['b>a', 'a>b']);
    expect(pages('ab', 'a', { b: 'a' })).toEqual(['a>', 'b>a']);
    expect(pages('a', 'ab', { a: 'b' })).toEqual(['>a', 'a>b']);
  });
});

describe('the exit code of a run', () => {
  it.each<[Partial<Result>[], number]>([
    [[{}, { status: 'skipped' }, { status: 'failed', known: true }], 0],
    [[{ status: 'inconclusive' }, { status: 'failed' }], 1],
    [[{ status: 'inconclusive' }, { status: 'failed', known: true }], 3],
  ])('for %j is %i', (examples, exitCode) => {
    expect(exitCodeOf(runOf(examples))).toBe(exitCode);
  });
});

it.each([
  ['--version 1.0.0', '1.0.0', false],
  ['--version 2.0.0', '2.0.0', false],
  ['-mistyped --version 1.0.0', undefined, true],
])('lets a pinned version leave the chart behind, but not a name: %s', (ending, pinned, blocking) => {
  const before = runOf([{ text: 'helm install lamp a/lamp --version 1.0.0' }]);
  const text = `helm install lamp a/lamp ${ending}`;
  const after = runOf([{ text, status: 'skipped', reason: { code: 'other-chart', message: '', pinned } }]);
  expect(compare(before, after).rows).toMatchObject([{ change: 'no-longer-tested', blocking }]);
});

it.each([
  [{}, 0],
  [{ clusterDown: true }, 3],
])('what is inconclusive on both sides, with %j, exits %i', (more, exitCode) => {
  const stuck = runOf([
    { text: 'a', status: 'inconclusive', reason: { code: 'cluster-failed', message: '', ...more } },
  ]);
  expect([exitCodeOf(compare(stuck, stuck)), exitCodeOf(compare(runOf([{ text: 'a' }]), stuck))]).toEqual([
    exitCode,
    3,
  ]);
});
