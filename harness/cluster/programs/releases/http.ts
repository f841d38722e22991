import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { codeOf, EnvironmentError, messageOf } from '../../../base/errors.js';
import { toolVersion } from '../../../base/package.js';
import type { Task } from '../../../base/task.js';
import { isLoopback } from './loopback.js';
import { publicLookup, whyOutOfReach } from './reach.js';

const RETRIES = 3;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 30_000;
const MOST_REDIRECTS = 5;
/** How long a server may say nothing. A whole download has no limit. */
const SILENCE_MS = 30_000;

/** Node gives each of a host's addresses but the last 250 ms, in which a distant server cannot answer. */
const PATIENT_CONNECT = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 3000 };

export interface Answer {
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Buffer>;
}

/** A download that failed. The caller adds the next step, since it knows what else would do. */
export class DownloadError extends EnvironmentError {
  constructor(
    url: URL,
    reason: string,
    /** The server's refusal, if it answered. */
    readonly refusal?: { status: number; headers: IncomingHttpHeaders },
  ) {
    super('DOWNLOAD', `cannot get ${url}: ${reason}`);
  }
}

/** A fault of the network. Like a 429 or a 5xx, it may pass. */
class NetworkError extends DownloadError {
  constructor(url: URL, cause: unknown) {
    super(url, messageOf(cause) || (codeOf(cause) ?? 'the connection failed'));
  }
}

/**
 * GETs `url` and hands the answer to `consume`, starting both again after a fault that may pass. `hosts` is given for
 * an address that is not trusted: each hop must then be public and use HTTPS, or be one of them.
 */
export async function get<T>(
  url: URL,
  headers: Record<string, string>,
  task: Task,
  consume: (answer: Answer) => Promise<T>,
  hosts?: string[],
): Promise<T> {
  const attempt = async (): Promise<T> => {
    const agents: Dispatcher[] = [];
    try {
      return await consume(await follow(url, headers, agents, task.signal, hosts));
    } finally {
      await Promise.all(agents.map((agent) => agent.destroy()));
    }
  };
  // undici's own retry resumes a cut body by range, which mirrors often refuse.
  return pRetry(attempt, {
    retries: RETRIES,
    minTimeout: FIRST_BACKOFF_MS,
    signal: task.signal,
    shouldRetry: mayPass,
    async onFailedAttempt(error) {
      if (!mayPass(error) || error.retriesLeft === 0) return;
      task.progress(`Trying again, after: ${error.message}`);
      const askedMs = Number(error.refusal?.headers['retry-after']) * 1000 || 0;
      await sleep(Math.min(askedMs, LONGEST_BACKOFF_MS), undefined, { signal: task.signal });
    },
  });
}

function mayPass(error: Error): error is DownloadError {
  if (!(error instanceof DownloadError)) return false;
  const status = error.refusal?.status ?? 0;
  return error instanceof NetworkError || status === 408 || status === 429 || status >= 500;
}

/** Redirects are followed here so that each hop gets its own choice of proxy. Adds the agents it opens to `agents`. */
async function follow(
  url: URL,
  { authorization, ...others }: Record<string, string>,
  agents: Dispatcher[],
  signal: AbortSignal,
  hosts: string[] | undefined,
): Promise<Answer> {
  const send = async (to: URL): Promise<Dispatcher.ResponseData> => {
    const guard = hosts && !hosts.includes(to.hostname) && { connect: { lookup: publicLookup } };
    const dispatcher = isLoopback(to) ? new Agent() : new EnvHttpProxyAgent({ ...PATIENT_CONNECT, ...guard });
    agents.push(dispatcher);
    const secret = authorization && to.origin === url.origin ? { authorization } : {};
    const headers = { 'user-agent': `docprobe/${toolVersion}`, ...others, ...secret };
    return request(to, { dispatcher, headers, signal, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  };
  for (let here = url, hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const barred = hosts && whyOutOfReach(here, hosts);
    if (barred) throw new DownloadError(url, hops > 0 ? `it redirects to ${here.origin}, but ${barred}` : barred);
    const {
      statusCode: status,
      headers,
      body,
    } = await send(here).catch((cause) => {
      throw new NetworkError(url, cause);
    });
    // A body that is dropped unread reports that as an error.
    body.on('error', () => {});
    if (status === 200) return { headers, body: guarded(url, body) };
    body.destroy();
    const next = status >= 300 && status < 400 && headers.location && URL.parse(String(headers.location), here.href);
    if (!next) throw new DownloadError(url, `the server answered ${status}`, { status, headers });
    if (here.protocol === 'https:' && next.protocol !== 'https:') {
      throw new DownloadError(url, 'it redirects to an address without TLS');
    }
    here = next;
  }
  throw new DownloadError(url, 'too many redirects');
}

/** Marks the network's errors, so that they are told apart from the disk's. */
async function* guarded(url: URL, body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* body;
  } catch (cause) {
    throw new NetworkError(url, cause);
  }
}
