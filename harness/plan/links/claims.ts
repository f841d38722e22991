// Which of a page's PersistentVolumes each claim is meant for, and whether the two fit.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt } from '../../data/json.js';
import { nameOf, namespaceOf } from '../../kube/objects.js';
import { parseQuantity } from '../../kube/quantity.js';
import { isSlip, listed, shareStem } from './names.js';
import {
  describe,
  faultAt,
  inForce,
  isMade,
  isWhole,
  type Made,
  mayShareNamespace,
  type PageObjects,
} from './page-objects.js';
import { holds, labelsText, termsOf } from './selectors.js';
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
  const byDefault = page
    .ofKind('StorageClass')
    .findLast(
      ({ object }) => at(object, 'metadata', 'annotations', 'storageclass.kubernetes.io/is-default-class') === 'true',
    );
  const claim = (path: Path, name: string): Claim => {
    const spec = fieldsAt(owner.object, ...path, 'spec');
    return { owner, path, name, spec: { ...spec, storageClassName: spec.storageClassName ?? byDefault?.name } };
  };
  if (owner.kind === 'PersistentVolumeClaim') return [claim([], owner.name)];
  if (owner.kind !== 'StatefulSet') return [];
  return listAt(owner.object, 'spec', 'volumeClaimTemplates').map((template, index) =>
    claim(['spec', 'volumeClaimTemplates', index], `${nameOf(template)}-${owner.name}-0`),
  );
}

const claimsOn = (page: PageObjects): Claim[] =>
  page
    .ofKind('PersistentVolumeClaim', 'StatefulSet')
    .filter(isMade)
    .flatMap((owner) => claimsOf(owner, page));

const classOf = (spec: unknown): string => stringAt(spec, 'storageClassName') ?? '';

/** The volumes that the page made for the claim. None, if the reader's storage is to provide one. */
function volumesMeantBy(claim: Claim, page: PageObjects): Made[] {
  const { owner, name, spec } = claim;
  const volumeName = stringAt(spec, 'volumeName');
  if (volumeName) return inForce(page.named('PersistentVolume', volumeName, {}), owner).filter(isMade);
  const volumes = page.ofKind('PersistentVolume').filter(isMade);
  const reserved = volumes.filter(({ object }) => at(object, 'spec', 'claimRef', 'name') === name);
  if (volumes.length === 0 || reserved.length > 0 || isProvisioned(spec, page)) return reserved;

  const others = claimsOn(page).filter((other) => other.name !== name);
  return volumes.filter((volume) => {
    const volumeClass = classOf(volume.object.spec);
    if (at(volume.object, 'spec', 'claimRef') || others.some((other) => other.spec.volumeName === volume.name))
      return false;
    // No provisioner serves a claim with a selector, or one whose class is the empty string.
    const isAimed = spec.selector || spec.storageClassName === volumeClass || isSlip(classOf(spec), volumeClass);
    const isNear =
      volume.position === owner.position || spec.storageClassName === '' || shareStem(volume.name, owner.name);
    if (!isAimed && !isNear) return false;
    const rivals = others.filter((other) => !other.spec.volumeName && !misfitOf(other, volume));
    if (!isAimed) return rivals.length === 0;
    return !misfitOf(claim, volume) || rivals.every((other) => other.owner.position > owner.position);
  });
}

/** Whether the page makes a StorageClass for the claim that provisions volumes. */
function isProvisioned({ storageClassName, selector }: Fields, page: PageObjects): boolean {
  const classes = selector ? [] : page.named('StorageClass', String(storageClassName), {});
  return classes.some(({ object }) => object.provisioner !== 'kubernetes.io/no-provisioner');
}

/** The page's volumes for a claim that a trial makes, whether the page wrote it or a StatefulSet's template did. */
export function volumesFitting(stored: Fields, page: PageObjects): Made[] {
  const stem = (name: string): string => name.replace(/-\d+$/, '');
  return claimsOn(page)
    .filter(
      ({ owner, name, path }) =>
        owner.object === stored ||
        (path.length > 0 && owner.namespace === namespaceOf(stored) && stem(name) === stem(nameOf(stored))),
    )
    .map((claim) => ({ ...claim, name: nameOf(stored) }))
    .flatMap((claim) => volumesMeantBy(claim, page).filter((volume) => !misfitOf(claim, volume)));
}

/** This finds the field to blame. Whether the claim binds is for the volume controller to say. */
function misfitOf({ spec, owner, name }: Claim, { object }: Made): Misfit | undefined {
  const offer = fieldsAt(object, 'spec');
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
  return (
    unmet &&
    misfit(
      unmet.path,
      `the label \`${unmet.key}\` to be ${listed(unmet.values)}`,
      `\`${labelsText(labels)}\``.replace('``', 'no labels'),
    )
  );
}

export function unboundClaims(from: Made, page: PageObjects): Suspicion[] {
  return claimsOf(from, page).flatMap((claim) => {
    const path = [...claim.path, 'spec'];
    const volumes = volumesMeantBy(claim, page);
    const fields = ['storageClassName', 'capacity', 'accessModes', 'claimRef'].map((key) => ['spec', key]);
    const isOpen = (volume: Made): boolean => page.unfollowed.mayChange(volume.name) || !isWhole(volume, ...fields);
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
    const mayDefault = claim.spec.storageClassName === undefined && COMMON_DEFAULT.test(classOf(volume.object.spec));
    // The controller is asked in a namespace of docprobe's own, so it cannot speak of reservations.
    const question =
      misfit.path.length > 0 ? ({ about: 'binding', claim: claim.spec, volume: volume.object } as const) : undefined;
    return [{ fault: mayDefault ? { ...fault, severity: 'warning' } : fault, question }];
  });
}
