import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for, if any is close. Letter case is free. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bound = word.length < 5 ? 2 : 3;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bound) continue;
    const apart = editsBetween(word.toLowerCase(), candidate.toLowerCase());
    if (apart < bound) [best, bound] = [candidate, apart];
  }
  return best;
}

/** The end of a message, which is empty where there is no guess. */
export const didYouMean = (guess: string | undefined): string => (guess ? `; did you mean \`${guess}\`?` : '');

/** Levenshtein's distance, but two neighbours typed in the wrong order count as one edit. */
const editsBetween = (a: string, b: string): number => (isSwap(a, b) ? 1 : distance(a, b));

function isSwap(a: string, b: string): boolean {
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b;
}

/** The words of a name, however they are joined. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])[A-Z]/g, ' $&')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/**
 * Whether `written` is `meant` mistyped, and not another word. These are other words: `disk-1` and `disk-2`, `ro` and
 * `rw`, `test` and `best`, `gpu` and `vgpu`, `mutable` and `immutable`.
 */
export function isTypo(written: string, meant: string): boolean {
  const [ours, theirs] = [wordsOf(written), wordsOf(meant)];
  if (ours.join('') === theirs.join('')) return written !== meant;
  const beyond = (words: string[], others: string[]): string =>
    words
      .filter((word) => !others.includes(word))
      .join('')
      .replace(/\d/g, '');
  const [a, b] = [beyond(ours, theirs), beyond(theirs, ours)];
  const [shortest, edits] = [Math.min(a.length, b.length), editsBetween(a, b)];
  if (edits === 2) return shortest > 5 && a.slice(0, 3) === b.slice(0, 3);
  return (
    edits === 1 &&
    Math.max(a.length, b.length) >= 3 &&
    (a[0] === b[0] || shortest > 4 || isSwap(a, b) || (b.slice(1) === a && shortest > 3))
  );
}

/** For a name that has no other evidence against it. Names that differ in their last letter, as `teama` and `teamb` do, are a series. */
export const isTypoOfName = (written: string, meant: string): boolean =>
  isTypo(written, meant) && editsBetween(written, meant) === 1 && written.slice(0, -1) !== meant.slice(0, -1);
