// Admission checks. Their answers come from an autoscaler or from worker clusters, and there are none here.
import { at, type Fields, listAt, stringAt, withValue } from '../../base/json.js';
import { isKind, nameOf } from '../../model/kube/objects.js';
import type { Sanitized } from '../addon.js';
import { GROUP, is } from './objects.js';

const FIELDS = ['admissionChecks', 'admissionChecksStrategy'];

/** v1beta1 also takes a plain list of names. */
function checksOf(queue: Fields): { name: string; onFlavors: unknown[] }[] {
  const entries = [
    ...listAt(queue, 'spec', 'admissionChecks'),
    ...listAt(queue, 'spec', 'admissionChecksStrategy', 'admissionChecks'),
  ];
  return entries.map((each) => ({
    name: stringAt(each) ?? stringAt(each, 'name') ?? '',
    onFlavors: listAt(each, 'onFlavors'),
  }));
}

/**
 * Whether the queue has a check that might never say yes to a reader either. Only a lone check is trusted, if its
 * controller is Kueue's own and the page defines it with all that it names.
 */
export function hasDoubtfulCheck(queue: Fields, shown: Fields[]): boolean {
  const [first, ...more] = checksOf(queue);
  if (!first) return false;
  const defined = (kind: string, name: unknown): Fields | undefined =>
    shown.find((each) => isKind(each, GROUP, kind) && nameOf(each) === name);
  const spec = at(defined('AdmissionCheck', first.name), 'spec');
  const parametersFor = (controller: string, kind: string): Fields | undefined =>
    at(spec, 'controllerName') === `${GROUP}/${controller}` &&
    at(spec, 'parameters', 'apiGroup') === GROUP &&
    at(spec, 'parameters', 'kind') === kind
      ? defined(kind, at(spec, 'parameters', 'name'))
      : undefined;

  const workers = listAt(parametersFor('multikueue', 'MultiKueueConfig'), 'spec', 'clusters');
  // Kueue leaves a queue inactive if MultiKueue is for only some of its flavors.
  const isMultiKueue =
    first.onFlavors.length === 0 && workers.length > 0 && workers.every((name) => defined('MultiKueueCluster', name));
  return more.length > 0 || !(isMultiKueue || parametersFor('provisioning-request', 'ProvisioningRequestConfig'));
}

/** A ClusterQueue that admits as it would once its check had said yes. */
export function withoutChecks(object: Fields): Sanitized | undefined {
  const names = is(object, 'ClusterQueue') ? checksOf(object).map(({ name }) => name) : [];
  if (names.length === 0) return undefined;
  return {
    sent: FIELDS.reduce((rest, field) => withValue(rest, ['spec', field], undefined), object),
    note: `was stored without its admission check ${names.join(', ')}, which nothing here answers`,
    isEased: true,
  };
}
