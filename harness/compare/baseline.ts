import type { Result, Run } from '../result/schema.js';
import { compareWithinPages } from './compare.js';
import { byPlace } from './order.js';

/** True for a page that this run speaks for: one that was checked, or that no longer exists. */
type PageFilter = (page: string) => boolean;

/** Marks the failures that `baseline` already holds as known, and lists those of its failures that no longer occur. */
export function applyBaseline(run: Run, baseline: Run, isInScope: PageFilter): Run {
  const rows = compareWithinPages(baseline, run);
  const known = new Set(rows.filter((row) => row.change === 'still-failing' && !row.blocking).map((row) => row.after));
  const examples = run.examples.map((result) => {
    const { known: _known, ...rest } = result;
    return known.has(result) ? { ...rest, known: true } : rest;
  });
  const staleBaseline = rows.flatMap(({ before, after }) => {
    if (before?.status !== 'failed' || !isInScope(before.page)) return [];
    // What a shard lacks may be in another.
    const isStale = after ? after.status === 'passed' || after.status === 'skipped' : !run.shard;
    return isStale ? [{ page: before.page, line: before.line, heading: before.heading }] : [];
  });
  return { ...run, examples, staleBaseline: staleBaseline.sort(byPlace) };
}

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
    // A broken run says nothing new about a known failure.
    const isUnsettled = after.status === 'inconclusive' && before?.status === 'failed';
    return [isUnsettled ? { ...before, id: after.id, line: after.line, heading: after.heading } : after];
  });
  return { ...rest, examples: examples.map(stored).sort(byPlace) };
}

function stored({ known: _known, ...result }: Result): Result {
  return { ...result, findings: result.findings.map(({ excerpt: _excerpt, ...finding }) => finding) };
}
