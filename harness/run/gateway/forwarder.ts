// Takes kubectl's requests about objects to the cluster. None is passed on as it came: each is rebuilt from its parts.
import { at, type Fields, fieldsAt, listAt, withValue } from '../../base/json.js';
import { APPLY_PATCH, type Reply, type StatusError } from '../../model/kube/api.js';
import { KUBECTL } from '../../model/kube/client-messages.js';
import { type APIResource, LAST_APPLIED, pathOf, rootOf } from '../../model/kube/objects.js';
import type { Output } from '../../model/source/invocation.js';
import { LIMITS } from '../../model/source/limits.js';
import { ABSENT, DONE, refused } from '../observation.js';
import { edit } from '../send/edit.js';
import { dryRunOnly, query, type Sent, type StageContext } from '../send/stage-context.js';
import { write } from '../send/write.js';
import { type Answer, type Asked, NOT_FOUND, refusal } from './server.js';

interface Address {
  resource: APIResource;
  namespace: string;
  name: string;
  subresource?: string;
}

/** The others lead to a container, a node or an identity. */
const SUBRESOURCES = ['scale', 'status', 'resize'];
const LIST_PARAMETERS = ['labelSelector', 'fieldSelector', 'limit', 'continue'];
const LOG_PARAMETERS = ['container', 'previous', 'tailLines', 'sinceSeconds', 'timestamps'];

export class Forwarder {
  /** What came of the writes so far. */
  private sent: Sent | undefined;
  private hasAsked = false;
  /** Whether kubectl has asked for anything but a table of a whole kind. */
  private hasNamed = false;
  /** Whether the first thing that kubectl looked for was there. */
  private wasFound: boolean | undefined;
  private needsContainer: true | undefined;
  /** The objects whose deletion was only a dry run. kubectl would wait for ever for them to go. */
  private readonly spared = new Set<string>();

  /** kubectl is told that nothing is at the path `hidden`. */
  constructor(
    private readonly resources: APIResource[],
    private readonly dryRun: boolean,
    private readonly context: StageContext,
    private readonly hidden?: string,
  ) {}

  /** Undefined where the command has gone as far as it can here. */
  async forward(asked: Asked): Promise<Answer | undefined> {
    this.hasAsked = true;
    const address = addressOf(asked.segments, this.resources);
    if (!address) return NOT_FOUND;
    if (address.subresource === 'proxy') {
      this.wasFound ??= false;
      return NOT_FOUND;
    }
    // A page gets no credential, so its command ends once the account is found.
    if (address.subresource === 'token') {
      this.wasFound ??= Boolean(
        await this.context.connection.api.get(pathOf(address.resource, address.namespace, address.name)),
      );
      return undefined;
    }
    if (address.subresource === 'eviction') {
      this.record(dryRunOnly('it would evict pods'));
      return undefined;
    }
    const { nodes, cluster } = this.context.connection;
    if (address.subresource === 'log' && nodes.isReal && cluster.capabilities.images === 'as-written')
      return this.readLog(address, asked);
    if (address.subresource && !SUBRESOURCES.includes(address.subresource)) {
      this.needsContainer = true;
      return undefined;
    }
    return asked.method === 'GET' ? this.read(address, asked) : this.change(address, asked);
  }

  /** What the run comes to. The gateway's own record counts before kubectl's words, which call a dry run "created". */
  resultWith({ stdout, complaint, isOverCap }: Output): Sent {
    const { sent } = this;
    if (isOverCap) return { ...sent, is: 'over-cap' };
    if (!sent && this.wasFound === false && !KUBECTL.badOutput.pattern.test(complaint ?? ''))
      return complaint === undefined ? ABSENT : { ...ABSENT, hasFailed: true };
    // After a write that was not stored, kubectl may only be objecting to the gateway's answer.
    const counts = !sent || (sent.is === 'done' && sent.stored && !sent.isGuarded);
    if (complaint !== undefined && counts)
      return { ...sent, is: 'complaint', message: complaint, isOfUsage: !this.hasAsked };
    return sent ?? { ...DONE, stdout, needsContainer: this.needsContainer };
  }

  private async read(
    { resource, namespace, name, subresource }: Address,
    { query, accept }: Asked,
  ): Promise<Answer | undefined> {
    const path = [pathOf(resource, namespace, name), subresource].filter(Boolean).join('/');
    if (query.has('watch') || this.spared.has(path)) return undefined;
    if (path === this.hidden) return NOT_FOUND;
    const parameters = new URLSearchParams([...query].filter(([key]) => LIST_PARAMETERS.includes(key)));
    const table = accept.split(',').find((each) => /^application\/json;as=Table;v=v1;g=meta\.k8s\.io$/.test(each));
    const { connection, cleaner } = this.context;
    const reply = await connection.api.send({ method: 'GET', path: `${path}?${parameters}`, accept: table });
    const isEmpty = ['items', 'rows'].some(
      (key) => at(reply.object, key) !== undefined && listAt(reply.object, key).length === 0,
    );
    const isFound = reply.statusError?.code !== 404 && !(isEmpty && !name);
    // A command that lists several kinds has found something if any list has.
    this.wasFound = !name && isFound && !this.hasNamed ? true : (this.wasFound ?? isFound);
    this.hasNamed ||= name !== '' || !table;
    // A manifest that docprobe sent for the reader lacks the copy that their `kubectl apply` would have left.
    const { applied } = cleaner.get(path) ?? {};
    if (!reply.object || !applied || table || at(reply.object, ...LAST_APPLIED)) return answerOf(reply);
    return { code: 200, body: withValue(reply.object, LAST_APPLIED, JSON.stringify(applied)) };
  }

