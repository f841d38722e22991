import type { Finding, Result, Row, Run } from '../../model/result/schema.js';
import { errorsOf, isUnedited } from './change.js';
import { compareWithinPages } from './compare.js';
import { byPlace } from './order.js';

/** True for a page that this run speaks for: one that was checked, or that no longer exists. */
type PageFilter = (page: string) => boolean;

/** Marks the failures that `baseline` already holds as known, and lists those of its failures that no longer occur. */
export function applyBaseline(run: Run, baseline: Run, isInScope: PageFilter): Run {
  const rows = compareWithinPages(baseline, run);
  const known = new Set(rows.filter(isKnownFailure).map((row) => row.after));
  const examples = run.examples.map((result) => {
    const { known: _known, ...rest } = result;
    return known.has(result) ? { ...rest, known: true } : rest;
  });
  const staleBaseline = rows.flatMap(({ before, after }) => {
    if (before?.status !== 'failed' || !isInScope(before.page)) return [];
    // What a shard lacks may be in another.
    const isStale = after
      ? after.status === 'passed' || (after.status === 'skipped' && after.reason?.code !== 'unknown-api')
      : !run.shard;
    return isStale ? [{ page: before.page, line: before.line, heading: before.heading }] : [];
  });
  return { ...run, examples, staleBaseline: staleBaseline.sort(byPlace) };
}

function isKnownFailure({ change, blocking, before, after }: Row): boolean {
  if (change !== 'still-failing' || blocking || !before || !after) return false;
  // Another release may word a fault otherwise. The cluster's words on the same text stay the same.
  const wordsOf = ({ message, quote }: Finding): string[] =>
    quote && isUnedited(before, after) ? [message, quote] : [message];
  const keysOf = (finding: Finding): string[] =>
    wordsOf(finding).map((words) => `${finding.rule} ${words.replace(INCIDENTAL, '')}`);
  const known = new Set(errorsOf(before).flatMap(keysOf));
  return errorsOf(after).every((finding) => keysOf(finding).some((key) => known.has(key)));
}

/** What differs between two reports of one fault: a line's number, a list's index, and the end of a generated name. */
const INCIDENTAL = /\bline \d+|\[\d+\]|-[b-df-hj-np-tv-xz24-9]{5,10}\b|-[\da-f]{8}-[\da-f-]{27}/g;

/**
 * The run to store as a baseline, without the fields that change at every commit.
 * Passing examples stay, so that one which breaks is not mistaken for an old failure beside it.
 */
export function toBaseline(run: Run, old: Run | undefined, isInScope: PageFilter): Run {
  const { revision: _revision, command: _command, shard, staleBaseline: _stale, ...described } = run;
  const { overrides: _overrides, warnings: _warnings, untriedManifests: _untried, ...rest } = described;
  const checked = new Set(run.examples.map((result) => result.page));
  const examples = compareWithinPages(old ?? { ...run, examples: [] }, run).flatMap(({ before, after }): Result[] => {
    if (!after) return before && (shard || !(isInScope(before.page) || checked.has(before.page))) ? [before] : [];
    // Neither a broken run nor one that lacks a CRD says anything new about a known failure.
    const isUntried = after.status === 'inconclusive' || after.reason?.code === 'unknown-api';
    const isUnsettled = isUntried && before?.status === 'failed';
    return [isUnsettled ? { ...before, id: after.id, line: after.line, heading: after.heading } : after];
  });
  return { ...rest, examples: examples.map(stored).sort(byPlace) };
}

function stored({ known: _known, ...result }: Result): Result {
  return { ...result, findings: result.findings.map(({ excerpt: _excerpt, ...finding }) => finding) };
}
