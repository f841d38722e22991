// Holds the answer that a page shows for `kubectl auth can-i --as` against the roles that it has bound by then.
import { fieldsAt, listAt, stringAt } from '../../base/json.js';
import { findType } from '../../model/kube/discovery.js';
import { groupOf } from '../../model/kube/objects.js';
import type { Example } from '../../read/reader/example.js';
import { PLACEHOLDER } from '../../read/reader/yaml/marks.js';
import { isWhole, type Made, type PageObjects, submissionOf } from './page-objects.js';
import type { Suspicion } from './suspicion.js';

const FLAG = /\s(--as|--as-group|-n|--namespace|--subresource)[= ]+["']?([\w:.@/-]+)["']?/g;
const COMMAND = /\bauth\s+can-i\s+(\w+)\s+([\w.-]+)(?:\/([\w.-]+))?(\s+(?:-A|--all-namespaces))?\s*(?:#|$)/;

/** In a comment, or on the next line that is neither a fence nor a short lead-in such as "The output is:". */
const SHOWN =
  /^[^\n#]*(?:#[^\n]{0,30}?\b(yes|no)\W*\n|\n(?:\s*(?:[`~]{3}\w*|[\w ,]{0,60}:) *\n){0,3}[\s#]*(yes|no) *(?:\n|$))/i;

export function brokenPromises(position: number, page: PageObjects): Suspicion[] {
  const { stages, snapshot, text } = page.index;
  const { example } = stages[position] ?? {};
  const command = example?.text.includes('can-i') ? example.text.replaceAll('\\\n', ' ') : '';
  const [, verb, type = '', name, isEverywhere] = COMMAND.exec(command.replace(FLAG, '')) ?? [];
  const flags = [...command.matchAll(FLAG)];
  const valuesOf = (...names: string[]): string[] =>
    flags.flatMap(([, flag = '', value = '']) => (names.includes(flag) ? value : []));
  const [user] = valuesOf('--as');
  const kind = findType(snapshot.discovery, type);
  const promise = example && verb && answerShownFor(example, text);
  // A blank, such as "$NS", could be any namespace or group.
  const hasBlank = PLACEHOLDER.test(command.replace(/#.*/, ''));
  if (!example || !user || !kind || !promise || hasBlank) return [];

  const groups = [...valuesOf('--as-group'), ...groupsOf(user)];
  const rbac = grantsTo([user, ...groups], position, page);
  const [namespace = page.unfollowed.namespaces.length > 0 ? undefined : 'default'] = valuesOf('-n', '--namespace');
  if (!rbac || !(namespace || isEverywhere)) return [];
  const resourceAttributes = {
    namespace: isEverywhere ? undefined : namespace,
    verb,
    group: groupOf(kind.apiVersion),
    resource: kind.plural,
    subresource: valuesOf('--subresource')[0],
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

function answerShownFor({ place }: Example, text: string): Suspicion['promise'] {
  const following = text.split('\n').slice(place.line - 1, place.line + 15);
  const [, inComment, below] = SHOWN.exec(following.join('\n').replaceAll('\\\n', ' ')) ?? [];
  return (inComment ?? below)?.toLowerCase() as Suspicion['promise'];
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
  const standing = page.standingBefore({ position }, 'Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding');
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
    each !== undefined && !page.unfollowed.mayChange(each.name) && !each.object.aggregationRule && isWhole(each, []);
  const isBoundElsewhere = who.some((each) => page.unfollowed.mayMake(each.split(':').at(-1) ?? ''));
  return bindings.length > 0 && !isBoundElsewhere && all.every(isShown) ? all : undefined;
}

/** What the authorizer calls a binding's subject. */
export function nameOfSubject(subject: unknown, bindingNamespace: string): string {
  const [kind, name = '', namespace = bindingNamespace] = ['kind', 'name', 'namespace'].map((key) =>
    stringAt(subject, key),
  );
  return kind === 'ServiceAccount' ? `system:serviceaccount:${namespace}:${name}` : name;
}
