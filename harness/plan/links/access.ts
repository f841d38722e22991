// Holds the answer that a page shows for `kubectl auth can-i --as` against the roles that it has bound by then.
import { fieldsAt, listAt, stringAt } from '../../base/json.js';
import { findType } from '../../model/kube/discovery.js';
import { groupOf } from '../../model/kube/objects.js';
import type { Stage } from '../trial.js';
import { isWhole, type Made, type PageObjects, submissionOf } from './page-objects.js';
import type { Suspicion } from './suspicion.js';

export function brokenPromises(position: number, page: PageObjects): Suspicion[] {
  const { stages, snapshot } = page.index;
  const { example } = stages[position] as Stage;
  const { review, answer: promise, namespace: given } = example.kubectl ?? {};
  const kind = review && findType(snapshot.discovery, review.type);
  if (!review || !kind || !promise) return [];
  const { user, verb, type, name, subresource, isEverywhere } = review;
  const groups = [...review.groups, ...groupsOf(user)];
  const rbac = grantsTo([user, ...groups], position, page);
  const namespace = given ?? (page.journal.namespaces.length > 0 ? undefined : 'default');
  if (!rbac || !(namespace || isEverywhere)) return [];
  const resourceAttributes = {
    namespace: isEverywhere ? undefined : namespace,
    verb,
    group: groupOf(kind.apiVersion),
    resource: kind.plural,
    subresource,
    name,
  };
  const message = `the page shows \`${promise}\`, but its roles ${promise === 'yes' ? 'do not let' : 'let'} ${user} ${verb} ${type}${isEverywhere ? '' : ` in namespace ${namespace}`}`;
  return [
    {
      fault: { rule: 'access-differs', message, place: example.place },
      question: { about: 'access', rbac: rbac.map(submissionOf), review: { user, groups, resourceAttributes } },
      promise,
    },
  ];
}

/** Those that the API server gives a user whom it impersonates. */
function groupsOf(user: string): string[] {
  const namespace = /^system:serviceaccount:([^:]+):/.exec(user)?.[1];
  return [
    'system:authenticated',
    ...(namespace ? ['system:serviceaccounts', `system:serviceaccounts:${namespace}`] : []),
  ];
}

/** The page's bindings for any of `who`, with their roles. Undefined if there is none, or the page does not show one whole. */
function grantsTo(who: string[], position: number, page: PageObjects): Made[] | undefined {
  const standing = page.standing({ position }, 'Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding');
  const bindings = standing.filter((each) =>
    listAt(each.object, 'subjects').some((subject) => who.includes(nameOfSubject(subject, each.namespace))),
  );
  const roles = bindings.map(({ object, namespace }) => {
    const { kind, name } = fieldsAt(object, 'roleRef');
    return standing.find(
      (each) => each.kind === kind && each.name === name && [namespace, ''].includes(each.namespace),
    );
  });
  const all = [...new Set([...bindings, ...roles])];
  // No controller fills in an aggregated role where the question is put.
  const isShown = (each: Made | undefined): each is Made =>
    each !== undefined && !page.journal.mayChange(each.name) && !each.object.aggregationRule && isWhole(each, []);
  const isBoundElsewhere = who.some((each) => page.journal.mayMake(each.split(':').at(-1) ?? ''));
  return bindings.length > 0 && !isBoundElsewhere && all.every(isShown) ? all : undefined;
}

/** What the authorizer calls a binding's subject. */
export function nameOfSubject(subject: unknown, bindingNamespace: string): string {
  const [kind, name = '', namespace = bindingNamespace] = ['kind', 'name', 'namespace'].map((key) =>
    stringAt(subject, key),
  );
  return kind === 'ServiceAccount' ? `system:serviceaccount:${namespace}:${name}` : name;
}
