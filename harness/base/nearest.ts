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

/** Levenshtein's distance, but two neighbours typed in the wrong order count as one edit. */
export const editsBetween = (a: string, b: string): number => (isSwap(a, b) ? 1 : distance(a, b));

function isSwap(a: string, b: string): boolean {
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b;
}

/**
 * Whether `word` can only be `field`, mistyped. Opposites are near too, as in `unprivileged` and `maxAvailable`, and
 * they differ at the start of a word by two letters or more.
 */
export function isMisspelling(word: string, field: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  if (editsBetween(plain(word), plain(field)) <= 1 || field === `${word}Name`) return true;
  const [ours = [], theirs = []] = [word, field].map((name) => name.split(/(?=[A-Z])/));
  const differing = ours.flatMap((part, index) =>
    part === theirs[index] ? [] : [[part, theirs[index] ?? ''] as const],
  );
  const isSameWord = ([a, b]: readonly [string, string]): boolean => b.length > 6 && a.slice(0, 3) === b.slice(0, 3);
  return ours.length === theirs.length && distance(word, field) <= 2 && differing.every(isSameWord);
}

/** One letter is off in one word of a name. `team-a` and `team-b`, `teama` and `teamb`, or `gpu` and `vgpu` are two names. */
export function isOneLetterOff(name: string, meant: string): boolean {
  const [words = [], others = []] = [name, meant].map((each) => each.split(/[-./]/));
  const [[word = '', other = ''] = [], ...more] = words
    .map((each, index) => [each, others[index]])
    .filter(([a, b]) => a !== b);
  const [short = '', long = ''] = [word, other].sort((a, b) => a.length - b.length);
  const isVariant = short.slice(0, -1) === long.slice(0, -1) || (short.length < 4 && long.endsWith(short));
  const isWords = /^[a-z]+$/i.test(word + other) && long.length > 3 && !isVariant;
  return words.length === others.length && more.length === 0 && isWords && editsBetween(word, other) === 1;
}
