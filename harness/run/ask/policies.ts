// Asks a page's admission policies. They are stored only meanwhile, and judge nothing but the dry runs made here.
import { randomUUID } from 'node:crypto';
import { type Fields, fieldsAt, listAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Api, Reply } from '../../model/kube/api.js';
import { API_SERVER } from '../../model/kube/messages.js';
import { kindOf, nameOf, OWN_PREFIX, pathOf } from '../../model/kube/objects.js';
import type { Answer, Question, Submission } from '../../plan/links/suspicion.js';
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
  { api, discovery }: Connection,
): Promise<Answer | undefined> {
  const mark = `${OWN_PREFIX}${randomUUID().slice(0, 8)}`;
  // This one is stored last, so once it denies the sentinel, admission has taken up the page's policies too.
  const last = ownPolicy(mark, { resources: [CONFIG_MAPS.plural], resourceNames: [mark] });
  const copies = [...policies, ...last].map((each) => confined(each, mark));
  const sentinel = { resource: CONFIG_MAPS, namespace: 'default', object: { metadata: { name: mark } } };
  const awaitSentinel = (isInForce: boolean): Promise<void> =>
    api.until(`admission to ${isInForce ? 'take up' : 'drop'} a policy`, async () => {
      const { statusError } = await dryRun(api, sentinel, mark);
      return Boolean(statusError?.message.includes(`'${mark}.`)) === isInForce ? undefined : new NotYet('it has not');
    });

  const paramKinds = policies.map(({ object }) => fieldsAt(object, 'spec', 'paramKind')).filter(({ kind }) => kind);
  const builtIn = paramKinds.filter((each) =>
    discovery.kinds.some(({ apiVersion, kind, crd }) => !crd && apiVersion === each.apiVersion && kind === each.kind),
  );
  for (const paramKind of builtIn) await keepWatching(api, paramKind);

  const answer = await whileStored(api, copies, async (): Promise<Answer> => {
    await awaitSentinel(true);
    for (const request of requests) {
      const message = await api.until('admission to read parameters', async () => {
        const said = (await dryRun(api, request, mark)).statusError?.message ?? '';
        return API_SERVER.paramsNotSynced.pattern.test(said) ? new NotYet(said) : said;
      });
      if (message.includes(`'${mark}.`)) return { isNo: true, words: message.replaceAll(`${mark}.`, '') };
    }
    return { isNo: false };
  });
  // Once its parameter's CRD is cleaned up, a policy denies every request, whatever its conditions.
  if (answer && paramKinds.length > builtIn.length) await awaitSentinel(false);
  return answer;
}

/**
 * When the last policy with a built-in kind of parameter goes, the API server stops that kind's informer for good, and
 * later policies read stale parameters. So a policy that matches nothing stays.
 */
async function keepWatching(api: Api, paramKind: Fields): Promise<void> {
  const name = `${OWN_PREFIX}${kindOf(paramKind).toLowerCase()}`;
  for (const { resource, object } of ownPolicy(name, { resources: [name] }, paramKind))
    await api.must({ method: 'POST', path: pathOf(resource), body: object }, 409);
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

/** A policy, with its binding, that denies the creation of what `target` matches in the core group. */
function ownPolicy(name: string, target: Fields, paramKind?: Fields): Submission[] {
  const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], ...target };
  const policy = { paramKind, matchConstraints: { resourceRules: [rule] }, validations: [{ expression: 'false' }] };
  const binding = { policyName: name, validationActions: ['Deny'] };
  return [
    { resource: POLICIES, namespace: '', object: { metadata: { name }, spec: policy } },
    { resource: BINDINGS, namespace: '', object: { metadata: { name }, spec: binding } },
  ];
}
