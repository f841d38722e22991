// Whether a name that the page does not define lives on another page, or is a mistake.
import type { Fields } from '../../base/json.js';
import { isTypoOfName } from '../../base/typos.js';
import { nameOf } from '../../model/kube/objects.js';
import { find, is, type KueueKind, type KueueRef, referencesOf } from './objects.js';

/** The name of each stub that nothing on the page names. */
export const STUB = 'stand-in';

/** What Kueue's own set-up guide has every reader make. */
const USUAL: Partial<Record<KueueKind, string>> = {
  ClusterQueue: 'cluster-queue',
  LocalQueue: 'user-queue',
  ResourceFlavor: 'default-flavor',
};

/** The name that `reference` is a slip for, among those that the page defines and the usual one. */
export function slipFor({ kind, name }: KueueRef, shown: Fields[]): string | undefined {
  const defined = shown.filter((each) => is(each, kind)).map(nameOf);
  return [...defined, USUAL[kind] ?? ''].find((each) => isTypoOfName(name, each));
}

/** What the page shows to be meant by a reference to nothing. Undefined where it takes the object for granted. */
export function meantBy(reference: KueueRef, shown: Fields[]): string | undefined {
  const { kind, name } = reference;
  const defined = shown.filter((each) => is(each, kind));
  // It is there, in another namespace.
  if (defined.some((each) => nameOf(each) === name)) return name;
  if (name === USUAL[kind] || name === STUB) return undefined;
  const references = shown.flatMap(referencesOf);
  const unused = defined.filter((each) => !references.some((other) => find(other, [each])));
  // Pages often define a queue that they send nothing to, but seldom a flavor that no queue has.
  const isTelling = kind === 'ResourceFlavor' && unused.length === defined.length;
  return slipFor(reference, shown) ?? (isTelling ? unused.map(nameOf)[0] : undefined);
}
