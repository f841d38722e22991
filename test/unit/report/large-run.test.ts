import { expect, it } from 'vitest';
import { render } from '../../../harness/report/render.js';
import { comparison, failed, passed, run, skipped } from '../../support/reports.js';

const lacking = (times: number, subject: string, addon?: string) =>
  Array.from({ length: times }, () => skipped({ reason: { code: 'unknown-api', message: '', subject, addon } }));

const LARGE = run([
  passed({ heading: 'Sound' }),
  failed({ heading: 'The block' }),
  failed({ heading: 'Its command', line: 30 }),
  ...lacking(1, 'ray.io', 'ray'),
  ...lacking(42, 'gateway.networking.k8s.io'),
]);

it('shows only what is wrong, and each fault once', () => {
  const text = render(LARGE, 'terminal');
  expect(text).not.toContain('Sound');
  expect(text.match(/^✗ .*/gm)).toEqual(['✗ The block fails']);
  expect(text).toContain('1 more example has a fault that is shown above.');
  expect(render(LARGE, 'markdown').match(/is omitted, so its limit/g)).toHaveLength(1);
});

it('lists every example when asked', () => {
  expect(render(LARGE, 'terminal', { verbose: true })).toMatch(/^Sound +Running$/m);
});

it('ends with the steps that would win the most verdicts', () => {
  expect(render(LARGE, 'terminal').trimEnd().split('\n').slice(-2)).toEqual([
    '  42 examples use gateway.networking.k8s.io: run `docprobe lock`, or give its CRDs with --crds.',
    '  1 example uses kinds of the add-on ray: turn it on with --addon ray.',
  ]);
});

it.each(['terminal', 'markdown'] as const)('gives a comparison its next steps too, in %s', (format) => {
  const after = run(lacking(2, 'ray.io', 'ray'));
  expect(render(comparison([], { after }), format)).toContain('2 examples use kinds of the add-on ray');
});
