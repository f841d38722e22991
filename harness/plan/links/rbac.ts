// RBAC rules and bindings that grant nothing.
import { at, type Fields, fieldsAt, listAt } from '../../base/json.js';
import type { Kind } from '../../model/kube/discovery.js';
import { groupOf } from '../../model/kube/objects.js';
import type { PageIndex } from '../page-index.js';
import { nameOfSubject } from './access.js';
import { missesOf } from './misnamed.js';
import { listed } from './names.js';
import { faultAt, hasPlaceholder, isMade, type Made, type PageObjects, submissionOf } from './page-objects.js';
import type { Question, Submission, Suspicion } from './suspicion.js';

const RBAC = 'rbac.authorization.k8s.io';

/** What authors write for a built-in group that is not, or no longer, called so. */
const FORMER_GROUP = /^(?:core|extensions|(?:[\w.]+\/)?v\d\w*|rbac|networking|storage)$/;

const stringsAt = (rule: unknown, key: string): string[] => listAt(rule, key).map(String);

export function emptyGrants(from: Made, page: PageObjects): Suspicion[] {
  if (groupOf(from.resource.apiVersion) !== RBAC) return [];
  return from.kind.endsWith('Binding') ? ofBinding(from, page) : ofRules(from, page.index);
}

function ofRules(role: Made, { snapshot, mentions }: PageIndex): Suspicion[] {
  const builtIn = snapshot.discovery.kinds.filter(({ crd }) => !crd);
  const groupOfKind = ({ apiVersion }: Kind): string => groupOf(apiVersion);
  const isBuiltIn = (group: string): boolean =>
    FORMER_GROUP.test(group) || builtIn.some((kind) => groupOfKind(kind) === group);
  const rules = listAt(role.object, 'rules');
  const covers = (rule: unknown, group: string, resource: string): boolean =>
    stringsAt(rule, 'apiGroups').some((each) => each === group || each === '*') &&
    stringsAt(rule, 'resources').some((each) => each === resource || each === '*');

  return rules.flatMap((rule, index) => {
    const groups = stringsAt(rule, 'apiGroups');
    if (groups.length === 0 || !groups.every(isBuiltIn) || hasPlaceholder(role.origin, ['rules', index])) return [];
    return stringsAt(rule, 'resources').flatMap((written, place): Suspicion[] => {
      const [name = '', subresource] = written.split('/');
      const resourceOf = ({ plural }: Kind): string => [plural, subresource].filter(Boolean).join('/');
      const meant = builtIn.filter(({ names }) => names.includes(name.toLowerCase()));
      // A role that serves old clusters too has the resource under both its groups.
      const isGranted = meant.some((kind) => rules.some((each) => covers(each, groupOfKind(kind), resourceOf(kind))));
      const kind = meant.find((each) => groups.includes(groupOfKind(each))) ?? meant[0];
      if (!kind || isGranted) return [];
      const group = groupOfKind(kind);
      const message = groups.includes(group)
        ? `the rule grants nothing on \`${written}\`: RBAC knows that resource only as \`${resourceOf(kind)}\``
        : `the rule grants nothing on \`${written}\`, which is in the API group \`"${group}"\`, not in ${listed(groups.map((each) => `"${each}"`))}`;
      const question = accessOf(role, { ...attributesOf(rule), group, resource: kind.plural, subresource });
      const fault = faultAt(role, ['rules', index, 'resources', place], 'grants-nothing', message);
      // Many stock roles still carry such a rule, and nobody misses what it granted.
      const isLeftOver = groups.includes('extensions') && !mentions.speaksOf(kind.kind);
      return [{ fault: isLeftOver ? { ...fault, severity: 'warning' } : fault, question }];
    });
  });
}

/** One request that the rule allows. */
function attributesOf(rule: unknown): Fields {
  const [verb, group, written = '', name] = ['verbs', 'apiGroups', 'resources', 'resourceNames'].map(
    (key) => stringsAt(rule, key)[0],
  );
  const [resource, subresource] = written.split('/');
  return { verb, group, resource, subresource, name };
}

/** Whether someone who holds the role may make the request. */
function accessOf(role: Made, attributes: Fields): Question {
  const namespace = role.namespace || 'default';
  const binding = rbacSubmission('RoleBinding', namespace, {
    metadata: { name: 'holder' },
    roleRef: { kind: role.kind, name: role.name },
    subjects: [{ kind: 'User', name: 'holder' }],
  });
  const review = { user: 'holder', resourceAttributes: { ...attributes, namespace } };
  return { about: 'access', rbac: [submissionOf(role), binding], review };
}

export function rbacSubmission(kind: string, namespace: string, object: Fields): Submission {
  const resource = { apiVersion: `${RBAC}/v1`, kind, plural: `${kind.toLowerCase()}s`, namespaced: namespace !== '' };
  return { resource, namespace, object };
}

function ofBinding(binding: Made, page: PageObjects): Suspicion[] {
  const misses = missesOf(binding, page);
  const { kind, name } = fieldsAt(binding.object, 'roleRef');
  const role =
    misses.find(({ mention }) => mention.path[0] === 'roleRef')?.meant ??
    page.inForce(page.named(String(kind), String(name), binding), binding).find(isMade);
  const rule = listAt(role?.object, 'rules').find((each) => at(each, 'resources'));

  return misses.map(({ meant, path, message }) => {
    const fault = faultAt(binding, path, 'grants-nothing', message);
    // A missed account stands for the subject that was meant: both have a kind, a name and a namespace.
    const subject = meant === role ? at(binding.object, 'subjects', 0) : meant;
    // Without a rule of the role, there is no request to ask about.
    if (!role || !rule || !subject) return { fault };
    const namespace = binding.namespace || role.namespace;
    const who = nameOfSubject(subject, namespace);
    // It may be a group.
    const review = { user: who, groups: [who], resourceAttributes: { ...attributesOf(rule), namespace } };
    return { fault, question: { about: 'access', rbac: [role, binding].map(submissionOf), review } };
  });
}
