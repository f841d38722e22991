// What Kueue passes over in silence: keys that it does not read, names that lead nowhere, and flavors that cannot combine.
import { groupBy } from '../../base/group.js';
import { at, type Fields, fieldsAt, walk } from '../../base/json.js';
import { didYouMean, isTypoOfName } from '../../base/typos.js';
import { isKind } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Diagnosis } from '../diagnosis.js';
import { diagnoseKey, isOnWorkload, metadataEntriesOf } from '../metadata.js';
import { KEYS } from './keys.js';
import { STUB, slipFor } from './names.js';
import {
  clashBetween,
  type FlavorQuotas,
  find,
  flavorsOf,
  is,
  labelOn,
  PRIORITY_LABEL,
  QUEUE_LABEL,
  referenceOf,
  refTo,
} from './objects.js';

export function lint(object: Fields, world: Fields[], shown: Fields[]): Diagnosis[] {
  const known = [...shown, ...world];
  const entries = templateOf(object) ? metadataEntriesOf(object) : [];
  return [
    ...entries.flatMap((entry) => diagnoseKey(entry, object, KEYS) ?? []),
    ...ofJobLabels(object),
    ...ofCohort(object, known),
    ...(is(object, 'ClusterQueue') ? [...ofCheckedFlavors(object), ...ofNodeLabels(object, known)] : []),
  ];
}

/** Kueue reads a Job's queue and priority together, from the Job's own labels. */
function ofJobLabels(object: Fields): Diagnosis[] {
  const [queue, priority] = [QUEUE_LABEL, PRIORITY_LABEL].map((key) => labelOn(object, key));
  if (!queue || !isOnWorkload(queue)) return [];
  if (isKind(object, 'batch', 'Job') && priority && !isOnWorkload(priority)) {
    const message = `Kueue reads \`${PRIORITY_LABEL}\` beside the Job's queue label, and ignores it here`;
    return [{ rule: KEYS.rule, message, path: priority.path, isMissing: true }];
  }
  const reachesJobs = [...walk(at(object, 'spec'))].some(([path]) => path.at(-1) === QUEUE_LABEL);
  const message = `a CronJob does not pass its labels on, so its Jobs are not queued; put this in \`jobTemplate.metadata.labels\``;
  return isKind(object, 'batch', 'CronJob') && !reachesJobs
    ? [{ rule: KEYS.rule, message, path: queue.path, isMissing: true }]
    : [];
}

/** A cohort needs no object, so a slip in its name makes a new one, with nothing to lend. */
function ofCohort(object: Fields, known: Fields[]): Diagnosis[] {
  const cohort = referenceOf(object, 'Cohort');
  if (!cohort || find(cohort, known)) return [];
  const { name, path } = cohort;
  const guess = slipFor(cohort, known);
  if (guess) {
    const message = `there is no Cohort \`${name}\`, so Kueue makes an empty one${didYouMean(guess)}`;
    return [{ rule: 'kueue/missing', message, brief: `no Cohort ${name}`, path }];
  }
  // With no object to go by, either spelling may be the wrong one.
  const other = known.map((each) => referenceOf(each, 'Cohort')?.name ?? '').find((each) => isTypoOfName(name, each));
  const message = `another queue is in the cohort \`${other}\`, which shares nothing with \`${name}\``;
  return other ? [{ rule: 'kueue/missing', severity: 'warning', message, path }] : [];
}

function ofCheckedFlavors(queue: Fields): Diagnosis[] {
  const flavors = flavorsOf(queue).map(({ name }) => name);
  if (flavors.length === 0 || flavors.includes(STUB)) return [];
  return [...walk(queue)].flatMap(([path, name]): Diagnosis[] => {
    const message = `the queue has no flavor \`${name}\`, so this admission check never applies to it`;
    return path.at(-2) === 'onFlavors' && !flavors.includes(String(name))
      ? [{ rule: 'kueue/missing', message, path }]
      : [];
  });
}

/** A pod with a device also takes CPU, and gets the node labels of a flavor from each of the two groups. */
function ofNodeLabels(queue: Fields, known: Fields[]): Diagnosis[] {
  const labelsOf = ({ name }: FlavorQuotas): Fields =>
    fieldsAt(find(refTo('ResourceFlavor', name), known), 'spec', 'nodeLabels');
  const byUse = groupBy(flavorsOf(queue), ({ quotas }) =>
    quotas.some(({ resource }) => resource === 'cpu') ? 'cpu' : 'devices',
  );
  return (byUse.get('devices') ?? []).flatMap((flavor): Diagnosis[] => {
    const clashes = (byUse.get('cpu') ?? []).map((each) => clashBetween(labelsOf(each), labelsOf(flavor)));
    if (!clashes[0] || clashes.includes(undefined)) return [];
    const message = `\`${flavor.name}\` and each flavor for CPU give \`${clashes[0]}\` different values, so a pod that takes both gets either, by chance`;
    return [{ rule: 'kueue/no-flavor', severity: 'warning', message, path: [...flavor.path, 'name'] }];
  });
}
