import type { Row } from '../../model/result/schema.js';

/** Unlike `localeCompare`, the same on every machine. */
export function byCodeUnit(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byPlace(a: { page: string; line: number }, b: { page: string; line: number }): number {
  return byCodeUnit(a.page, b.page) || a.line - b.line;
}

/**
 * Sorts rows by page, and keeps their order within one.
 * Renames are read from the rows themselves, so merged shards come out as the whole comparison does.
 */
export function orderRows(rows: readonly Row[]): Row[] {
  const became = new Map<string, string>();
  for (const { before, after, moved } of rows) if (before && after && !moved) became.set(before.page, after.page);
  return rows
    .map((row) => {
      const oldPage = row.before?.page ?? '';
      const newPage = row.after?.page ?? became.get(oldPage);
      // A page that went comes before another that took its name.
      return { row, page: newPage ?? oldPage, rank: newPage === undefined ? 0 : 1 };
    })
    .sort((a, b) => byCodeUnit(a.page, b.page) || a.rank - b.rank)
    .map(({ row }) => row);
}
