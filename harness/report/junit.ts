import type { Finding, Report } from '../model/result/schema.js';
import { blockersOf, doubtsOf, oldErrorsOf, placeOf, reasonOf, warningsOf, withQuote } from './findings.js';
import { escapeLine, escapeLines } from './markup.js';
import { provenanceOf } from './provenance.js';
import { byPage, entriesOf, type ShownRow } from './rows.js';
import { latestRun } from './summary.js';
import { trialOf, verdictOf, whyBlocking } from './verdict.js';

type Attributes = Record<string, string | number>;

/** A suite for each page. There are no times, so the same results always give the same file. */
export function junit(report: Report): string {
  const entries = entriesOf(report);
  const properties = [
    ...provenanceOf(report).map(([name, values]) => element('property', { name, value: values.join('; ') })),
    ...(latestRun(report).warnings ?? []).map((value) => element('property', { name: 'Warning', value })),
  ];
  const suites = [...byPage(entries)].flatMap(([page, group]) =>
    parent('testsuite', { name: page, ...countsOf(group), skipped: tally(group, 'skipped') }, [
      ...parent('properties', {}, properties),
      ...group.flatMap((entry) => testcaseOf(report, entry)),
    ]),
  );
  const root = parent('testsuites', { name: 'docprobe', ...countsOf(entries) }, suites);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join('\n')}\n`;
}

/** JUnit has no word for a failure that does not block. It is not a pass, so it is a skip that says why. */
function kindOf({ blocking, after }: ShownRow): 'failure' | 'error' | 'skipped' | 'pass' {
  if (blocking) return 'failure';
  if (after?.status === 'inconclusive') return 'error';
  return after?.status === 'passed' ? 'pass' : 'skipped';
}

function tally(entries: ShownRow[], kind: ReturnType<typeof kindOf>): number {
  return entries.filter((entry) => kindOf(entry) === kind).length;
}

function countsOf(entries: ShownRow[]): Attributes {
  return { tests: entries.length, failures: tally(entries, 'failure'), errors: tally(entries, 'error') };
}

function testcaseOf(report: Report, entry: ShownRow): string[] {
  const output = [
    verdictOf(entry.after),
    ...trialOf(entry).map(([label, values]) => `${label}: ${values.join('; ')}`),
    ...oldErrorsOf(entry).map(describe),
    ...warningsOf(entry.after).map((finding) => `Warning: ${describe(finding)}`),
  ];
  const children = [...outcomeOf(report, entry), element('system-out', {}, output.join('\n'))];
  return parent('testcase', { name: entry.name, classname: entry.page }, children);
}

function outcomeOf(report: Report, entry: ShownRow): string[] {
  const kind = kindOf(entry);
  if (kind === 'pass') return [];
  if (kind === 'skipped') return [element(kind, {}, whySkipped(entry))];
  const findings = kind === 'failure' ? blockersOf(entry) : doubtsOf(entry);
  const why = kind === 'failure' && report.kind === 'comparison' ? ` (${whyBlocking(entry)})` : '';
  const attributes = { message: verdictOf(entry.after) + why, type: findings[0]?.rule ?? entry.change };
  return [element(kind, attributes, findings.map(describe).join('\n\n'))];
}

function whySkipped({ after }: ShownRow): string {
  if (!after) return 'The example was removed.';
  if (after.status === 'skipped') return `${verdictOf(after)}\n${reasonOf(after).message}`;
  return after.known ? verdictOf(after) : `Already failing. ${verdictOf(after)}`;
}

function describe(finding: Finding): string {
  return `${placeOf(finding)} ${withQuote({ ...finding, message: `${finding.message} (${finding.rule})` })}`;
}

function open(name: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeLine(String(value))}"`);
  return `<${name}${pairs.join('')}`;
}

function element(name: string, attributes: Attributes, text?: string): string {
  return open(name, attributes) + (text === undefined ? '/>' : `>${escapeLines(text)}</${name}>`);
}

function parent(name: string, attributes: Attributes, children: string[]): string[] {
  return [`${open(name, attributes)}>`, ...children.map((child) => `  ${child}`), `</${name}>`];
}
