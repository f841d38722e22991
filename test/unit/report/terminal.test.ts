import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import * as sample from '../../support/reports.js';
import { hostileReport, SEEDED } from './hostile.js';

const { comparison, failed, finding, passed, row, run, skipped } = sample;

function tableOf(report: Report, width?: number): string[] {
  return render(report, 'terminal', { width }).split('\n\n')[0]?.split('\n') ?? [];
}

test('a comparison is a table in page order, with a removed example on the same page', () => {
  const old = { page: 'before.md' };
  const child = { heading: 'Hierarchical Queue', prerequisites: ['Queue research-team (line 75)'] };
  const report = comparison([
    row('unchanged', skipped({ ...old, heading: 'Specification' }), skipped({ heading: 'Specification' })),
    row('fixed', failed({ ...old, ...child }), passed(child)),
    row('fixed', failed({ ...old, heading: 'Unlimited' }), passed({ heading: 'No limits' })),
    row('removed', passed({ ...old, heading: '' })),
  ]);
  expect(tableOf(report)).toEqual([
    'Example                           Before                            After                  Change',
    '────────────────────────────────  ────────────────────────────────  ─────────────────────  ─────────',
    'Specification                     Skipped: placeholders             Skipped: placeholders  unchanged',
    'Hierarchical Queue                Pending: memory, "Limit is 0 GB"  Running                fixed',
    '  (with Queue research-team)',
    'No limits (was "Unlimited")       Pending: memory, "Limit is 0 GB"  Running                fixed',
    '(old line 10)                     Running                           —                      removed',
  ]);
});

test('wide characters stay aligned, and repeated headings get their lines', () => {
  expect(tableOf(run([passed({ heading: '基本队列' }), passed({ heading: '基本队列', line: 7 })])).slice(2)).toEqual([
    '基本队列 (line 10)  Running',
    '基本队列 (line 7)   Running',
  ]);
});

test('a narrow table wraps, and loses nothing', () => {
  const heading = '这是一个没有空格的很长的标题'.repeat(3);
  const lines = tableOf(run([failed({ heading })]), 40);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBe(40);
  expect(lines.join('').replace(/\P{Script=Han}/gu, '')).toBe(heading);
  expect(lines.join('')).toContain('GB"');
});

test('any table fits its width', () => {
  const property = fc.property(hostileReport, fc.integer({ min: 60, max: 120 }), (report, width) => {
    for (const line of tableOf(report, width)) expect(stringWidth(line)).toBeLessThanOrEqual(width);
  });
  fc.assert(property, SEEDED);
});

test('a failure has its place, quote and frame', () => {
  expect(render(run([failed()]), 'terminal')).toContain(`✗ Basic Queue fails
  docs/queues.md:16:3 \`memory\` is omitted, so its limit is 0 (queue-limit)
  The cluster said: ${sample.QUOTE}
    15 | spec:
  > 16 |   resources:
       |   ^
    17 |     cpu:
`);
});

test.each(['\t名前: ', `${'long '.repeat(80)}`])('the caret finds its column after tabs, wide or long text', (lead) => {
  const marked = finding({ line: 1, column: lead.length + 1, excerpt: { line: 1, lines: [`${lead}HERE`] } });
  const lines = render(run([failed({ findings: [marked] })]), 'terminal').split('\n');
  const at = lines.findIndex((line) => line.includes('HERE'));
  expect(lines[at + 1]?.indexOf('^')).toBe(stringWidth(lines[at]?.split('HERE')[0] ?? ''));
});

test('a run is grouped by page and summed up', () => {
  const report = { ...sample.mixedRun(), staleBaseline: [{ page: 'a.md', line: 3, heading: 'Mended' }] };
  const text = render(report, 'terminal');
  expect(text).toMatch(/^docs\/pods\.md\nSketch /m);
  expect(text).toContain('docs/pods.md:20:1 etcd exited with 1');
  expect(
    text,
  ).toContain(`5 examples: 1 ran, 0 accepted by the API server, 2 failed (1 known), 1 skipped, 1 inconclusive.
Skipped: placeholders (1)
Inconclusive: sample-fault (1)
Stale in the baseline: a.md:3 Mended`);
  expect(text).toContain('Simulated: the kubelet; GPUs\nAbsent: a container runtime');
});

test('a comparison says what blocks, then what was already wrong', () => {
  const text = render(sample.mixedComparison(), 'terminal');
  expect(text).toContain('Hidden blocks: it passed before, and is no longer tested\n  docs/queues.md:50:1 `<name>` is');
  expect(text).toMatch(/now fails.*Still failing\n {2}docs\/queues.md:46:3.*wrong before:\n {2}docs\/queues.md:36:3/s);
  expect(text).toContain('3 examples block.');
});

test('different probes and environments are shown for each side', () => {
  const probes = [{ target: 'Queue team-a', requests: { gpu: '1' } }];
  const report = comparison([row('unchanged', passed(), passed({ probes }), { probesDiffer: true })]);
  report.before.environment.versions.kai = 'v0.15.2';
  const text = render(report, 'terminal');
  expect(text).toMatch(/Before \(kai v0.15.2\) +After \(kai v0.16.9\)/);
  expect(text).toContain('unchanged, probes differ');
  expect(text).toContain('After:  Queue team-a: a pod with gpu 1');
  expect(text).toContain('Versions before: kubernetes v1.34.3; kai v0.15.2');
});

test('a side that needed no cluster is not another environment, and two such sides get one line', () => {
  const none = run([], { environment: { name: 'none', versions: {}, simulated: [], absent: [] } });
  expect(tableOf(comparison([row('added', undefined, passed())], { before: none }))[0]).toMatch(
    /Before +After +Change/,
  );
  expect(render(comparison([], { before: none, after: none }), 'terminal')).toBe('Nothing needed trying.\n');
});

test('colour changes nothing else', () => {
  const coloured = render(sample.mixedComparison(), 'terminal', { color: true });
  expect(coloured).toContain('\u001b[32mRunning');
  expect(stripVTControlCharacters(coloured)).toBe(render(sample.mixedComparison(), 'terminal'));
});
