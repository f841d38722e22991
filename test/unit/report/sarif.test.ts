import { createRequire } from 'node:module';
import fc from 'fast-check';
import type * as Sarif from 'sarif';
import { expect, test } from 'vitest';
import { ruleOf } from '../../../harness/addons/rules.js';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import { failed, finding, mixedComparison, mixedRun, QUOTE, run } from '../../support/reports.js';
import { hostileReport, SEEDED } from './hostile.js';

// The schema is draft 4, which the Ajv beside it reads and ours does not.
const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const Ajv = require('ajv');
const ajv = new Ajv({ schemaId: 'auto', format: 'full' }).addMetaSchema(
  require('ajv/lib/refs/json-schema-draft-04.json'),
);
const validate = ajv.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));

function validated(report: Report): Sarif.Run {
  const log = JSON.parse(render(report, 'sarif'));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

function marksOf({ results = [] }: Sarif.Run): string[] {
  return results.map(({ level, baselineState, locations }) =>
    [locations?.[0]?.physicalLocation?.region?.startLine, level, baselineState].join(' ').trim(),
  );
}

test('the schema refuses a wrong log', () => {
  expect(validate(JSON.parse(render(mixedRun(), 'sarif').replace('"level": "error"', '"level": "bad"')))).toBe(false);
});

test('a failing run has errors, no known failure, and a notification for what is inconclusive', () => {
  const log = validated(mixedRun());
  expect(marksOf(log)).toEqual(['5 warning', '16 error']);
  expect(log.results?.[1]?.message.text).toContain(QUOTE);
  expect(log.invocations).toMatchObject([
    { executionSuccessful: true, toolExecutionNotifications: [{ message: { text: 'etcd exited with 1' } }] },
  ]);
});

test('a run is unsuccessful only when it judged nothing', () => {
  const run = mixedRun();
  const examples = run.examples.filter(({ status }) => status === 'inconclusive');
  expect(validated({ ...run, examples }).invocations).toMatchObject([{ executionSuccessful: false }]);
});

test('in a comparison, what blocks is new and what is fixed is gone', () => {
  expect(marksOf(validated(mixedComparison()))).toEqual(['16 error new', '46 warning unchanged', '50 error new']);
});

test('a rule has its help, a path is percent-encoded, and a message has no link', () => {
  const findings = [finding({ rule: 'yaml-syntax', file: 'a b/队#1.md', message: '[a](b) {0}', quote: undefined })];
  const { tool, results } = validated(run([failed({ findings })]));
  expect(tool.driver.rules?.[0]?.help?.text).toContain(ruleOf('yaml-syntax')?.remedy);
  expect(results?.[0]?.locations?.[0]?.physicalLocation?.artifactLocation?.uri).toBe('a%20b/%E9%98%9F%231.md');
  expect(results?.[0]?.message.text).toBe('[a] (b) {{0}}');
});

test('any report is valid, and each result points at its rule', () => {
  expect(validated(run([])).results).toEqual([]);
  const property = fc.property(hostileReport, (report) => {
    const { tool, results = [] } = validated(report);
    for (const { ruleId, ruleIndex = -1 } of results) expect(tool.driver.rules?.[ruleIndex]?.id).toBe(ruleId);
  });
  fc.assert(property, SEEDED);
});

test('a fault that two examples share is one result, and a warning of the run is a notification', () => {
  const log = validated(run([failed({ id: 'a' }), failed({ id: 'b' })], { warnings: ['big.md is not tried'] }));
  expect(log.results).toHaveLength(1);
  expect(log.invocations).toMatchObject([
    {
      executionSuccessful: true,
      toolExecutionNotifications: [{ level: 'warning', message: { text: 'big.md is not tried' } }],
    },
  ]);
});
