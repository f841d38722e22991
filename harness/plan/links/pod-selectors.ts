// Services, PodDisruptionBudgets and NetworkPolicies that miss the pods they are meant for.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { isTypo } from '../../base/typos.js';
import { labelOf } from '../../model/kube/objects.js';
import { containersOf, templateOf } from '../../model/kube/workloads.js';
import { hasWords, shareStem } from './names.js';
import {
  describe,
  faultAt,
  hasPlaceholder,
  isLinked,
  isWhole,
  type Known,
  type Made,
  mayShareNamespace,
  type PageObjects,
  type Suspected,
} from './page-objects.js';
import { holds, labelsText, selectorText, type Term, termsOf, termsOfMap } from './selectors.js';

interface PodSelector {
  terms: Term[];
  path: Path;
  /** Whether it picks a NetworkPolicy's clients or servers, which are often not on the page. */
  isPeer: boolean;
}

/** Controllers put these on pods, so no template shows them. */
const ADDED_LABEL =
  /^(?:(?:statefulset|batch|apps)\.kubernetes\.io\/|job-name$|controller-|pod-template-|.*-template-hash$)/;

export function podSelectorsOf({ object, kind }: Known): PodSelector[] {
  const selector = (path: Path, isPeer = false): PodSelector => ({ terms: termsOf(object, path), path, isPeer });
  if (kind === 'PodDisruptionBudget') return [selector(['spec', 'selector'])];
  if (kind === 'Service' && at(object, 'spec', 'type') !== 'ExternalName')
    return [{ terms: termsOfMap(object, ['spec', 'selector']), path: ['spec', 'selector'], isPeer: false }];
  if (kind !== 'NetworkPolicy') return [];
  return [...walk(object.spec, ['spec'])].flatMap(([path, holder]) =>
    at(holder, 'podSelector') && !at(holder, 'namespaceSelector')
      ? [selector([...path, 'podSelector'], path.length > 1)]
      : [],
  );
}

const podLabelsOf = ({ object }: Known): Fields => fieldsAt(templateOf(object)?.metadata, 'labels');

const unmetBy = (labels: Fields, { terms }: PodSelector): Term[] =>
  terms.filter((term) => !ADDED_LABEL.test(term.key) && !holds(term, labels));

/** The labels that an object's pods may have. Of a custom object, any below its spec may reach pods. */
function labelSetsOf(each: Known): Fields[] {
  if (templateOf(each.object)) return [podLabelsOf(each)];
  return [...walk(each.object.spec)].flatMap(([path, value]) =>
    /(?<!match)labels$/i.test(String(path.at(-1))) ? [fieldsAt(value)] : [],
  );
}

export const selects = (selector: PodSelector, from: Known, target: Known): boolean =>
  mayShareNamespace(target, from) && labelSetsOf(target).some((labels) => unmetBy(labels, selector).length === 0);

export function emptySelectors(from: Made, page: PageObjects): Suspected[] {
  return podSelectorsOf(from).flatMap((selector) => {
    const { terms, path } = selector;
    if (
      terms.length === 0 ||
      hasPlaceholder(from.origin, path) ||
      page.all.some((each) => selects(selector, from, each))
    )
      return [];
    const workload = workloadMeantBy(selector, from, page);
    if (!workload) return [];
    const labels = podLabelsOf(workload);
    const [unmet] = unmetBy(labels, selector);
    const { journal } = page;
    // A command, an excerpt or an operator may give pods the label.
    const mayBeAdded = ({ key, values }: Term): boolean =>
      journal.mayChange(key) ||
      values.some(
        (value) =>
          journal.mayAdd(from.origin.manifest, key, value) || (value !== workload.name && journal.mayMake(value)),
      );
    if (journal.mayChange(workload.name) || journal.mayChange(from.name) || (unmet && mayBeAdded(unmet))) return [];

    const instead = unmet
      ? `the pods of ${describe(workload)} have ${labelsText(labels)}`
      : `it is in namespace ${from.namespace}, and ${describe(workload)} is in ${workload.namespace}`;
    const message = `${labelOf(from.object)} selects no pod with \`${selectorText(terms)}\`: ${instead}`;
    const fault = faultAt(from, unmet?.path ?? ['metadata', 'namespace'], 'selects-no-pod', message);
    if (workload.entry.step.mode === 'dry-run') return [{ fault }];
    const question = { about: 'pods', namespace: from.namespace, selector: selectorText(terms) } as const;
    return [{ fault, question, needs: [workload] }];
  });
}

