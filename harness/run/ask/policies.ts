// Asks a page's admission policies. They are stored only meanwhile, and judge nothing but the dry runs made here.
import { randomUUID } from 'node:crypto';
import { at, type Fields, fieldsAt, listAt } from '../../data/json.js';
import type { Api, Reply } from '../../kube/api.js';
import { nameOf, OWN_PREFIX, pathOf } from '../../kube/objects.js';
import type { Answer, Question, Submission } from '../../plan/links/suspicion.js';
import { NotYet } from '../../runtime/wait.js';
import type { Connection } from '../connection.js';
import { whileStored } from './while-stored.js';

const API_VERSION = 'admissionregistration.k8s.io/v1';
const POLICIES = {
  apiVersion: API_VERSION,
  kind: 'ValidatingAdmissionPolicy',
  plural: 'validatingadmissionpolicies',
  namespaced: false,
};
const BINDINGS = {
  apiVersion: API_VERSION,
  kind: 'ValidatingAdmissionPolicyBinding',
  plural: 'validatingadmissionpolicybindings',
  namespaced: false,
};
const CONFIG_MAPS = { apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps', namespaced: true };

export async function askPolicies(
  { policies, requests }: Extract<Question, { about: 'admission' }>,
  { api }: Connection,
): Promise<Answer | undefined> {
  const mark = `${OWN_PREFIX}${randomUUID().slice(0, 8)}`;
  const copies = [...policies, ...sentinelPolicy(mark)].map((each) => confined(each, mark));
  const sentinel = { resource: CONFIG_MAPS, namespace: 'default', object: { metadata: { name: mark } } };
  const awaitSentinel = (isInForce: boolean): Promise<void> =>
    api.until(`admission to ${isInForce ? 'take up' : 'drop'} a policy`, async () => {
      const { statusError } = await dryRun(api, sentinel, mark);
      return Boolean(statusError?.message.includes(`'${mark}.`)) === isInForce ? undefined : new NotYet('it has not');
    });

  const answer = await whileStored(api, copies, async (): Promise<Answer> => {
    await awaitSentinel(true);
    for (const request of requests) {
      const message = (await dryRun(api, request, mark)).statusError?.message;
      if (message?.includes(`'${mark}.`)) return { isNo: true, words: message.replaceAll(`${mark}.`, '') };
    }
    return { isNo: false };
  });
  // A policy whose kind of parameter is no longer served denies every request, whatever its conditions.
  if (answer && policies.some(({ object }) => at(object, 'spec', 'paramKind'))) await awaitSentinel(false);
  return answer;
}

function dryRun(api: Api, { resource, namespace, object }: Submission, mark: string): Promise<Reply> {
  return api.send({
    method: 'POST',
    path: `${pathOf(resource, namespace)}?dryRun=All&fieldManager=${mark}`,
    body: object,
  });
}

/** A policy that applies only to requests with `mark` as their field manager, or a binding to such a policy. */
function confined({ resource, object }: Submission, mark: string): Submission {
  const spec = fieldsAt(object, 'spec');
  const condition = {
    name: mark,
    expression: `has(request.options.fieldManager) && request.options.fieldManager == '${mark}'`,
  };
  const changes: Fields =
    resource.kind === POLICIES.kind
      ? { matchConditions: [condition, ...listAt(spec, 'matchConditions')] }
      : {
          policyName: `${mark}.${spec.policyName}`,
          // Parameters are looked up before any condition is.
          paramRef: spec.paramRef && { ...fieldsAt(spec, 'paramRef'), parameterNotFoundAction: 'Allow' },
        };
  const metadata = { name: `${mark}.${nameOf(object)}` };
  return { resource, namespace: '', object: { metadata, spec: { ...spec, ...changes } } };
}

/** It is stored last, so once it denies a ConfigMap named `mark`, admission has taken up the page's policies too. */
function sentinelPolicy(mark: string): Submission[] {
  const rule = {
    apiGroups: [''],
    apiVersions: ['v1'],
    operations: ['CREATE'],
    resources: ['configmaps'],
    resourceNames: [mark],
  };
  const policy = { matchConstraints: { resourceRules: [rule] }, validations: [{ expression: 'false' }] };
  const metadata = { name: mark };
  return [
    { resource: POLICIES, namespace: '', object: { metadata, spec: policy } },
    {
      resource: BINDINGS,
      namespace: '',
      object: { metadata, spec: { policyName: mark, validationActions: ['Deny'] } },
    },
  ];
}
