// Names in output, of which controllers make up the ends.
import { SCHEDULED } from '../../addons/observer.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';

/** Kubernetes' random suffixes and hashes have no vowels, and Kueue's are hexadecimal. */
const GENERATED = new RegExp(String.raw`(?:-(?:[b-df-hj-np-tv-xz\d]{5,10}|[a-f\d]{5})|${SCHEDULED})+$`);

export const isBlank = (text: string): boolean =>
  PLACEHOLDER.test(text) || /\.{3}|…|\*{3}|\bx{3,}\b|REDACTED/i.test(text);

/** Whether a name that a page shows can stand for one that kubectl printed. */
export function isSameName(shown: string, printed: string): boolean {
  const [theirs = '', ours = ''] = [shown, printed].map((name) => name.replace(/^[\w.]+\//, ''));
  const stem = ours.replace(GENERATED, '');
  return theirs === ours || (stem !== ours && theirs.startsWith(`${stem}-`));
}
