import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { parse, type TestCase, type TestSuites } from 'junit2json';
import { expect, test } from 'vitest';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import { mixedComparison, mixedRun, passed, QUOTE, run } from '../../support/reports.js';
import { hostileReport, rowCount, SEEDED } from './hostile.js';
import { findProgram } from './programs.js';

async function read(report: Report): Promise<{ root: TestSuites; cases: TestCase[] }> {
  const root = (await parse(render(report, 'junit'))) as TestSuites;
  return { root, cases: root.testsuite?.flatMap((suite) => suite.testcase ?? []) ?? [] };
}

function kindOf(testcase: TestCase): string {
  return ['failure', 'error', 'skipped'].find((kind) => kind in testcase) ?? 'pass';
}

test('a failing run has a suite for each page, and only a pass is a pass', async () => {
  const { root, cases } = await read(mixedRun());
  expect(root).toMatchObject({ tests: 5, failures: 1, errors: 1 });
  expect(root.testsuite?.map(({ name, skipped }) => `${name} ${skipped}`)).toEqual([
    'docs/queues.md 1',
    'docs/pods.md 1',
  ]);
  expect(cases.map(kindOf)).toEqual(['pass', 'failure', 'skipped', 'skipped', 'error']);
  expect(cases[1]?.failure?.[0]).toMatchObject({ type: 'queue-limit', inner: expect.stringContaining(QUOTE) });
  expect(JSON.stringify(cases[2]?.skipped)).toContain('(known)');
});

test('in a comparison, only what blocks is a failure', async () => {
  const { cases } = await read(mixedComparison());
  expect(cases.map(kindOf).join(' ')).toBe('skipped failure failure pass skipped failure error pass skipped');
});

test('markup in a heading is read back as text', async () => {
  const heading = '"/><testcase name="队列 &amp; ]]>';
  expect((await read(run([passed({ heading })]))).cases.map(({ name }) => name)).toEqual([heading]);
});

test('any report parses back, with counts that agree', async () => {
  const property = fc.asyncProperty(hostileReport, async (report) => {
    const { root, cases } = await read(report);
    expect(cases).toHaveLength(rowCount(report));
    expect(root.failures).toBe(cases.filter((each) => kindOf(each) === 'failure').length);
  });
  await fc.assert(property, SEEDED);
});

test('libxml2, which is strict about characters, accepts any report', ({ skip }) => {
  const xmllint = findProgram('xmllint') ?? skip('xmllint is not on PATH');
  for (const report of [run([]), mixedRun(), ...fc.sample(hostileReport, { ...SEEDED, numRuns: 50 })]) {
    const options = { input: render(report, 'junit'), encoding: 'utf8' } as const;
    expect(Number(execFileSync(xmllint, ['--xpath', 'count(//testcase)', '-'], options))).toBe(rowCount(report));
  }
});

test('a warning of the run is a property', async () => {
  const { root } = await read(run([passed()], { warnings: ['big.md is not tried'] }));
  expect(root.testsuite?.[0]?.properties).toContainEqual({ name: 'Warning', value: 'big.md is not tried' });
});
