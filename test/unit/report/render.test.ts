import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reportSchema } from '../../../harness/model/result/schema.js';
import { FORMATS } from '../../../harness/report/formats.js';
import { render } from '../../../harness/report/render.js';
import { plain } from '../../../harness/report/text.js';
import { verdictOf } from '../../../harness/report/verdict.js';
import { failed, finding, inconclusive, passed, skipped } from '../../support/reports.js';
import { hostileReport, hostileText, SEEDED } from './hostile.js';

function expectInert(line: string): void {
  expect(line).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\uffff]|##\w*\[|^[\s\u200d]*::/u);
}

describe('plain', () => {
  test.each(['Basic Queue', '队列 | <b>', 'a::b', '1️⃣ 👩‍💻', 'می‌خواهم'])('leaves %s alone', (text) => {
    expect(plain(text)).toBe(text);
  });

  test('shows what it disarms', () => {
    expect(plain('::error::a\nb \u001b[2J \u202e ##[group]')).toBe('\\::error::a b \\u001b[2J \\u202e ##\\[group]');
  });

  test('gives one inert line, and changes nothing the second time', () => {
    const property = fc.property(hostileText, (text) => {
      expectInert(plain(text));
      expect(plain(plain(text))).toBe(plain(text));
    });
    fc.assert(property, SEEDED);
  });
});

test.each([
  ['Running', passed()],
  ['Accepted', passed({ outcome: 'accepted' })],
  ['Pending, as expected', passed({ outcome: 'pending' })],
  ['Pending: memory, "Limit is 0 GB"', failed()],
  ['Pending: memory, "Limit is 0 GB" (known)', failed({ known: true })],
  ['Rejected: from-later', failed({ outcome: 'rejected', findings: [finding({ rule: 'from-later', brief: '' })] })],
  [
    'Failed: wrong scheduler, though it ran',
    failed({ outcome: 'running', findings: [finding({ brief: 'wrong scheduler' })] }),
  ],
  [
    'Failed: YAML does not parse',
    failed({ outcome: undefined, findings: [finding({ rule: 'yaml-syntax', brief: undefined })] }),
  ],
  ['Skipped: placeholders', skipped()],
  ['Inconclusive: sample-fault', inconclusive()],
])('a cell reads %s', (cell, result) => {
  expect(verdictOf(result)).toBe(cell);
});

test.each(FORMATS)('%s holds nothing that a terminal or a CI log would obey', (format) => {
  const property = fc.property(hostileReport, (report) => {
    const text = render(report, format, { width: 60 });
    expect(text).toMatch(/\n$/);
    // The annotations are the commands that we mean.
    for (const line of text.split('\n')) expectInert(format === 'github' ? line.replace(/^::\w+ /, '') : line);
  });
  fc.assert(property, SEEDED);
});

test('JSON parses back to the same report', () => {
  const property = fc.property(hostileReport, (report) => {
    expect(reportSchema.parse(JSON.parse(render(report, 'json')))).toEqual(report);
  });
  fc.assert(property, SEEDED);
});
