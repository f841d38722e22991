// Faults of order that the page itself proves. No cluster would show them, since namespaces and CRDs are put in place first.

import { isTypoOfName } from '../../base/typos.js';
import { findKind, isCrd, refOf } from '../../model/kube/discovery.js';
import type { ObjectRef } from '../../model/kube/objects.js';
import { apiVersionOf, keyOf, kindOf, nameOf } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';
import type { Entry } from '../journal.js';
import { hasPlaceholder } from '../links/page-objects.js';
import type { PageIndex } from '../page-index.js';
import { exampleAt } from '../page-index.js';
import { BUILT_IN_NAMESPACES } from '../prerequisites/stubs.js';
import type { Accusation, Order, Stage, Step } from '../trial.js';
import { isWrite, keyOfStep, objectsOf, targetOf } from '../trial.js';
import { areApart, isFollowed, isInSameBlock, isSent, unfollowedBefore } from './makers.js';

/** `stage` has the example's own steps. */
export function orderFaults(stage: Stage, position: number, order: Order | undefined, page: PageIndex): Fault[] {
  const { example, steps } = stage;
  const { kubectl, helm, place } = example;
  if (page.isPasted || !isFollowed(example) || (kubectl && kubectl.reach !== 'always')) return [];
  const isWritten = (step: Step): boolean => !hasPlaceholder(step.origin, ['metadata', 'namespace']);
  const uses = steps.filter(isWritten).flatMap((step) => {
    const namespace = targetOf(step.call)?.namespace;
    return namespace && !PLACEHOLDER.test(kubectl?.namespace ?? '') ? [{ namespace, step }] : [];
  });
  const found = [
    ...uses.map(({ namespace, step }) => namespaceFault(namespace, step, position, order, page)),
    helm?.namespace && !helm.makesNamespace
      ? namespaceFault(helm.namespace, undefined, position, order, page)
      : undefined,
    kubectl?.verb === 'apply' ? crdFault(steps, position, page) : undefined,
  ];
  const first = found.find(Boolean);
  return first ? [{ ...first, place }] : [];
}

/** `user` is undefined for a helm command. */
function namespaceFault(
  name: string,
  user: Step | undefined,
  position: number,
  order: Order | undefined,
  page: PageIndex,
): Accusation | undefined {
  const { journal, snapshot, stages, emptySince } = page;
  const ref = { group: '', kind: 'Namespace', namespace: '', name };
  const isInstalled =
    BUILT_IN_NAMESPACES.includes(name) || snapshot.objects.some((each) => keyOf(refOf(each)) === keyOf(ref));
  if (isInstalled) return undefined;
  const example = exampleAt(position, page);
  const state = journal.stateOf(ref, position);
  const own = stages[position]?.steps.find((step) => isWrite(step.call) && keyOfStep(step) === keyOf(ref));
  const unfollowed = unfollowedBefore(position, page);
  const start = `namespace ${name} is not found`;
  if (state.is === 'made' || state.is === 'unknown') return undefined;

  const meant =
    state.is === 'unmentioned' && !own && unfollowed.length === 0 ? namespaceMeantBy(name, position, page) : undefined;
  if (meant) return { rule: 'names-nothing', message: `${start}: the page's objects are in ${meant}` };
  // A command that lists a missing namespace prints nothing, and one that cleans up may come first.
  if (user && !isWrite(user.call)) return undefined;
  if (own) {
    const steps = stages[position]?.steps ?? [];
    const isLate =
      example.kubectl &&
      unfollowed.length === 0 &&
      steps.indexOf(own) > steps.findIndex(({ call }) => call === user?.call);
    return isLate && state.is !== 'deleted'
      ? { rule: 'out-of-order', message: `${start}: it comes after ${user?.label} in what is sent` }
      : undefined;
  }
  if (state.is === 'unmentioned') {
    const isEmpty = emptySince !== undefined && emptySince <= example.place.line && unfollowed.length === 0;
    const message = `${start}: the page starts from a new cluster, and never makes it`;
    return isEmpty ? { rule: 'names-nothing', severity: 'warning', message } : undefined;
  }
  const other = state.is === 'later' ? state.by : journal.deletionOf(state.by, { position });
  const since = state.is === 'later' ? 0 : exampleAt(other?.position ?? 0, page).place.line;
  if (!other || !isSent(other, page)) return undefined;
  const isMadeHere = state.is === 'later' && isInSameBlock(other, position, page);
  if (!isMadeHere && unfollowed.some(({ place }) => place.line > since)) return undefined;
  const what = state.is === 'later' ? `the page makes it only at ${other.where}` : `${other.where} has deleted it`;
  return outOfOrder(`${start}: ${what}`, position, other, order, page);
}

/** The namespace of the page's objects for which `name` is a typo. */
function namespaceMeantBy(name: string, position: number, page: PageIndex): string | undefined {
  const made = page.journal.standing({ position }).filter((each) => isSent(each, page));
  const refs = made.map(({ step }) => targetOf(step.call) as ObjectRef);
  const names = refs.map((ref) => (ref.kind === 'Namespace' ? ref.name : ref.namespace));
  return names.includes(name) ? undefined : names.find((each) => isTypoOfName(name, each));
}

/** An error if a reader goes straight from one example to the other, and else a warning. Undefined if none does both. */
export function outOfOrder(
  message: string,
  position: number,
  other: Entry,
  order: Order | undefined,
  page: PageIndex,
): Accusation | undefined {
  const [here, there] = [exampleAt(position, page), exampleAt(other.position, page)];
  const isWalked = order === 'walkthrough' && here.directives.walkthrough === there.directives.walkthrough;
  if (!isWalked && (areApart(here, there) || here.isAlternative || there.isAlternative)) return undefined;
  const isNext = other.position === position + 1;
  return {
    rule: 'out-of-order',
    message,
    severity: isWalked || isNext || here.section === there.section ? undefined : 'warning',
  };
}

/** `kubectl apply` looks up every kind before it sends anything. */
function crdFault(steps: Step[], position: number, { snapshot, journal }: PageIndex): Accusation | undefined {
  const crds = objectsOf(steps).filter(isCrd).map(nameOf);
  const early = objectsOf(steps).find((object) => {
    const { source, crd: name = '' } = findKind(snapshot.discovery, apiVersionOf(object), kindOf(object)) ?? {};
    const ref = { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition', namespace: '', name };
    const isNew = source === 'page' && crds.includes(name);
    return isNew && journal.stateOf(ref, position, (each) => each.step.command !== undefined).is !== 'made';
  });
  const message = `kubectl finds no kind ${kindOf(early)}, since the same command brings its CRD; apply that first`;
  return early && { rule: 'out-of-order', message };
}