  /** A log is never followed, since it may not end. */
  private async readLog({ resource, namespace, name }: Address, { query }: Asked): Promise<Answer> {
    const parameters = new URLSearchParams([...query].filter(([key]) => LOG_PARAMETERS.includes(key)));
    const path = `${pathOf(resource, namespace, name)}/log?limitBytes=${LIMITS.blockCharacters}&${parameters}`;
    const { object, statusError } = await this.context.connection.api.send({ method: 'GET', path, accept: '*/*' });
    return statusError ? refusalOf(statusError) : { code: 200, body: `${object}\n`, contentType: 'text/plain' };
  }

  private async change(address: Address, asked: Asked): Promise<Answer> {
    const { resource, namespace, name, subresource } = address;
    const { api } = this.context.connection;
    const path = pathOf(resource, namespace, name);
    const isDry =
      this.dryRun || asked.query.has('dryRun') || (asked.method === 'DELETE' && asked.body.includes('"dryRun"'));
    const validation = (['Warn', 'Ignore'] as const).find((each) => each === asked.query.get('fieldValidation'));
    const result = await this.send(address, asked, isDry, { ...this.context, validation });
    const { stored, removed = [] } = result;
    if (result.is === 'absent') {
      this.wasFound ??= false;
      return NOT_FOUND;
    }
    this.record(result);
    if (result.is === 'refused') return refusalOf(result.statusError);
    if (asked.method === 'DELETE') {
      if (removed.length === 0) this.spared.add(path);
      return { code: 200, body: { apiVersion: 'v1', kind: 'Status', status: 'Success' } };
    }
    const now = name ? await api.get([path, subresource].filter(Boolean).join('/')) : stored?.object;
    return { code: 200, body: now ?? { apiVersion: resource.apiVersion, kind: resource.kind, metadata: { name } } };
  }

  /** One write that is not done settles the command. Until then, their details add up. */
  private record(result: Sent): void {
    const earlier = this.sent ?? { ...DONE, stored: undefined, removed: [] };
    const outcome = earlier.is === 'done' ? { ...earlier, ...JSON.parse(JSON.stringify(result)) } : earlier;
    this.sent = {
      ...outcome,
      stored: result.stored ?? earlier.stored,
      removed: [...(earlier.removed ?? []), ...(result.removed ?? [])],
    };
  }

  private async send(
    address: Address,
    { method, body, contentType }: Asked,
    isDry: boolean,
    context: StageContext,
  ): Promise<Sent> {
    const { resource, namespace, name, subresource } = address;
    const { api } = context.connection;
    if (method === 'POST' && contentType.includes('protobuf')) {
      const { statusError, warnings } = await api.send({
        method,
        path: pathOf(resource, namespace) + query(true, context),
        body,
        contentType,
      });
      return statusError ? refused(statusError) : { ...dryRunOnly('it could make pods later'), warnings };
    }
    const create = (): Promise<Sent> => {
      const object: Fields = fieldsAt(JSON.parse(body.toString()));
      return write({ verb: 'create', resource, namespace, object }, isDry, context);
    };
    if (method === 'POST') return name ? ABSENT : create();
    if (method !== 'PUT' && method !== 'PATCH' && method !== 'DELETE') return ABSENT;

    const isWhole =
      !subresource && (method === 'PUT' || contentType === APPLY_PATCH) && !contentType.includes('protobuf');
    const path = pathOf(resource, namespace, name);
    if (isWhole && (path === this.hidden || !(await api.get(path)))) return create();
    return edit({ ...address, method, body, contentType }, isDry, context);
  }
}

/** Undefined for a kind that kubectl was not told of. */
function addressOf(segments: string[], resources: APIResource[]): Address | undefined {
  const depth = segments[0] === 'api' ? 2 : 3;
  const [root, rest] = [`/${segments.slice(0, depth).join('/')}`, segments.slice(depth)];
  const isScoped = rest[0] === 'namespaces' && rest.length > 2 && !['status', 'finalize'].includes(rest[2] ?? '');
  const [plural, name = '', subresource] = isScoped ? rest.slice(2) : rest;
  const resource = resources.find((each) => rootOf(each.apiVersion) === root && each.plural === plural);
  if (!resource) return undefined;
  const { apiVersion, kind, namespaced } = resource;
  const namespace = isScoped && namespaced ? (rest[1] ?? '') : '';
  return { resource: { apiVersion, kind, plural: resource.plural, namespaced }, namespace, name, subresource };
}

const refusalOf = ({ code, reason, message }: StatusError): Answer => refusal(code, reason, message);
const answerOf = ({ object, statusError }: Reply): Answer =>
  statusError ? refusalOf(statusError) : { code: 200, body: object };
