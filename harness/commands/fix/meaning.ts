// Edits that would make an example pass, and yet say something else than its author did.

import { at, listAt } from '../../base/json.js';
import { apiVersionOf, kindOf } from '../../model/kube/objects.js';
import type { Repair } from '../../model/result/fault.js';
import type { Example } from '../../read/reader/example.js';

/** A default that changed when a kind became stable, from Kubernetes' guide to deprecated APIs. */
interface ChangedDefault {
  kinds: string[];
  /** The old versions that had the other default. */
  versions: RegExp;
  /** The list whose items have the fields, if the object itself does not. */
  each?: string;
  fields: string[];
}

const CHANGED_DEFAULTS: ChangedDefault[] = [
  { kinds: ['PodDisruptionBudget'], versions: /beta/, fields: ['spec.selector'] },
  { kinds: ['DaemonSet', 'StatefulSet'], versions: /v1beta1$/, fields: ['spec.updateStrategy.type'] },
  {
    kinds: ['Deployment'],
    versions: /^extensions\//,
    fields: ['spec.strategy.rollingUpdate.maxSurge', 'spec.strategy.rollingUpdate.maxUnavailable'],
  },
  { kinds: ['CustomResourceDefinition'], versions: /beta/, fields: ['spec.preserveUnknownFields'] },
  { kinds: ['CertificateSigningRequest'], versions: /beta/, fields: ['spec.signerName'] },
  {
    kinds: ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'],
    versions: /beta/,
    each: 'webhooks',
    fields: ['failurePolicy', 'matchPolicy'],
  },
];

/** Why the repair could change what the example means, if it could. */
export function doubtAbout(repair: Repair, example: Example): string | undefined {
  if (example.mayBeLesson)
    return 'the page may show this mistake on purpose. If so, give it an `expect rejected` directive';
  const { value } = repair.manifest;
  if (repair.op !== 'replace' || repair.path[0] !== 'apiVersion') return undefined;
  const changed = CHANGED_DEFAULTS.find(
    ({ kinds, versions }) => kinds.includes(kindOf(value)) && versions.test(apiVersionOf(value)),
  );
  const holders = changed?.each ? listAt(value, changed.each) : [value];
  const open = changed?.fields.find((field) => holders.some((holder) => isEmpty(at(holder, ...field.split('.')))));
  return (
    open && `an empty \`${open}\` means something else in ${repair.value}, so only its author can say what was meant`
  );
}

const isEmpty = (value: unknown): boolean =>
  typeof value === 'object' ? Object.values(value ?? {}).every(isEmpty) : value === undefined;
