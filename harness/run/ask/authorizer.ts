// Asks RBAC. The page's roles go to an API server that serves nothing else, so they grant nobody anything.
import { randomUUID } from 'node:crypto';
import { at, type Fields, stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import { Api } from '../../model/kube/api.js';
import { NAMESPACES, OWN_PREFIX, pathOf } from '../../model/kube/objects.js';
import { rbacSubmission } from '../../plan/links/rbac.js';
import type { Answer, Question } from '../../plan/links/suspicion.js';
import type { Connection } from '../connection.js';
import { whileStored } from './while-stored.js';

const REVIEWS = '/apis/authorization.k8s.io/v1/subjectaccessreviews';

const servers = new WeakMap<Connection, Api>();

export async function askAuthorizer(
  { rbac, review }: Extract<Question, { about: 'access' }>,
  connection: Connection,
): Promise<Answer | undefined> {
  const { signal, debug } = connection.api;
  const access = servers.has(connection) ? undefined : await connection.cluster.startAuthorizer?.(signal);
  if (access) servers.set(connection, new Api(access, signal, debug));
  const api = servers.get(connection);
  if (!api) return undefined;

  for (const name of new Set(rbac.map(({ namespace }) => namespace).filter(Boolean)))
    await api.send({ method: 'POST', path: pathOf(NAMESPACES), body: { metadata: { name } } });
  return whileStored(api, rbac, async () => {
    await awaitAuthorizer(api);
    const status = await statusOf(api, review);
    return status === undefined ? undefined : { isNo: !at(status, 'allowed'), words: stringAt(status, 'reason') };
  });
}

async function statusOf(api: Api, spec: Fields): Promise<unknown> {
  return (await api.send({ method: 'POST', path: REVIEWS, body: { spec } })).object?.status;
}

/** The authorizer reads a cache of each of the four kinds. Once it heeds a later object of each, all four are current. */
async function awaitAuthorizer(api: Api): Promise<void> {
  const name = `${OWN_PREFIX}${randomUUID()}`;
  for (const [kind, namespace] of [
    ['Role', 'default'],
    ['ClusterRole', ''],
  ] as const) {
    const rules = [{ apiGroups: [''], resources: [name], verbs: [kind] }];
    const grant = { roleRef: { kind, name }, subjects: [{ kind: 'User', name }] };
    const sentinels = [
      rbacSubmission(kind, namespace, { metadata: { name }, rules }),
      rbacSubmission(`${kind}Binding`, namespace, { metadata: { name }, ...grant }),
    ];
    const review = { user: name, resourceAttributes: { namespace, resource: name, verb: kind } };
    await whileStored(api, sentinels, () =>
      api.until(`the authorizer to see a ${kind}`, async () =>
        at(await statusOf(api, review), 'allowed') ? undefined : new NotYet('it does not allow the request'),
      ),
    );
  }
}
