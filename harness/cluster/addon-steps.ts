// What installing an add-on takes in either environment.

import { messageOf } from '../base/errors.js';
import { type Fields, listAt, stringAt, withValue } from '../base/json.js';
import { readPackageFile } from '../base/package.js';
import { NotYet } from '../base/wait.js';
import type { Api } from '../model/kube/api.js';
import { kindOf, labelOf, nameOf, OWN_PREFIX } from '../model/kube/objects.js';
import { conditionOf } from '../model/kube/types.js';
import type { AddonPart, AddonSpec, ObjectGroup, ReadyCheck, Webhooks } from './addon-schema.js';

/** Resolves to `NotYet` until the check holds. */
export async function checkReady(api: Api, check: ReadyCheck): Promise<NotYet | undefined> {
  if ('get' in check) {
    const object = await api.get(check.get);
    if (!object) return new NotYet(`there is nothing at ${check.get}`);
    const { status, message } = conditionOf(object, check.condition) ?? {};
    return status === 'True'
      ? undefined
      : new NotYet(`${labelOf(object)} is not ${check.condition}${message ? `: ${message}` : ''}`);
  }
  try {
    const { statusError } = await api.send({ method: 'POST', path: `${check.dryRun}?dryRun=All`, body: check.object });
    const said = statusError?.message ?? 'the webhook was not called';
    return check.denial === undefined || said.includes(check.denial) ? undefined : new NotYet(said);
  } catch (error) {
    // A webhook that cannot be reached gives status 500.
    return new NotYet(messageOf(error));
  }
}

export async function createObjects(api: Api, group: ObjectGroup): Promise<void> {
  const requests = Object.entries(group).flatMap(([path, objects]) => objects.map((body) => ({ path, body })));
  await Promise.all(requests.map((request) => api.must({ method: 'POST', ...request }, 409)));
}

const clientConfig = ({ port, caBundle }: Webhooks, path: string): Fields => ({
  url: `https://127.0.0.1:${port}${path}`,
  caBundle,
});

/** The webhook configurations among `manifests`, with each service swapped for the process, as envtest does. */
export function webhookObjects(manifests: Fields[], webhooks: Webhooks): ObjectGroup {
  const values = ['kube-system', `${OWN_PREFIX}canary`, ...(webhooks.exemptNamespaces ?? [])];
  const exemption = { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values };
  const selector = ['namespaceSelector', 'matchExpressions'];
  const pointed = (webhook: unknown): unknown => {
    const path = stringAt(webhook, 'clientConfig', 'service', 'path') ?? '/';
    const exempting = withValue(webhook, selector, [...listAt(webhook, ...selector), exemption]);
    return withValue(exempting, ['clientConfig'], clientConfig(webhooks, path));
  };
  const ofKind = (kind: string): Fields[] =>
    manifests
      .filter((each) => kindOf(each) === kind)
      .map((each) => ({
        ...each,
        // Kubebuilder gives every project's the same name.
        metadata: { name: `${nameOf(each)}-${webhooks.port}` },
        webhooks: listAt(each, 'webhooks').map(pointed),
      }));
  const root = '/apis/admissionregistration.k8s.io/v1';
  return {
    [`${root}/mutatingwebhookconfigurations`]: ofKind('MutatingWebhookConfiguration'),
    [`${root}/validatingwebhookconfigurations`]: ofKind('ValidatingWebhookConfiguration'),
  };
}

/** The CRD with its conversion webhook, if one of the parts serves that. */
export function withConversion(crd: Fields, parts: AddonPart[]): Fields {
  const { webhooks } = parts.find((part) => part.webhooks?.converts?.includes(nameOf(crd))) ?? {};
  if (!webhooks) return crd;
  const webhook = { clientConfig: clientConfig(webhooks, '/convert'), conversionReviewVersions: ['v1'] };
  return withValue(crd, ['spec', 'conversion'], { strategy: 'Webhook', webhook });
}

/** KWOK's config: what it does in place of a kubelet, and of the add-ons' pods. */
export function stagesOf(addons: AddonSpec[]): string {
  const stages = addons.flatMap(({ local }) => local.stages ?? []).map((stage) => JSON.stringify(stage));
  return [readPackageFile('environments/local/stages.yaml'), ...stages].join('\n---\n');
}
