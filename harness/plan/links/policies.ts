// Puts an example to the ValidatingAdmissionPolicies that its page has set up by then.
import { at, fieldsAt, listAt, stringAt } from '../../base/json.js';
import { labelOf, PODS } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import { STUB } from '../prerequisites/stubs.js';
import { faultAt, isWhole, type Made, type PageObjects, type Suspected, submissionOf } from './page-objects.js';
import { holds, termsOf } from './selectors.js';
import type { Submission } from './suspicion.js';

const POLICY = 'ValidatingAdmissionPolicy';

/** The kinds that own the pods of another. */
const OWNERS: Record<string, string> = { Deployment: 'ReplicaSet', CronJob: 'Job' };

/** A policy with one of its bindings, and the parameters that the binding picks. */
interface Bound {
  policy: Made;
  binding: Made;
  params: Made[];
}

export function policyDenials(from: Made, page: PageObjects): Suspected[] {
  if (!isWhole(from, []) || from.kind.startsWith(POLICY)) return [];
  const requests = [submissionOf(from), ...podOf(from)];
  const bound = boundBefore(from, page).filter(
    ({ policy, params }) => !params.includes(from) && requests.some((request) => mayMatch(policy, request)),
  );
  if (bound.length === 0) return [];
  const policies = [...new Set([...bound.map(({ policy }) => policy), ...bound.map(({ binding }) => binding)])];
  return [
    {
      fault: faultAt(from, ['kind'], 'policy-denial', `the page's policy denies ${labelOf(from.object)}`),
      question: { about: 'admission', policies: policies.map(submissionOf), requests },
      needs: bound.flatMap(({ params }) => params),
    },
  ];
}

/** The pod that a workload's controller would ask for. A StatefulSet's would have volumes that its template lacks. */
function podOf({ object, kind, name, namespace, resource }: Made): Submission[] {
  const template = templateOf(object);
  if (!template || kind === 'Pod' || !name || at(object, 'spec', 'volumeClaimTemplates')) return [];
  const isJob = kind.endsWith('Job');
  const owner = { apiVersion: resource.apiVersion, kind: OWNERS[kind] ?? kind, name, uid: STUB, controller: true };
  const labels = { ...fieldsAt(template.metadata, 'labels'), ...(isJob && { 'batch.kubernetes.io/job-name': name }) };
  const metadata = {
    annotations: template.metadata.annotations,
    labels,
    generateName: `${name}-`,
    namespace,
    ownerReferences: [owner],
  };
  return [{ resource: PODS, namespace, object: { apiVersion: 'v1', kind: 'Pod', metadata, spec: template.spec } }];
}

function boundBefore(from: Made, page: PageObjects): Bound[] {
  if (page.ofKind(POLICY).length === 0) return [];
  const wholeBefore = (kind: string): Made[] =>
    page.standing(from, kind).filter((each) => isWhole(each, []) && !page.journal.mayChange(each.name));
  const policies = wholeBefore(POLICY);
  return wholeBefore(`${POLICY}Binding`).flatMap((binding): Bound[] => {
    const policy = policies.find(({ name }) => name === at(binding.object, 'spec', 'policyName'));
    if (!policy || !listAt(binding.object, 'spec', 'validationActions').includes('Deny')) return [];
    const paramKind = stringAt(policy.object, 'spec', 'paramKind', 'kind');
    if (!paramKind) return [{ policy, binding, params: [] }];
    const name = stringAt(binding.object, 'spec', 'paramRef', 'name');
    const terms = termsOf(binding.object, ['spec', 'paramRef', 'selector']);
    const params = wholeBefore(paramKind).filter((each) =>
      name ? each.name === name : terms.every((term) => holds(term, fieldsAt(each.object, 'metadata', 'labels'))),
    );
    // Without its parameters, which the page leaves to the reader, what the policy would say is unknown.
    return params.length > 0 ? [{ policy, binding, params }] : [];
  });
}

/** This only saves asking. The API server does the matching. */
function mayMatch(policy: Made, { resource }: Submission): boolean {
  return listAt(policy.object, 'spec', 'matchConstraints', 'resourceRules')
    .flatMap((rule) => listAt(rule, 'resources'))
    .some((each) => each === resource.plural || String(each).startsWith('*'));
}
