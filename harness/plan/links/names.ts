// When one name was plainly meant for another.
import { nearest } from '../../base/nearest.js';

/** Words that say only what kind of thing a name is for. */
const KIND_WORDS = new Set(
  `app deploy deployment sts statefulset ds daemonset pod job svc service headless pdb budget hpa autoscaler netpol
  network policy pv volume pvc claim cm config configmap secret sa account serviceaccount role clusterrole`.split(
    /\s+/,
  ),
);

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z\d]+/g) ?? [];

const stemOf = (name: string): string =>
  wordsOf(name)
    .filter((word) => !KIND_WORDS.has(word))
    .join('-');

/** As `web-svc` and `web-deployment` do. */
export const shareStem = (a: string, b: string): boolean => a === b || (stemOf(a) !== '' && stemOf(a) === stemOf(b));

/** Whether `a` is `b` mistyped. `disk-1` and `disk-2`, `team-a` and `team-b`, or `app-ro` and `app-rw` are two things. */
export function isSlip(a: string, b: string): boolean {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  if (ours.join('') === theirs.join('')) return a !== b;
  const rest = (words: string[], others: string[]): string =>
    words
      .filter((word) => !others.includes(word))
      .join('')
      .replace(/\d/g, '');
  const [left, right] = [rest(ours, theirs), rest(theirs, ours)];
  const shortest = Math.min(left.length, right.length);
  // Two edits turn many a short word into another, as `test` into `best` and `east` into `west`.
  return shortest >= 3 && left[0] === right[0] && nearest(left, [right]) !== undefined;
}

/** Whether one name is the other with more words before or after it, as `forum-web` is `forum`. */
export function isExtension(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b].sort((x, y) => x.length - y.length);
  return long.startsWith(`${short}-`) || long.endsWith(`-${short}`);
}

export const hasWords = (name: string, part: string): boolean =>
  wordsOf(part).length > 0 && wordsOf(part).every((word) => wordsOf(name).includes(word));

/** "`a`, `b`", or "none". */
export const listed = (names: string[]): string =>
  [...new Set(names)].map((name) => `\`${name}\``).join(', ') || 'none';
