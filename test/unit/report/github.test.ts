import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import { failed, finding, mixedComparison, mixedRun, QUOTE, run } from '../../support/reports.js';
import { hostileReport, SEEDED } from './hostile.js';

function annotationsOf(report: Report): { mark: string; message: string }[] {
  const lines = render(report, 'github').trimEnd().split('\n');
  expect(lines.pop()).toMatch(/^docprobe: [\w ,.:()]+$/);
  return lines.map((text) => {
    const match = /^::(error|warning|notice) file=([^:,]*),line=(\d+),col=\d+,title=[^:,]*::(.*)$/.exec(text);
    if (!match) throw new Error(`Not an annotation: ${text}`);
    const [, level, file = '', line, message = ''] = match;
    return { mark: `${level} ${decodeURIComponent(file)}:${line}`, message: decodeURIComponent(message) };
  });
}

test('a comparison marks each blocking line once, and no old failure', () => {
  const annotations = annotationsOf(mixedComparison());
  expect(annotations.map(({ mark }) => mark)).toEqual([
    'error docs/queues.md:16',
    'error docs/queues.md:50',
    'warning docs/queues.md:60',
  ]);
  expect(annotations[0]?.message).toMatch(new RegExp(`${QUOTE}\nBasic Queue blocks.*\nChild blocks`));
  expect(annotations[1]?.message).toContain('`<name>` is a placeholder');
});

test('a known failure is a notice', () => {
  expect(annotationsOf(mixedRun()).map(({ mark }) => mark)).toEqual([
    'error docs/queues.md:16',
    'warning docs/pods.md:20',
    'warning docs/queues.md:5',
    'notice docs/queues.md:36',
  ]);
});

test('a file name survives the separators', () => {
  const file = 'a,line=1::队列 100%.md';
  expect(annotationsOf(run([failed({ findings: [finding({ file })] })]))[0]?.mark).toBe(`error ${file}:16`);
});

test('every line but the last is one annotation, each on a line of its own', () => {
  const property = fc.property(hostileReport, (report) => {
    const marks = annotationsOf(report).map(({ mark }) => mark);
    expect(marks).toEqual([...new Set(marks)]);
  });
  fc.assert(property, SEEDED);
});
