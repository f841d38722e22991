import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/group.js';
import type { Comparison, Result, Row, Run } from '../../model/result/schema.js';
import { rowsOf } from './change.js';
import { type Moves, movedFailures, movedWhole, type PagePair } from './moves.js';
import { byPlace, orderRows } from './order.js';
import { type Pair, pair } from './pair.js';

type Pages = Map<string, Result[]>;

/**
 * The before/after table of two runs. Examples are paired within a page, and followed when they move to another.
 *
 * `renames` maps a page's path in `before` to its path in `after`. When it is left out and each run has one page,
 * those two are paired whatever their names.
 */
export function compare(before: Run, after: Run, renames?: ReadonlyMap<string, string>): Comparison {
  const [olds, nexts] = [pagesOf(before), pagesOf(after)];
  const pairs = pairAcrossPages(pairPages(olds, nexts, renames ?? soleRename(olds, nexts)));
  return {
    schemaVersion: 1,
    kind: 'comparison',
    before,
    after,
    rows: orderRows(rowsOf(pairs, isSameCluster(before, after))),
  };
}

/** The rows of two runs that may cover different pages, so that an example on another page is another example. */
export function compareWithinPages(before: Run, after: Run): Row[] {
  const pairs = pairPages(pagesOf(before), pagesOf(after), new Map()).flatMap((page) => pair(...page));
  return orderRows(rowsOf(pairs, isSameCluster(before, after)));
}

function isSameCluster(before: Run, after: Run): boolean {
  if ([before, after].some(({ environment }) => environment.name === 'none')) return true;
  return (
    before.fixtures === after.fixtures && isDeepStrictEqual(before.environment.versions, after.environment.versions)
  );
}

function pagesOf(run: Run): Pages {
  return groupBy(run.examples.toSorted(byPlace), (result) => result.page);
}

function soleRename(olds: Pages, nexts: Pages): Map<string, string> {
  const [[from], [to]] = [olds.keys(), nexts.keys()];
  const isSole = olds.size === 1 && nexts.size === 1 && from !== undefined && to !== undefined;
  return new Map(isSole ? [[from, to]] : []);
}

function pairPages(olds: Pages, nexts: Pages, renames: ReadonlyMap<string, string>): PagePair[] {
  const unpaired = new Map(nexts);
  // Renamed pages go first: one that was moved over another is the forebear of what is there now.
  const pages = [...olds].sort(([a], [b]) => Number(renames.has(b)) - Number(renames.has(a)));
  const paired = pages.map(([page, results]): PagePair => {
    const target = renames.get(page) ?? page;
    const successors = unpaired.get(target) ?? [];
    unpaired.delete(target);
    return [results, successors];
  });
  return [...paired, ...[...unpaired.values()].map((results): PagePair => [[], results])];
}

/** Equal text on another page is better evidence than similar text on the same one, so those moves are found first. */
function pairAcrossPages(pages: PagePair[]): Pair[] {
  const whole = movedWhole(pages);
  const gone = new Set(whole.values());
  const pairs = pages.flatMap(([before, after]) => {
    const staying = before.filter((result) => !gone.has(result));
    return withMoves(
      pair(staying, after, (result) => !whole.has(result)),
      whole,
    );
  });
  const removed = pairs.flatMap(({ before, after }) => (before && !after ? [before] : []));
  const added = pairs.flatMap(({ before, after }) => (after && !before ? [after] : []));
  const edited = movedFailures(removed, added);
  const followed = new Set<Result | undefined>(edited.values());
  return withMoves(
    pairs.filter(({ before }) => !followed.has(before)),
    edited,
  );
}

function withMoves(pairs: Pair[], moves: Moves): Pair[] {
  return pairs.map((each) => {
    const before = each.after && moves.get(each.after);
    return before ? { before, after: each.after, moved: true } : each;
  });
}
