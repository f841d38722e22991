import { wordsOf } from '../../base/typos.js';

/** Words that say only what kind of thing a name is for. */
const KIND_WORDS = new Set(
  `app deploy deployment sts statefulset ds daemonset pod job svc service headless pdb budget hpa autoscaler netpol
  network policy pv volume pvc claim cm config configmap secret sa account serviceaccount role clusterrole`.split(
    /\s+/,
  ),
);

const stemOf = (name: string): string =>
  wordsOf(name)
    .filter((word) => !KIND_WORDS.has(word))
    .join('-');

/** As `web-svc` and `web-deployment` do. */
export const shareStem = (a: string, b: string): boolean => a === b || (stemOf(a) !== '' && stemOf(a) === stemOf(b));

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
