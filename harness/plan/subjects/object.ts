// Turns one object, whole or wrapped, into the steps that send it.

import { SCHEDULED } from '../../addons/observer.js';
import { podSetsOf } from '../../addons/operator-workloads.js';
import { at, type Fields, fieldsAt, isFields, withValue } from '../../base/json.js';
import { findKind, type Kind } from '../../model/kube/discovery.js';
import { type APIResource, labelOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { containersOf, templateOf } from '../../model/kube/workloads.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import type { Action } from '../../read/reader/example.js';
import { PLACEHOLDER } from '../../read/reader/placeholders.js';
import type { ClusterSnapshot, Origin, Step } from '../trial.js';
import { complete } from './excerpt.js';
import { fillPlaceholders, nameFor } from './placeholders.js';

/** What one action comes to. */
export interface Part {
  steps?: Step[];
  fault?: Fault;
  skip?: Skip;
  supplied?: string;
  wrapper?: string;
}

export const HAS_PLACEHOLDERS: Skip = {
  code: 'sketch',
  message: 'it has placeholders or an ellipsis, and the server found no fault in the rest',
};

export const resourceOf = ({ apiVersion, kind, plural, namespaced }: APIResource): APIResource => ({
  apiVersion,
  kind,
  plural,
  namespaced,
});

export function objectPart(
  { manifest, verb, namespace: flag, isDefault }: Action,
  written: Fields,
  kind: Kind,
  snapshot: ClusterSnapshot,
  how: Partial<Origin>,
): Part {
  const generated = manifest.fromServer
    ? snapshot.addons.planning.flatMap((each) => each.generatedFields?.(written) ?? [])
    : [];
  const authored = generated.reduce((rest, path) => withValue(rest, path, undefined), written);
  const { base = [], within = [] } = how;
  const { filled, placeholders } = fillPlaceholders(authored, kind.schema, manifest, (path) => [
    ...within,
    ...path.slice(base.length),
  ]);
  const isExcerpt = manifest.elided || manifest.role === 'outline' || Boolean(how.isExcerpt);
  const whole = isExcerpt ? complete(filled, kind.schema, snapshot) : filled;
  const isBlank = flag !== undefined && PLACEHOLDER.test(flag);
  const given = isBlank || isDefault ? namespaceOf(whole) || (isBlank ? nameFor(flag) : flag) : flag;
  const namespace = kind.namespaced ? (given ?? (namespaceOf(whole) || 'default')) : '';
  const object =
    namespace && !namespaceOf(whole) && isFields(whole.metadata)
      ? withValue(whole, ['metadata', 'namespace'], namespace)
      : whole;

  const resource = resourceOf(kind);
  // Whether a workload is valid turns mostly on its containers, so one that shows none has shown too little.
  const template = templateOf(filled);
  const isHollow = base.length === 0 && template !== undefined && containersOf(template.spec).length === 0;
  const isAsShown = !isHollow && placeholders.every((path) => at(filled, ...path) !== undefined);
  const origin: Origin = {
    manifest,
    schema: kind.schema,
    base: [],
    within: [],
    ...how,
    isExcerpt,
    placeholders,
    isAsShown,
  };
  const skip = manifest.elided || placeholders.length > 0 ? HAS_PLACEHOLDERS : undefined;
  const step = { role: 'subject', mode: skip ? 'dry-run' : 'observe', label: labelOf(object), origin, skip } as const;
  const text = isExcerpt || skip ? undefined : manifest.text;
  const call = {
    verb: verb === 'create' ? verb : 'apply',
    resource,
    namespace,
    object,
    text,
    isStatic: manifest.isStatic,
  } as const;
  const workloadKind = snapshot.addons.workloadKindOf(object);
  if (workloadKind) return { steps: [{ ...step, call, podSets: podSetsOf(object, workloadKind) }] };
  const jobs = findKind(snapshot.discovery, 'batch/v1', 'Job');
  const isUnoperated = kind.crd !== undefined && !snapshot.addons.owns(object);
  if (kind.kind !== 'CronJob' || kind.crd || !jobs) return { steps: [{ ...step, call, isUnoperated }] };

  // A CronJob makes no pod until it is due, so the Job that it would make is tried.
  const metadata = {
    ...fieldsAt(object, 'spec', 'jobTemplate', 'metadata'),
    name: `${nameOf(object) || 'cron'}${SCHEDULED}`,
    namespace,
  };
  const job = {
    apiVersion: jobs.apiVersion,
    kind: jobs.kind,
    metadata,
    spec: at(object, 'spec', 'jobTemplate', 'spec'),
  };
  const jobOrigin = { ...origin, schema: jobs.schema, within: ['spec', 'jobTemplate'] };
  const jobCall = { ...call, resource: resourceOf(jobs), object: job, text: undefined };
  const jobSteps = skip ? [] : [{ ...step, call: jobCall, origin: jobOrigin }];
  return { steps: [{ ...step, mode: 'dry-run', call }, ...jobSteps], supplied: 'the Job that the CronJob would make' };
}
