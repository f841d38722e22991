// Examples that left one page for another.
import { groupBy } from '../../base/group.js';
import type { Result } from '../../model/result/schema.js';

/** The old example for each new one that has moved. */
export type Moves = Map<Result, Result>;

/** The two versions of one page. */
export type PagePair = [before: Result[], after: Result[]];

/** Examples whose very text is gone from one page, and new on another. */
export function movedWhole(pages: PagePair[]): Moves {
  const beyond = (results: Result[], others: Result[]): Result[] => {
    const twins = groupBy(others, textOf);
    return results.filter((result) => result.text && twins.get(result.text)?.shift() === undefined);
  };
  const gone = pages.flatMap(([before, after]) => beyond(before, after));
  const come = pages.flatMap(([before, after]) => beyond(after, before));
  return match(gone, come, textOf);
}

/** Failures that were edited on their way, and still have the same objects and the same faults on the same lines. */
export function movedFailures(removed: Result[], added: Result[]): Moves {
  return match(removed, added, ({ status, objects, findings }) => {
    const faults = findings.map(({ rule, message, line, excerpt }) => [
      rule,
      message,
      excerpt?.lines[line - excerpt.line]?.trim(),
    ]);
    return status === 'failed' ? JSON.stringify([objects, faults]) : undefined;
  });
}

const textOf = ({ text }: Result): string | undefined => text || undefined;

function match(olds: Result[], nexts: Result[], keyOf: (result: Result) => string | undefined): Moves {
  const byKey = groupBy(olds, keyOf);
  return new Map(
    nexts.flatMap((next): [Result, Result][] => {
      const old = byKey.get(keyOf(next) ?? '')?.shift();
      return old ? [[next, old]] : [];
    }),
  );
}
