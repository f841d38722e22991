import { groupBy } from '../../base/group.js';
import type { Result } from '../../model/result/schema.js';
import { pairSimilar } from './similar.js';

/** One example on both sides, or on one only. */
export interface Pair {
  before?: Result;
  after?: Result;
  /** Whether it is now on another page. */
  moved?: boolean;
}

type Key = (result: Result) => string | undefined;
type Matcher = (before: readonly Result[], after: readonly Result[]) => [Result, Result][];

const name: Key = (result) => result.name;
const text: Key = (result) => result.text || undefined;
const objects: Key = (result) => setKey(result.objects);
const files: Key = (result) => setKey(result.files);
const heading: Key = (result) => result.heading;
const lacksText: Key = (result) => (result.text ? undefined : '');

/** Strongest evidence first. Each sees only what those before it left, which settles most repeated names. */
const MATCHERS: Matcher[] = [
  unique(name),
  inOrder(text, heading),
  inOrder(text),
  unique(objects, files, heading),
  unique(objects, heading),
  unique(files, heading),
  unique(objects),
  unique(files),
  unique(heading),
  pairSimilar,
  // Nothing is left to tell these apart by, and order is a better guess than "removed, then added".
  inOrder(objects, heading),
  inOrder(lacksText, heading),
];

/** Pairs the examples of two versions of a page, one to one, in the order of `after`. Both are in page order. */
export function pair(
  before: readonly Result[],
  after: readonly Result[],
  mayPair: (next: Result) => boolean = () => true,
): Pair[] {
  const oldOf = new Map<Result, Result>();
  const nextOf = new Map<Result, Result>();
  for (const match of MATCHERS) {
    const olds = before.filter((result) => !nextOf.has(result));
    const nexts = after.filter((result) => !oldOf.has(result) && mayPair(result));
    if (olds.length === 0 || nexts.length === 0) break;
    for (const [old, next] of match(olds, nexts)) {
      oldOf.set(next, old);
      nextOf.set(old, next);
    }
  }

  // A removed example follows the survivor that it used to follow.
  let removed: Pair[] = [];
  const leading = removed;
  const following = new Map<Result, Pair[]>();
  for (const old of before) {
    if (nextOf.has(old)) {
      removed = [];
      following.set(old, removed);
    } else removed.push({ before: old });
  }
  return leading.concat(
    after.flatMap((next): Pair[] => {
      const old = oldOf.get(next);
      return old ? [{ before: old, after: next }, ...(following.get(old) ?? [])] : [{ after: next }];
    }),
  );
}

/** Matches where each side has just one example with these keys. */
function unique(...keys: Key[]): Matcher {
  return (before, after) =>
    groupsOf(before, after, keys).flatMap(([olds, nexts]) =>
      olds.length === 1 && nexts.length === 1 ? zip(olds, nexts) : [],
    );
}

/** Matches the first with these keys to the first, the second to the second. */
function inOrder(...keys: Key[]): Matcher {
  return (before, after) => groupsOf(before, after, keys).flatMap(([olds, nexts]) => zip(olds, nexts));
}

function groupsOf(before: readonly Result[], after: readonly Result[], keys: Key[]): [Result[], Result[]][] {
  const keyOf: Key = (result) => {
    const parts = keys.map((key) => key(result));
    return parts.includes(undefined) ? undefined : JSON.stringify(parts);
  };
  const nexts = groupBy(after, keyOf);
  return [...groupBy(before, keyOf)].map(([key, olds]) => [olds, nexts.get(key) ?? []]);
}

function zip(olds: Result[], nexts: Result[]): [Result, Result][] {
  return olds.flatMap((old, index): [Result, Result][] => {
    const next = nexts[index];
    return next ? [[old, next]] : [];
  });
}

function setKey(items: string[] | undefined): string | undefined {
  return items?.length ? JSON.stringify(items.toSorted()) : undefined;
}
