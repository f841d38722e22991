// The HTTP end of the gateway. It listens on loopback for one run of kubectl, under a path that only that run knows.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** All that is kept of a request. Its other headers, such as those that impersonate, are dropped. */
export interface Asked {
  method: string;
  /** Decoded, and without the secret. */
  segments: string[];
  query: URLSearchParams;
  accept: string;
  contentType: string;
  body: Buffer;
}

export interface Answer {
  code: number;
  body: unknown;
  contentType?: string;
}

export const refusal = (code: number, reason: string | undefined, message: string): Answer => ({
  code,
  body: { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message },
});

export const NOT_FOUND = refusal(404, 'NotFound', 'the server could not find the requested resource');

/** Runs `work` with the gateway's address. Requests are answered one at a time, and all are over when this resolves. */
export async function withGateway<T>(
  answer: (asked: Asked) => Promise<Answer>,
  work: (server: string) => Promise<T>,
): Promise<T> {
  const secret = randomUUID();
  let queue: Promise<unknown> = Promise.resolve();
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://gateway');
    const [, given, ...segments] = pathname.split('/').map(decodeURIComponent);
    if (given !== secret) return void response.writeHead(404).end();
    const { accept = '', 'content-type': contentType = '' } = request.headers;
    const asked = { method: request.method ?? '', segments, query, accept, contentType, body: await buffer(request) };
    const answering = queue.then(() => answer(asked));
    queue = answering.catch(() => {});
    const { code, body, contentType: type = 'application/json' } = await answering;
    response.writeHead(code, { 'content-type': type }).end(type === 'text/plain' ? body : JSON.stringify(body));
  };
  // A request to upgrade comes here too, since nothing listens for upgrades.
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`);
  } finally {
    server.close();
    server.closeAllConnections();
    await queue;
  }
}
