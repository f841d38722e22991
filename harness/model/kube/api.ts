import type { ClientRequest, IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { EnvironmentError, messageOf } from '../../base/errors.js';
import { at, type Fields, listAt, stringAt } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import { NotYet, scaled, type WaitOptions, waitFor } from '../../base/wait.js';
import { API_SERVER } from './messages.js';
import type { KubeObject } from './types.js';

/** Where an API server is, and who we are to it. Certificates and keys are PEM. */
export interface Access {
  server: string;
  ca: string;
  token?: string;
  cert?: string;
  key?: string;
}

export interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  /** A string or bytes are sent as they are; anything else as JSON. */
  body?: unknown;
  contentType?: string;
  accept?: string;
}

/** The server's answer that a request is at fault. */
export interface StatusError {
  code: number;
  /** Such as AlreadyExists. */
  reason?: string;
  message: string;
  causes: { field: string; reason: string; message: string }[];
}

export type Reply =
  | { object: KubeObject; warnings?: string[]; statusError?: undefined }
  | { object?: undefined; warnings?: undefined; statusError: StatusError };

export const MERGE_PATCH = 'application/merge-patch+json';
export const APPLY_PATCH = 'application/apply-patch+yaml';

/** Longer than the 10 s that the server gives a webhook, so that its own message comes first. */
const DEADLINE_MS = 15_000;

/**
 * A small client that sends bodies untouched: generated clients drop unknown fields, and so would hide typos.
 * It throws `EnvironmentError` whenever the fault may be the cluster's. It never uses a proxy.
 */
export class Api {
  private readonly agent: Agent;
  /** A watch keeps its socket, so watches in the same pool would starve the requests. */
  private readonly watchAgent: Agent;
  private readonly unsentLists = new Map<string, Promise<{ items?: unknown[] } | undefined>>();

  constructor(
    private readonly access: Access,
    readonly signal: AbortSignal,
    readonly debug?: Task['debug'],
  ) {
    // Without a context of our own, Node makes one for each connection.
    const secureContext = createSecureContext({ ca: access.ca, cert: access.cert, key: access.key });
    this.agent = new Agent({ keepAlive: true, maxSockets: 8, secureContext });
    this.watchAgent = new Agent({ secureContext });
    for (const agent of [this.agent, this.watchAgent])
      signal.addEventListener('abort', () => agent.destroy(), { once: true });
  }

  async send(call: Request): Promise<Reply> {
    const { code, body, warnings } = await this.until('the API server to take requests', async () => {
      const answer = await this.exchange(call);
      return answer.code === 429 ? new NotYet(stringAt(answer.body, 'message') ?? 'status 429') : answer;
    });
    if (code < 300) return { object: body as KubeObject, warnings };
    const message = stringAt(body, 'message') ?? stringAt(body) ?? `status ${code}`;
    const isRequestAtFault = code < 500 ? code !== 401 : code === 500 && (await this.isOwnFailure(call, message));
    if (!isRequestAtFault) throw new EnvironmentError('API_FAILED', `the API server answered ${code}: ${message}`);
    const causes = listAt(body, 'details', 'causes').map((cause) => ({
      field: stringAt(cause, 'field') ?? '',
      reason: stringAt(cause, 'reason') ?? '',
      message: stringAt(cause, 'message') ?? '',
    }));
    return { statusError: { code, reason: stringAt(body, 'reason'), message, causes } };
  }

  /** For docprobe's own requests, which may be refused only with one of the `tolerated` codes. */
  async must<T = KubeObject>(call: Request, ...tolerated: number[]): Promise<T | undefined> {
    const { object, statusError } = await this.send(call);
    if (!statusError || tolerated.includes(statusError.code)) return object as T | undefined;
    throw new EnvironmentError('API_REFUSED', `${call.method} ${call.path} was refused: ${statusError.message}`, {
      cause: statusError,
    });
  }

  get<T = KubeObject>(path: string): Promise<T | undefined> {
    return this.must({ method: 'GET', path }, 404);
  }

