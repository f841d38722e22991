// What a change's own config adds to the comparison under the base's.

import type { Comparison, Row } from '../../../model/result/schema.js';
import { byPlace, orderRows } from '../../../report/compare/order.js';
import { count } from '../../../report/text.js';
import { withOmissions } from '../to-run.js';

/** `underBase`, with each row of `underOwn` that blocks, or that has a verdict where the base's config gave none. */
export function withOwnConfig(underBase: Comparison, underOwn: Comparison, keys: string[]): Comparison {
  const own = new Map(underOwn.rows.flatMap((row) => (row.after ? [[row.after.id, row] as const] : [])));
  const known = new Set(underBase.rows.map(({ after }) => after?.id));
  // A skip under the change's own config is what it asks for.
  const added = [...own.values()]
    .filter(({ after }) => !known.has(after?.id))
    .map((row) => ({ ...row, blocking: isFailure(row) }));
  const rows = orderRows([...underBase.rows.map((row) => worseOf(row, own.get(row.after?.id ?? ''))), ...added]);

  const loosened = underBase.rows.filter(({ after }) => {
    const status = own.get(after?.id ?? '')?.after?.status ?? 'skipped';
    return (
      after &&
      after.status !== 'skipped' &&
      (status === 'skipped' || (after.status === 'failed' && status === 'passed'))
    );
  });
  const edited = keys.map((key) => `\`${key}\``).join(', ');
  const warnings = [
    `The change edits ${edited} in the config, so it must pass under the base's config and under its own.`,
    ...(loosened.length > 0 ? [loosening(loosened)] : []),
  ];
  const examples = rows.flatMap(({ after }) => after ?? []).sort(byPlace);
  // The base's config may have left nothing to start a cluster for.
  const described = underBase.after.environment.name === 'none' ? underOwn.after : underBase.after;
  const after = withOmissions(
    { ...described, examples },
    [...warnings, ...(underBase.after.warnings ?? []), ...(underOwn.after.warnings ?? [])],
    [],
  );
  return { ...underBase, rows, after: { ...after, untriedManifests: underBase.after.untriedManifests } };
}

const isFailure = ({ blocking, after }: Row): boolean => blocking && after?.status === 'failed';

function worseOf(underBase: Row, underOwn: Row | undefined): Row {
  if (underBase.blocking || !underOwn?.after) return underBase;
  const { status } = underOwn.after;
  const isNews = status === 'inconclusive' || (status !== 'skipped' && underBase.after?.status === 'skipped');
  return isFailure(underOwn) || isNews ? underOwn : underBase;
}

function loosening(rows: Row[]): string {
  const what = `The change's config loosens the check for ${count(rows.length, 'example')}, such as ${rows[0]?.after?.id}.`;
  const remedy = rows.some(({ blocking }) => blocking)
    ? ' Land that edit by itself, and then the pages that need it.'
    : '';
  return `${what} A loosening counts once it is merged.${remedy}`;
}
