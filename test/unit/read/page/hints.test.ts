import { expect, it } from 'vitest';
import { hintsOf, PHRASES } from '../../../../harness/read/page/hints.js';
import { MARKS } from '../../../../harness/read/reader/placeholders.js';

const rowsOf = (table: object) => Object.values(table).flatMap((patterns) => Object.entries<RegExp>(patterns));

it.each([...rowsOf(PHRASES), ...rowsOf(MARKS)])('the pattern for %j matches that', (example, pattern) => {
  expect(example).toMatch(pattern);
});

const excuseIn = (lead: string) => {
  const { output, result, wrong } = hintsOf(lead, 'kind: Job');
  return output ? 'output' : result ? 'result' : wrong ? 'wrong' : 'none';
};

it.each([
  ['The output is similar to this:', 'output'],
  ['Enable JSON output as follows:', 'none'],
  ['To debug, set the output like this:', 'none'],
  ['That results in the following:', 'result'],
  ['The controller will generate a Job:', 'result'],
  ['This Job produces JSON logs:', 'none'],
  ['A leak leads to evictions, so the pod gets a limit:', 'none'],
  ['The following manifest is invalid:', 'wrong'],
  ['Prior to v2, a Job looked so:', 'wrong'],
  ['Prior to v2 this was a flag, and now it is a field:', 'none'],
  ['Replace the old configuration with this:', 'none'],
  ['Unlike the legacy format, it has a name:', 'none'],
  ['## Upgrading from the old format', 'none'],
])('%j excuses a fault as: %s', (lead, excuse) => {
  expect(excuseIn(lead)).toBe(excuse);
});
