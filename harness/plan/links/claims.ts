// Which of a page's PersistentVolumes each claim is meant for, and whether the two fit.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import { parseQuantity } from '../../model/kube/quantity.js';
import { isExtension, listed, shareStem } from './names.js';
import { describe, faultAt, isMade, isWhole, type Made, mayShareNamespace, type PageObjects } from './page-objects.js';
import { holds, labelsText, selectorText, termsOf } from './selectors.js';
import type { Suspicion } from './suspicion.js';

/** A PersistentVolumeClaim, or a StatefulSet's template for one. */
interface Claim {
  owner: Made;
  path: Path;
  name: string;
  spec: Fields;
}

/** How a claim misses a volume. `path` is within the claim's spec. */
interface Misfit {
  path: Path;
  message: string;
}

/** The default classes of well-known clusters. A claim that names no class gets one of these there. */
const COMMON_DEFAULT = /^(?:standard(?:-rwo)?|default|gp[23]|local-path|hostpath)$/;

function claimsOf(owner: Made, page: PageObjects): Claim[] {
  if (!['PersistentVolumeClaim', 'StatefulSet'].includes(owner.kind)) return [];
  const byDefault = page
    .ofKind('StorageClass')
    .findLast(
      ({ object }) => at(object, 'metadata', 'annotations', 'storageclass.kubernetes.io/is-default-class') === 'true',
    );
  const claim = (path: Path, name: string): Claim => {
    const spec = specOf(at(owner.object, ...path));
    return { owner, path, name, spec: { ...spec, storageClassName: spec.storageClassName ?? byDefault?.name } };
  };
  if (owner.kind === 'PersistentVolumeClaim') return [claim([], owner.name)];
  return listAt(owner.object, 'spec', 'volumeClaimTemplates').map((template, index) =>
    claim(['spec', 'volumeClaimTemplates', index], `${nameOf(template)}-${owner.name}-0`),
  );
}

const claimsOn = (page: PageObjects): Claim[] =>
  page
    .ofKind('PersistentVolumeClaim', 'StatefulSet')
    .filter(isMade)
    .flatMap((owner) => claimsOf(owner, page));

/** Of a claim or a volume. The class may still be given by its old annotation, which then counts. */
function specOf(object: unknown): Fields {
  const annotated = at(object, 'metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class');
  return { ...fieldsAt(object, 'spec'), storageClassName: annotated ?? at(object, 'spec', 'storageClassName') };
}

const classOf = (spec: unknown): string => stringAt(spec, 'storageClassName') ?? '';

/** The volumes that the page made for the claim. None, if the reader's storage is to provide one. */
function volumesMeantBy(claim: Claim, page: PageObjects): Made[] {
  const { owner, name, spec } = claim;
  const volumeName = stringAt(spec, 'volumeName');
  if (volumeName) return page.inForce(page.named('PersistentVolume', volumeName, {}), owner).filter(isMade);
  const volumes = page.ofKind('PersistentVolume').filter(isMade);
  const reserved = volumes.filter(({ object }) => at(object, 'spec', 'claimRef', 'name') === name);
  if (volumes.length === 0 || reserved.length > 0 || isProvisioned(spec, page)) return reserved;

  const others = claimsOn(page).filter((other) => other.name !== name);
  const free = volumes.filter(
    ({ name: own, object }) =>
      !at(object, 'spec', 'claimRef') && !others.some((other) => other.spec.volumeName === own),
  );
  return free.filter((volume) => {
    if (!misfitOf(claim, volume)) return true;
    const isAimed = aimsAt(spec, volume);
    if (!isAimed && !isPairedWith(claim, volume)) return false;
    // The volume may be for another claim, and the reader's storage for this one.
    return !others.some((other) => !misfitOf(other, volume) && (!isAimed || other.owner.position <= owner.position));
  });
}

/** Whether the claim asks for the volume's class, or for what no provisioner gives: a selector, or no class at all. */
function aimsAt(spec: Fields, volume: Made): boolean {
  const offered = classOf(specOf(volume.object));
  return (
    Boolean(spec.selector) || ['', offered].includes(String(spec.storageClassName)) || isTypo(classOf(spec), offered)
  );
}

/** Whether the page intends this PersistentVolume for the claim. */
function isPairedWith(claim: Claim, volume: Made): boolean {
  const { owner, spec } = claim;
  const { storageClassName, capacity } = specOf(volume.object);
  const isInSameBlock = volume.position === owner.position;
  const haveSimilarNames = shareStem(volume.name, owner.name) || isExtension(volume.name, owner.name);
  const followsWithSimilarClass =
    volume.position === owner.position - 1 && isExtension(classOf(spec), String(storageClassName));
  const isSameSize = at(spec, 'resources', 'requests', 'storage') === at(capacity, 'storage');
  const lacksOnlyClass =
    isSameSize && !spec.storageClassName && !misfitOf({ ...claim, spec: { ...spec, storageClassName } }, volume);
  return isInSameBlock || haveSimilarNames || followsWithSimilarClass || lacksOnlyClass;
}

