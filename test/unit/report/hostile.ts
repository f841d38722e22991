import fc from 'fast-check';
import type { Finding, Report, Result, Row, Run } from '../../../harness/model/result/schema.js';

const PIECES = [
  ...['|', '\\', '\\|', '`', '``', '```', '~~~', '*', '_', '~~', '$x$', ' ', '\t', '\n', '\r', '\r\n', '\n\n'],
  ...['# ', '- ', '1. ', '> ', '---', '[', ']', '[a](b)', '![a](b)', '[^1]', '&', '&amp;', '"', "'", '{0}'],
  ...['<b>', '<img src=x>', '</script>', '<script>document.title=1</script>', '<!--', ']]>'],
  ...['@octocat', '#123', 'GH-1', 'https://example.invalid', 'www.example.invalid', 'a@example.invalid', ':tada:'],
  ...['::', ':', '::error::x', '\n::error::x', '##[error]x', '##', '#', '##vso[x]', '%0A', '%', ',', '/', '?'],
  ...['\u001b[2J', '\u009b', '\0', '\u007f', '\u0085', '\u202e', '\u2066', '\u200d', '\u2028', '\ufeff', '\uffff'],
  ...['\ud800', '\udc00', '队列', '😀', 'word', 'constructor'],
];

export const hostileText = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });

const text = hostileText;
const texts = fc.array(text, { maxLength: 2 });
const line = fc.integer({ min: 1, max: 4 });
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
const oneOf = (...usual: string[]) => fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...usual) }, text);
const pairs = fc.dictionary(text, text, { maxKeys: 2 });

const finding: fc.Arbitrary<Finding> = fc.record({
  rule: oneOf('yaml-syntax'),
  severity: fc.constantFrom('error', 'warning'),
  message: text,
  brief: maybe(text),
  quote: maybe(text),
  file: oneOf('a.md'),
  line,
  column: line,
  excerpt: maybe(fc.record({ line, lines: texts })),
});

const result: fc.Arbitrary<Result> = fc.record({
  id: text,
  page: oneOf('a.md'),
  line,
  heading: text,
  status: fc.constantFrom('passed', 'failed', 'skipped', 'inconclusive'),
  outcome: maybe(oneOf('running', 'accepted', 'pending', 'rejected')),
  reason: maybe(fc.record({ code: text, message: text })),
  findings: fc.array(finding, { maxLength: 2 }),
  text: maybe(text),
  prerequisites: texts,
  standIns: texts,
  notes: texts,
  probes: fc.array(fc.record({ target: text, requests: pairs }), { maxLength: 1 }),
  known: fc.boolean(),
});

const run: fc.Arbitrary<Run> = fc.record({
  schemaVersion: fc.constant(1),
  kind: fc.constant('run'),
  toolVersion: text,
  revision: maybe(fc.record({ commit: text, dirty: fc.boolean() })),
  command: maybe(text),
  environment: fc.record({ name: text, versions: pairs, simulated: texts, absent: texts }),
  examples: fc.array(result, { minLength: 1, maxLength: 3 }),
  staleBaseline: fc.array(fc.record({ page: text, line, heading: text }), { maxLength: 1 }),
});

const row: fc.Arbitrary<Row> = fc.record({
  heading: text,
  change: oneOf('fixed', 'broken', 'still-failing', 'no-longer-tested', 'unchanged'),
  blocking: fc.boolean(),
  probesDiffer: fc.boolean(),
  before: maybe(result),
  after: maybe(result),
});

/** Any report that the schema allows, with hostile text in every string. Its fields need not agree with each other. */
export const hostileReport: fc.Arbitrary<Report> = fc.oneof(
  run,
  fc.record({
    schemaVersion: fc.constant(1),
    kind: fc.constant('comparison'),
    command: maybe(text),
    before: run,
    after: run,
    rows: fc.array(row, { minLength: 1, maxLength: 3 }),
  }),
);

/** Set REPORT_FUZZ_RUNS to search for longer. */
export const SEEDED = { seed: 20_261_225, numRuns: Number(process.env.REPORT_FUZZ_RUNS ?? 150) };

export function rowCount(report: Report): number {
  return (report.kind === 'run' ? report.examples : report.rows).length;
}
