// Turns one object, whole or hosted, into the steps that send it.
import type { Action, Fault, ManifestVerb, Skip } from '../extract/example.js';
import { PLACEHOLDER } from '../extract/yaml/marks.js';
import { at, type Fields, fieldsAt, isFields, withValue } from '../json.js';
import { findKind, type Kind } from '../kube/catalog.js';
import { labelOf, nameOf, namespaceOf, type Resource } from '../kube/objects.js';
import { SCHEDULERS } from '../schedulers/schedulers.js';
import { complete } from './complete.js';
import { fillPlaceholders, nameFor } from './placeholders.js';
import type { Origin, Setting, Step } from './trial.js';

/** What one action comes to. */
export interface Part {
  steps?: Step[];
  fault?: Fault;
  skip?: Skip;
  supplied?: string;
  wrapper?: string;
}

export type Shown = Extract<Action, { verb: ManifestVerb }>;

export const SKETCH: Skip = {
  code: 'sketch',
  message: 'it has placeholders, and the server found no fault in the rest',
};

export const resourceOf = ({ apiVersion, kind, plural, namespaced }: Resource): Resource => ({
  apiVersion,
  kind,
  plural,
  namespaced,
});

export function objectPart(
  { manifest, verb, namespace: flag }: Shown,
  written: Fields,
  kind: Kind,
  setting: Setting,
  how: Partial<Origin>,
): Part {
  const generated = manifest.fromServer
    ? SCHEDULERS.flatMap(({ planning }) => planning.generated?.(written) ?? [])
    : [];
  const authored = generated.reduce((rest, path) => withValue(rest, path, undefined), written);
  const { filled, placeholders } = fillPlaceholders(authored, kind.schema);
  const isExcerpt = manifest.elided || Boolean(how.isExcerpt);
  const whole = isExcerpt ? complete(filled, kind.schema, setting.capabilities.pauseImage) : filled;
  const given = flag !== undefined && PLACEHOLDER.test(flag) ? namespaceOf(whole) || nameFor(flag) : flag;
  const namespace = kind.namespaced ? (given ?? (namespaceOf(whole) || 'default')) : '';
  const object =
    namespace && !namespaceOf(whole) && isFields(whole.metadata)
      ? withValue(whole, ['metadata', 'namespace'], namespace)
      : whole;

  const resource = resourceOf(kind);
  const origin: Origin = { manifest, schema: kind.schema, base: [], within: [], ...how, isExcerpt, placeholders };
  const skip = manifest.elided || placeholders.length > 0 ? SKETCH : undefined;
  const step = { role: 'subject', mode: skip ? 'dry-run' : 'follow', label: labelOf(object), origin, skip } as const;
  if (verb === 'delete')
    return { steps: [{ ...step, call: { verb: 'remove', resource, namespace, name: nameOf(object) } }] };
  const text = isExcerpt || skip ? undefined : manifest.text;
  const call = { verb: verb === 'create' ? verb : 'apply', resource, namespace, object, text } as const;
  const jobs = findKind(setting.catalog, 'batch/v1', 'Job');
  if (kind.kind !== 'CronJob' || kind.crd || !jobs) return { steps: [{ ...step, call }] };

  // A CronJob makes no pod until it is due, so the Job that it would make is tried.
  const metadata = {
    ...fieldsAt(object, 'spec', 'jobTemplate', 'metadata'),
    name: nameOf(object) || 'cron',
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