/** Whether the page makes a StorageClass for the claim that provisions volumes. */
function isProvisioned({ storageClassName, selector }: Fields, page: PageObjects): boolean {
  const classes = selector ? [] : page.named('StorageClass', String(storageClassName), {});
  return classes.some(({ object }) => object.provisioner !== 'kubernetes.io/no-provisioner');
}

/** The page's volumes for a claim that a trial makes, whether the page wrote it or a StatefulSet's template did. */
export function volumesFitting(stored: Fields, page: PageObjects): Made[] {
  const stem = (name: string): string => name.replace(/-\d+$/, '');
  return (
    claimsOn(page)
      .filter(
        ({ owner, name, path }) =>
          owner.object === stored ||
          (path.length > 0 && owner.namespace === namespaceOf(stored) && stem(name) === stem(nameOf(stored))),
      )
      .map((claim) => ({ ...claim, name: nameOf(stored) }))
      // The page's default class may not be in this trial.
      .flatMap((claim) =>
        volumesMeantBy(claim, page).filter((volume) => !misfitOf({ ...claim, spec: specOf(stored) }, volume)),
      )
  );
}

/** This finds the field to blame. Whether the claim binds is for the volume controller to say. */
function misfitOf({ spec, owner, name }: Claim, { object }: Made): Misfit | undefined {
  const offer = specOf(object);
  const misfit = (path: Path, wanted: string, has: string): Misfit => ({
    path,
    message: `it asks for ${wanted}, and the volume has ${has}`,
  });
  const shown = (name: string): string => (name ? `the class \`${name}\`` : 'no class');
  const [size, capacity] = [at(spec, 'resources', 'requests', 'storage'), at(offer, 'capacity', 'storage')];
  const [modes = [], offered = []] = [spec, offer].map((each) => listAt(each, 'accessModes').map(String));
  const [mode, offeredMode] = [spec, offer].map((each) => `the mode \`${each.volumeMode ?? 'Filesystem'}\``);
  const labels = fieldsAt(object, 'metadata', 'labels');
  const [reservedIn = '', reservedFor] = ['namespace', 'name'].map((key) => stringAt(offer, 'claimRef', key));
  // The controller takes a reservation for the author's word that the class and the labels are right.
  const isReserved = offer.claimRef !== undefined;
  const unmet =
    spec.volumeName || isReserved ? undefined : termsOf(spec, ['selector']).find((term) => !holds(term, labels));

  if (isReserved && (reservedFor !== name || !mayShareNamespace(owner, { namespaces: [reservedIn] })))
    return { path: [], message: `the volume is reserved for claim ${reservedIn}/${reservedFor}` };
  if (!isReserved && classOf(spec) !== classOf(offer))
    return misfit(['storageClassName'], shown(classOf(spec)), shown(classOf(offer)));
  if ((parseQuantity(size) ?? 0) > (parseQuantity(capacity) ?? Number.POSITIVE_INFINITY))
    return misfit(['resources', 'requests', 'storage'], String(size), String(capacity));
  if (!modes.every((each) => offered.includes(each))) return misfit(['accessModes'], listed(modes), listed(offered));
  if (mode && offeredMode && mode !== offeredMode) return misfit(['volumeMode'], mode, offeredMode);
  return unmet && misfit(unmet.path, `the label \`${selectorText([unmet])}\``, labelsText(labels));
}

/** Whether a reader's default StorageClass may bind the claim all the same, to this volume or to a new one. */
function mayBindElsewhere({ storageClassName, volumeName, selector }: Fields, volume: Made): boolean {
  if (volumeName || selector)
    return storageClassName === undefined && COMMON_DEFAULT.test(classOf(specOf(volume.object)));
  return storageClassName === undefined || COMMON_DEFAULT.test(String(storageClassName));
}

export function unboundClaims(from: Made, page: PageObjects): Suspicion[] {
  return claimsOf(from, page).flatMap((claim) => {
    const path = [...claim.path, 'spec'];
    const volumes = volumesMeantBy(claim, page);
    const fields = ['storageClassName', 'capacity', 'accessModes', 'claimRef'].map((key) => ['spec', key]);
    const isOpen = (volume: Made): boolean => page.journal.mayChange(volume.name) || !isWhole(volume, ...fields);
    if (!isWhole(from, path) || volumes.some((volume) => isOpen(volume) || !misfitOf(claim, volume))) return [];
    const volume = volumes.findLast(({ position }) => position <= from.position) ?? volumes[0];
    const misfit = volume && misfitOf(claim, volume);
    if (!volume || !misfit) return [];
    const message = `claim ${claim.name} does not bind to ${describe(volume)}: ${misfit.message}`;
    const blamed =
      misfit.path.length > 0 && at(claim.spec, ...misfit.path) === undefined && claim.spec.volumeName
        ? ['volumeName']
        : misfit.path;
    const fault = faultAt(from, [...path, ...blamed], 'claim-unbound', message);
    // The controller is asked in a namespace of docprobe's own, so it cannot speak of reservations.
    const question =
      misfit.path.length > 0
        ? ({ about: 'binding', claim: claim.spec, volume: { ...volume.object, spec: specOf(volume.object) } } as const)
        : undefined;
    return [{ fault: mayBindElsewhere(claim.spec, volume) ? { ...fault, severity: 'warning' } : fault, question }];
  });
}