/** The workload that a selector which matches nothing was plainly written for, if there is one. */
function workloadMeantBy(selector: PodSelector, from: Made, page: PageObjects): Made | undefined {
  const workloads = page.all
    .filter((each): each is Made => {
      const template = templateOf(each.object);
      return template !== undefined && isWhole(each, [...template.path, 'metadata', 'labels']);
    })
    .sort((a, b) => Math.abs(a.position - from.position) - Math.abs(b.position - from.position));
  const isFree = (workload: Made): boolean =>
    !page
      .ofKind(from.kind)
      .some((other) => podSelectorsOf(other).some((each) => each.terms.length > 0 && selects(each, other, workload)));

  const isMeant = (workload: Made): boolean => {
    const unmet = unmetBy(podLabelsOf(workload), selector);
    const isSlipped = unmet.every((term) => isSlipFor(term, workload));
    const isNamesake = shareStem(from.name, workload.name);
    // The files that were not read, beside one that is only linked, may hold the pods.
    if (isLinked(workload) && !isNamesake) return false;
    if (!mayShareNamespace(workload, from)) {
      const isPaired = !selector.isPeer && (isNamesake || workload.position === from.position);
      return isPaired && unmet.length === 0 && isFree(workload);
    }
    if (selector.isPeer) return isSlipped && isFree(workload);
    return isSlipped || ((isNamesake || isLikelyFor(selector, from, workload)) && isFree(workload));
  };
  return workloads.find(isMeant);
}

/** Whether the two share a label or a block, and nothing says that `from` is for other pods. */
function isLikelyFor(selector: PodSelector, from: Made, workload: Made): boolean {
  const labels = podLabelsOf(workload);
  const sharesLabel = selector.terms.some((term) => term.values.length > 0 && holds(term, labels));
  const portsAgree = targetsPortOf(from, workload);
  // Every cluster has pods of its own in kube-system.
  if ((!sharesLabel && workload.position !== from.position) || from.namespace === 'kube-system' || portsAgree === false)
    return false;
  // `redis-replica`, which selects `role=replica`, says that it is for other pods than those of `redis-master`.
  const isForOthers = unmetBy(labels, selector).some(({ values }) =>
    values.some((value) => hasWords(from.name, value)),
  );
  if (sharesLabel) return !isForOthers;
  // A pod with no labels is most often a client to test with.
  return portsAgree ?? (!isForOthers && Object.keys(labels).length > 0);
}

/** Whether the term has the workload's own label or name, or its pods' label under another key or mistyped. */
function isSlipFor(term: Term, workload: Made): boolean {
  if (term.operator !== 'In') return false;
  const labels = podLabelsOf(workload);
  const value = stringAt(labels, term.key);
  if (holds(term, fieldsAt(workload.object, 'metadata', 'labels')) || term.values.includes(workload.name)) return true;
  if (value !== undefined) return term.values.some((each) => isTypo(each, value));
  // Many unrelated labels have the value "true".
  return Object.entries(labels).some(
    ([key, each]) => term.values.includes(String(each)) && (each !== 'true' || isTypo(key, term.key)),
  );
}

/** Undefined unless `service` is one, and the workload declares ports. */
function targetsPortOf(service: Made, workload: Made): boolean | undefined {
  const declared = containersOf(templateOf(workload.object)?.spec)
    .flatMap((container) => listAt(container, 'ports'))
    .flatMap((port) => [at(port, 'name'), at(port, 'containerPort')]);
  const targets = listAt(service.object, 'spec', 'ports').map((port) => at(port, 'targetPort') ?? at(port, 'port'));
  return declared.length > 0 && targets.length > 0 ? targets.some((each) => declared.includes(each)) : undefined;
}