  /** The trials of a batch wake together and ask the same, so those who ask before the request is sent share it. */
  async list<T = KubeObject>(path: string): Promise<T[]> {
    const list =
      this.unsentLists.get(path) ??
      nextTurn().then(() => {
        this.unsentLists.delete(path);
        return this.get<{ items?: unknown[] }>(path);
      });
    this.unsentLists.set(path, list);
    return [...((await list)?.items ?? [])] as T[];
  }

  /** A merge patch of an object that may be gone. */
  patch(path: string, body: Fields): Promise<KubeObject | undefined> {
    return this.must({ method: 'PATCH', path, body, contentType: MERGE_PATCH }, 404);
  }

  /** What the server gives as plain text, such as a log. Empty if it has none. */
  async text(path: string): Promise<string> {
    const { code, body } = await this.exchange({ method: 'GET', path, accept: '*/*' });
    return code === 200 ? String(body) : '';
  }

  /** A watch whose events are dropped, for learning when the server ends it. */
  async openWatch(path: string): Promise<{ hasEnded(): boolean; close(): void }> {
    const response = (await this.open({ method: 'GET', path }, this.watchAgent).response)
      .on('error', () => {})
      .resume();
    return { hasEnded: () => response.closed, close: () => response.destroy() };
  }

  /** The events of one watch, until the server ends it. */
  async *watch<T = KubeObject>(path: string): AsyncGenerator<{ type: string; object: T }> {
    const response = await this.open({ method: 'GET', path }, this.watchAgent).response;
    // A reader that leaves early takes its error listener along, and the connection's end would then crash us.
    const lines = createInterface({ input: response }).on('error', () => {});
    try {
      for await (const line of lines) yield JSON.parse(line);
    } finally {
      response.destroy();
    }
  }

  /** `waitFor`, for as long as this cluster lives. */
  until<T>(
    what: string,
    check: () => Promise<T | NotYet>,
    timeoutMs: number = scaled(DEADLINE_MS),
    pause?: WaitOptions['pause'],
  ): Promise<T> {
    return waitFor(what, check, { timeoutMs, pause, signal: this.signal, debug: this.debug });
  }

  /** The server answers 500 for any error that its code has not classed. From a ready server, that is about the object. */
  private async isOwnFailure({ method }: Request, message: string): Promise<boolean> {
    if (API_SERVER.webhookPanic.pattern.test(message)) return true;
    const isWrite = method !== 'GET' && method !== 'DELETE';
    return isWrite && !API_SERVER.unwell.pattern.test(message) && (await this.text('/readyz')) === 'ok';
  }

  private async exchange(call: Request): Promise<{ code: number; body: unknown; warnings?: string[] }> {
    const { outgoing, response } = this.open(call);
    const deadlineMs = scaled(DEADLINE_MS);
    const timer = setTimeout(() => outgoing.destroy(new Error(`no answer in ${deadlineMs / 1000} s`)), deadlineMs);
    try {
      const incoming = await response;
      const body = await text(incoming);
      this.debug?.(`${call.method} ${call.path}: ${incoming.statusCode}`);
      const isJson = String(at(incoming.headers, 'content-type')).includes('json');
      const warnings = incoming.headersDistinct.warning?.map((each) => each.replace(/^299 - "|"$|\\(.)/g, '$1'));
      return { code: incoming.statusCode ?? 0, body: isJson ? JSON.parse(body) : body.trim(), warnings };
    } catch (cause) {
      this.signal.throwIfAborted();
      throw new EnvironmentError('API_UNREACHABLE', `the API server did not answer: ${messageOf(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  private open(call: Request, agent = this.agent): { outgoing: ClientRequest; response: Promise<IncomingMessage> } {
    this.signal.throwIfAborted();
    const { server, token } = this.access;
    const headers = {
      accept: call.accept ?? 'application/json',
      'content-type': call.contentType ?? 'application/json',
      'user-agent': 'docprobe',
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const outgoing = request(server, { path: call.path, method: call.method, agent, headers });
    const response = new Promise<IncomingMessage>((resolve, reject) =>
      outgoing.on('response', resolve).on('error', reject),
    );
    const body =
      typeof call.body === 'string' || call.body instanceof Uint8Array ? call.body : JSON.stringify(call.body);
    // Node sends no length with a DELETE unless told.
    if (body) outgoing.setHeader('content-length', Buffer.byteLength(body));
    outgoing.end(body);
    return { outgoing, response };
  }
}
