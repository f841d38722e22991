// Which field keeps a workload from being admitted. Kueue's words give the cause, and its objects the place.

import { at, type Fields, type Path, walk } from '../../base/json.js';
import { didYouMean } from '../../base/typos.js';
import { refOf } from '../../model/kube/discovery.js';
import { labelOf, namespaceOf } from '../../model/kube/objects.js';
import type { Diagnosis } from '../diagnosis.js';
import type { ObjectState } from '../observer.js';
import { isConfiguration } from './config-file.js';
import { KUEUE } from './messages.js';
import { meantBy, STUB } from './names.js';
import {
  clusterQueueOf,
  find,
  flavorsOf,
  follow,
  isStopped,
  LEVEL_KEYS,
  lendersTo,
  referenceOf,
  referencesOf,
  refTo,
} from './objects.js';
import { OBSERVER } from './observer.js';
import { isProbe } from './probes.js';

interface Held {
  message: string;
  workload: Fields;
  /** Its ClusterQueue. */
  queue: Fields;
  /** Kueue's objects in the cluster. */
  objects: Fields[];
  shown: Fields[];
}

/** Undefined where the cause may be docprobe's own, or lie on another page. The example is then skipped. */
export function diagnose(state: ObjectState, workload: Fields, shown: Fields[]): Diagnosis | undefined {
  const { observer, phase, message, evidence: { objects } = { objects: [] } } = state;
  if (observer !== OBSERVER || phase !== 'blocked' || KUEUE.inUse.pattern.test(message)) return undefined;
  const held = { message, workload, queue: clusterQueueOf(state.object, objects) ?? {}, objects, shown };
  if (KUEUE.notSelected.pattern.test(message)) return ofSelector(held);
  if (!message || KUEUE.inactive.pattern.test(message)) return ofMissing(workload, held) ?? ofStopped(held);
  const isSupplied = flavorsOf(held.queue).some(({ name }) => name === STUB);
  const countsOtherwise = shown.some((each) => isConfiguration(each) && each.resources);
  if (isSupplied || countsOtherwise) return undefined;
  return ofCoverage(held) ?? ofQuota(held) ?? ofFlavor(held);
}

function ofSelector({ queue, workload }: Held): Diagnosis {
  const place = {
    rule: 'kueue/namespace-selector',
    object: refOf(queue),
    path: ['spec', 'namespaceSelector'],
  } as const;
  if (at(queue, ...place.path)) {
    const message = `${labelOf(queue)} does not select the namespace \`${namespaceOf(workload)}\``;
    return { ...place, message, brief: 'its namespace is not selected' };
  }
  const message = `${labelOf(queue)} omits \`namespaceSelector\`, so it admits from no namespace; write \`namespaceSelector: {}\` for all`;
  return { ...place, message, brief: 'namespaceSelector is omitted', add: {} };
}

/** The first reference to nothing, on the way from `object` to its flavors and their topologies. */
function ofMissing(object: Fields, held: Held): Diagnosis | undefined {
  const { workload, objects, shown } = held;
  const diagnoses = referencesOf(object)
    .filter(({ kind }) => kind !== 'Cohort')
    .map((reference): Diagnosis | undefined => {
      const target = find(reference, objects);
      if (target) return ofMissing(target, held);
      const { kind, name, namespace, path } = reference;
      const meant = meantBy(reference, shown);
      const hint = meant === name ? ` in the namespace \`${namespace}\`` : didYouMean(meant);
      return {
        rule: 'kueue/missing',
        message: `there is no ${kind} \`${name}\`${hint}`,
        brief: `no ${kind} ${name}`,
        object: object === workload ? undefined : refOf(object),
        path,
        isMissing: true,
      };
    });
  return diagnoses.find(Boolean);
}

function ofStopped({ workload, queue, objects }: Held): Diagnosis | undefined {
  const stopped = [follow(workload, 'LocalQueue', objects), queue].find(isStopped);
  if (!stopped) return undefined;
  const message = `${labelOf(stopped)} is stopped, so it admits nothing`;
  return { rule: 'kueue/stopped', message, object: refOf(stopped), path: ['spec', 'stopPolicy'] };
}

/** The first field, anywhere in the workload's spec, with one of these keys. */
function fieldNamed(workload: Fields, ...keys: string[]): Path {
  return [...walk(workload.spec, ['spec'])].find(([path]) => keys.includes(String(path.at(-1))))?.[0] ?? ['spec'];
}

function ofCoverage({ message, workload, queue }: Held): Diagnosis | undefined {
  const [, resource] = KUEUE.notCovered.pattern.exec(message) ?? [];
  if (!resource) return undefined;
  return {
    rule: 'kueue/not-covered',
    message: `it asks for \`${resource}\`, which is not among the \`coveredResources\` of ${labelOf(queue)}`,
    brief: `${resource} is not covered`,
    path: fieldNamed(workload, resource),
  };
}

function ofQuota(held: Held): Diagnosis | undefined {
  const { message, workload, queue, objects } = held;
  const [, resource, flavor] = KUEUE.overCapacity.pattern.exec(message) ?? [];
  const quota = flavorsOf(queue)
    .find(({ name }) => name === flavor)
    ?.quotas.find((each) => each.resource === resource);
  if (!quota) return undefined;
  // A flavor with none of the resource was not meant for it, so what rules out another is the cause.
  const misfit = quota.nominal === 0 && ofFlavor(held);
  if (misfit) return misfit;
  const cohort = referenceOf(queue, 'Cohort');
  // The rest of its cohort is on another page.
  if (cohort && lendersTo(queue, objects).length === 0) return undefined;
  const borrowed = cohort ? `, even with what it can borrow in \`${cohort.name}\`` : '';
  const brief = `not enough quota for ${resource}`;
  if (quota.nominal > 0 && !isProbe(workload)) {
    const problem = `it asks for more \`${resource}\` than ${labelOf(queue)} has${borrowed}`;
    return { rule: 'kueue/quota', message: problem, brief, path: fieldNamed(workload, quota.resource) };
  }
  const problem = `${labelOf(queue)} has ${quota.nominal > 0 ? 'too little' : 'no'} quota for \`${resource}\`${borrowed}`;
  return { rule: 'kueue/quota', message: problem, brief, object: refOf(queue), path: [...quota.path, 'nominalQuota'] };
}

const MISFITS = [
  { said: KUEUE.taint, problem: 'do not tolerate the taint of', keys: ['tolerations', 'containers'] },
  { said: KUEUE.affinity, problem: 'select other nodes than those of', keys: ['nodeSelector', 'nodeAffinity'] },
  { said: KUEUE.topology, problem: 'ask for another topology than that of', keys: LEVEL_KEYS },
];

function ofFlavor({ message, workload, shown }: Held): Diagnosis | undefined {
  for (const { said, problem, keys } of MISFITS) {
    const [, name] = said.pattern.exec(message) ?? [];
    const flavor = name && find(refTo('ResourceFlavor', name), shown);
    if (flavor)
      return {
        rule: 'kueue/no-flavor',
        message: `its pods ${problem} ${labelOf(flavor)}`,
        path: fieldNamed(workload, ...keys),
      };
  }
  return undefined;
}
