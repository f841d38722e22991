import { groupBy } from '../base/group.js';
import type { Comparison, Report, Result, Run } from '../model/result/schema.js';
import { decidingProbes } from './compare/change.js';
import { count } from './text.js';
import { describeProbe, type Fact, isRefusal, titleOf } from './verdict.js';

export const NOTHING_TO_TRY = 'Nothing needed trying.';

/** The run that tells how the docs stand now. */
export function latestRun(report: Report): Run {
  return report.kind === 'run' ? report : report.after;
}

export function nothingToTry(report: Report): boolean {
  const rows = report.kind === 'run' ? report.examples : report.rows;
  return rows.length === 0 && latestRun(report).environment.name === 'none';
}

/** The whole report in a sentence or two. Holds no page text. */
export function headlineOf(report: Report): string {
  if (nothingToTry(report)) return NOTHING_TO_TRY;
  if (report.kind === 'comparison') return changesOf(report);
  return [`${count(report.examples.length, 'example')}: ${tallyOf(report)}.`, ...(report.caveats ?? [])].join(' ');
}

const MOST_PROBES = 3;

/** The sentence under the table, which says what "Running" and "Pending" are about where the page has no pod. */
export function probeSentenceOf(report: Report): string | undefined {
  const results = report.kind === 'run' ? report.examples : [...report.before.examples, ...report.after.examples];
  const probes = results.flatMap(decidingProbes);
  const [kinds, pods] = [probes.map(({ target }) => target.split(' ')[0]), probes.map(describeProbe)].map((all) => [
    ...new Set(all),
  ]);
  if (!kinds?.length || !pods) return undefined;
  const more = pods.length > MOST_PROBES ? ['the like'] : [];
  return `Each ${kinds.join(' or ')} was tried by submitting ${[...pods.slice(0, MOST_PROBES), ...more].join('; or ')}.`;
}

function tallyOf({ examples }: Run): string {
  const passed = examples.filter((result) => result.status === 'passed');
  const failed = examples.filter((result) => result.status === 'failed');
  const ran = passed.filter((result) => result.outcome === 'running').length;
  const rendered = passed.filter((result) => result.outcome === 'rendered').length;
  const refused = passed.filter(isRefusal).length;
  const partial = passed.filter((result) => result.asFarAsShown).length;
  const known = failed.filter((result) => result.known).length;
  const parts = [
    `${ran} ran`,
    `${passed.length - ran - refused - rendered - partial} accepted by the API server`,
    partial > 0 && `${partial} accepted as far as shown`,
    rendered > 0 && `${rendered} rendered by Helm`,
    refused > 0 && `${refused} refused as expected`,
    `${failed.length} failed${known > 0 ? ` (${known} known)` : ''}`,
    `${examples.filter((result) => result.status === 'skipped').length} skipped`,
    `${examples.filter((result) => result.status === 'inconclusive').length} inconclusive`,
  ];
  return parts.filter(Boolean).join(', ');
}

const CHANGES =
  'broken no-longer-tested fixed newly-tested changed added removed inconclusive uncovered still-failing unchanged'.split(
    ' ',
  );

function changesOf({ rows }: Comparison): string {
  const groups = groupBy(rows, (row) => (CHANGES.includes(row.change) ? row.change : 'other'));
  const parts = [...CHANGES, 'other'].flatMap((change) => {
    const group = groups.get(change);
    return group ? [`${group.length} ${change.replaceAll('-', ' ')}`] : [];
  });
  const blocking = rows.filter((row) => row.blocking).length;
  const verdict =
    blocking === 0 ? 'Nothing blocks' : blocking === 1 ? '1 example blocks' : `${blocking} examples block`;
  return `${parts.join(', ') || 'No examples'}. ${verdict}.`;
}

/** What follows the headline: the counts behind it, and the baseline entries that can go. */
export function breakdownOf(report: Report): Fact[] {
  const run = latestRun(report);
  const stale = (run.staleBaseline ?? []).map(({ page, line, heading }) => `${page}:${line} ${heading}`.trim());
  const facts: Fact[] = [
    ['After', report.kind === 'comparison' ? [tallyOf(run)] : []],
    ['Shown output', outputsOf(run)],
    ['Skipped', reasonsOf(run, 'skipped')],
    ['Inconclusive', reasonsOf(run, 'inconclusive')],
    ['Stale in the baseline', stale],
    ['Warning', omissionsOf(run)],
  ];
  return facts.filter(([, values]) => values.length > 0);
}

/** What was not read or not tried, in sentences that may hold a page's path. */
export function omissionsOf({ warnings = [], untriedManifests }: Pick<Run, 'warnings' | 'untriedManifests'>): string[] {
  if (!untriedManifests) return warnings;
  const files = `${count(untriedManifests, 'manifest file')} that no page applies ${untriedManifests === 1 ? 'was' : 'were'} not tried`;
  return [...warnings, `${files}. To try those of a folder, name it on the command line or in \`pages\`.`];
}

function outputsOf({ examples }: Run): string[] {
  const compared = examples.filter(({ outputCompared }) => outputCompared);
  const differing = compared.filter(({ findings }) => findings.some(({ rule }) => rule === 'output-differs'));
  return compared.length > 0 ? [`${compared.length} compared, ${differing.length} different`] : [];
}

function reasonsOf({ examples }: Run, status: Result['status']): string[] {
  const results = examples.filter((result) => result.status === status);
  return [...groupBy(results, ({ reason }) => (reason ? titleOf(reason.code) : 'no reason given'))]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([title, group]) => `${title} (${group.length})`);
}
