// Services, PodDisruptionBudgets and NetworkPolicies that miss the pods they are meant for.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt, walk } from '../../data/json.js';
import { labelOf } from '../../kube/objects.js';
import { containersOf, templateOf } from '../../kube/workloads.js';
import { hasWords, isSlip, shareStem } from './names.js';
import {
  describe,
  faultAt,
  hasPlaceholder,
  isLinked,
  isMade,
  isWhole,
  type Known,
  type Made,
  mayShareNamespace,
  type PageObjects,
  type Suspected,
} from './page-objects.js';
import { holds, labelsText, selectorText, type Term, termsOf, termsOfMap } from './selectors.js';

export interface PodSelector {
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

/** The objects whose pods the selector may match. Of a custom object, any labels below its spec may reach pods. */
export function selectedBy(selector: PodSelector, from: Known, page: PageObjects): Known[] {
  const labelSetsOf = (each: Known): Fields[] =>
    templateOf(each.object)
      ? [podLabelsOf(each)]
      : [...walk(isMade(each) && podSelectorsOf(each).length > 0 ? undefined : each.object.spec)].flatMap(
          ([path, value]) => (/labels$/i.test(String(path.at(-1))) ? [fieldsAt(value)] : []),
        );
  return page.all.filter(
    (each) =>
      mayShareNamespace(each, from) && labelSetsOf(each).some((labels) => unmetBy(labels, selector).length === 0),
  );
}

export function emptySelectors(from: Made, page: PageObjects): Suspected[] {
  return podSelectorsOf(from).flatMap((selector) => {
    const { terms, path } = selector;
    if (terms.length === 0 || hasPlaceholder(from.origin, path) || selectedBy(selector, from, page).length > 0)
      return [];
    const workload = workloadMeantBy(selector, from, page);
    if (!workload) return [];
    const labels = podLabelsOf(workload);
    const [unmet] = unmetBy(labels, selector);
    // A command or an operator may give pods the label, as one that elects a leader does.
    const mayChange = [workload.name, from.name, ...(unmet ? [unmet.key] : [])].some((name) => page.mayBeChanged(name));
    if (mayChange || unmet?.values.some((value) => value !== workload.name && page.mayBeMade(value))) return [];

    const instead = unmet
      ? `the pods of ${describe(workload)} have ${labelsText(labels) ? `\`${labelsText(labels)}\`` : 'no labels'}`
      : `it is in namespace ${from.namespace}, and ${describe(workload)} is in ${workload.namespace}`;
    const message = `${labelOf(from.object)} selects no pod with \`${selectorText(terms)}\`: ${instead}`;
    const fault = faultAt(from, unmet?.path ?? ['metadata', 'namespace'], 'selects-no-pod', message);
    if (workload.provider.step.mode === 'dry-run') return [{ fault }];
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
  const spokenFor = new Set(
    page
      .ofKind(from.kind)
      .flatMap((other) =>
        podSelectorsOf(other).flatMap((each) => (each.terms.length > 0 ? selectedBy(each, other, page) : [])),
      ),
  );

  const isMeant = (workload: Made): boolean => {
    const labels = podLabelsOf(workload);
    const unmet = unmetBy(labels, selector);
    const isNamesake = !selector.isPeer && shareStem(from.name, workload.name);
    const isBeside = !selector.isPeer && workload.position === from.position;
    const isFree = !spokenFor.has(workload);
    if (!mayShareNamespace(workload, from)) return unmet.length === 0 && isFree && (isNamesake || isBeside);
    // The files beside it that were not read may hold its pods.
    if (isLinked(workload) && !isNamesake) return false;
    if (unmet.every((term) => isSlipFor(term, workload))) return true;
    if (selector.isPeer || !isFree) return false;
    // Every cluster has pods of its own there.
    if (isNamesake || from.namespace === 'kube-system') return isNamesake;
    // `redis-replica`, which selects `role=replica`, says that it is for other pods than those of `redis-master`.
    const isForOthers = unmet.some(({ values }) => values.some((value) => hasWords(from.name, value)));
    const sharesValue = selector.terms.some((term) => term.values.length > 0 && holds(term, labels));
    if (sharesValue) return !isForOthers;
    return isBeside && (!isForOthers || targetsPortOf(from, workload));
  };
  return workloads.find(isMeant);
}

/** Whether the term has the workload's own label or name, or its pods' label under another key or mistyped. */
function isSlipFor(term: Term, workload: Made): boolean {
  if (term.operator !== 'In') return false;
  const labels = podLabelsOf(workload);
  const value = stringAt(labels, term.key);
  if (holds(term, fieldsAt(workload.object, 'metadata', 'labels')) || term.values.includes(workload.name)) return true;
  if (value !== undefined) return term.values.some((each) => isSlip(each, value));
  // Many unrelated labels have the value "true".
  return Object.entries(labels).some(
    ([key, each]) => term.values.includes(String(each)) && (each !== 'true' || isSlip(key, term.key)),
  );
}

function targetsPortOf(service: Made, workload: Made): boolean {
  const declared = containersOf(templateOf(workload.object)?.spec)
    .flatMap((container) => listAt(container, 'ports'))
    .flatMap((port) => [at(port, 'name'), at(port, 'containerPort')]);
  return listAt(service.object, 'spec', 'ports').some((port) =>
    declared.includes(at(port, 'targetPort') ?? at(port, 'port')),
  );
}
