import type { Report } from '../../model/result/schema.js';

/** 1 when something fails or blocks, else 3 when something is newly inconclusive, else 0. */
export function exitCodeOf(report: Report): 0 | 1 | 3 {
  const isRed =
    report.kind === 'run'
      ? report.examples.some((result) => result.status === 'failed' && !result.known)
      : report.rows.some((row) => row.blocking);
  if (isRed) return 1;
  // What was inconclusive before the change too is not its doing, unless nothing could be tried at all.
  const open =
    report.kind === 'run'
      ? report.examples
      : report.rows.flatMap(({ before, after }) =>
          before?.status === 'inconclusive' && !after?.reason?.clusterDown ? [] : (after ?? []),
        );
  return open.some(({ status }) => status === 'inconclusive') ? 3 : 0;
}
