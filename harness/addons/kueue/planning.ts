import { groupBy } from '../../base/group.js';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import type { Capabilities } from '../../cluster/cluster.js';
import { demandOf, podCountOf, templateOf } from '../../model/kube/workloads.js';
import type { Skip } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Requirement } from '../addon.js';
import { hasDoubtfulCheck } from './admission-checks.js';
import {
  clashBetween,
  clusterQueueOf,
  find,
  flavorsOf,
  follow,
  GROUP,
  HOSTNAME,
  is,
  isQueued,
  labelOn,
  lendersTo,
  refTo,
} from './objects.js';
import { openQueue } from './stubs.js';

/** Each choice costs two nodes. */
const MOST_CHOICES = 16;

/** A queue that must borrow, and a workload that may, get the rest of the page's cohort. */
export function requirements(object: Fields, shown: Fields[]): Requirement[] {
  const queue = is(object, 'ClusterQueue') || isQueued(object) ? clusterQueueOf(object, shown) : undefined;
  const mustBorrow = flavorsOf(queue).some(({ quotas }) => quotas.some(({ nominal }) => nominal === 0));
  if (!queue || !(mustBorrow || isQueued(object))) return [];
  return lendersTo(queue, shown).map((lender) => ({ isMetBy: (each) => find(lender, [each]) !== undefined }));
}

export function complete(object: Fields): Fields {
  if (!is(object, 'ClusterQueue')) return object;
  return { ...object, spec: { ...openQueue(['cpu', 'memory']), ...fieldsAt(object, 'spec') } };
}

export function skipReason(object: Fields, { runsOperators }: Capabilities, shown: Fields[]): Skip | undefined {
  const lacking = (message: string): Skip => ({ code: 'not-in-environment', message });
  const isClusterQueue = is(object, 'ClusterQueue');
  if (!isClusterQueue && !is(object, 'LocalQueue') && !isQueued(object)) return undefined;
  if (!runsOperators) return lacking('Kueue runs only inside user namespaces, and there are none here');
  if (at(object, 'spec', 'managedBy') === `${GROUP}/multikueue`)
    return lacking('MultiKueue would run it on another cluster');
  if (labelOn(object, `${GROUP}/prebuilt-workload-name`))
    return lacking('it waits for a Workload that is made by hand');
  // With fewer pods, it might fit a quota that it is too big for.
  if (isQueued(object) && podCountOf(object) > LIMITS.podsPerExample)
    return { code: 'pod-cap', message: `it asks for more than the cap of ${LIMITS.podsPerExample} pods` };
  if (!isClusterQueue) return undefined;
  if (flavorsOf(object).length === 0)
    return { code: 'sketch', message: 'it has no `resourceGroups`, and the server found no fault in the rest' };
  return hasDoubtfulCheck(object, shown)
    ? lacking('its workloads wait for an admission check, which nothing here answers')
    : undefined;
}

/** Kueue picks a flavor from each resource group that the pods draw on, and sends them to its nodes. */
export function nodeChoices(workload: Fields, world: Fields[]): Record<string, string>[] {
  if (!isQueued(workload)) return [];
  const demand = demandOf(templateOf(workload)?.spec ?? {});
  const drawnOn = flavorsOf(clusterQueueOf(workload, world)).filter(({ quotas }) =>
    quotas.some(({ resource }) => Object.hasOwn(demand, resource)),
  );
  return [...groupBy(drawnOn, ({ group }) => String(group)).values()].reduce<Record<string, string>[]>(
    (choices, flavors) =>
      choices
        .flatMap((labels) => flavors.flatMap(({ name }) => mergesOf(labels, nodeLabelsOf(name, world))))
        .slice(0, MOST_CHOICES),
    [{}],
  );
}

/** Where two flavors give one label different values, Kueue lets either win. */
function mergesOf(a: Record<string, string>, b: Record<string, string>): Record<string, string>[] {
  return [{ ...a, ...b }, ...(clashBetween(a, b) ? [{ ...b, ...a }] : [])];
}

function nodeLabelsOf(name: string, world: Fields[]): Record<string, string> {
  const flavor = find(refTo('ResourceFlavor', name), world);
  const levels = listAt(follow(flavor, 'Topology', world), 'spec', 'levels')
    .map((level) => stringAt(level, 'nodeLabel'))
    .filter((level) => level !== HOSTNAME);
  return { ...Object.fromEntries(levels.map((level) => [level, 'a'])), ...fieldsAt(flavor, 'spec', 'nodeLabels') };
}
