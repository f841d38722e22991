import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { strToU8, zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import type { WorkflowRun } from '../../../../harness/report/comment/pull-request.js';

export const REPOSITORY = 'project/docs';
export const BOT = { login: 'github-actions[bot]' };
export const HEAD = { sha: 'a'.repeat(40), ref: 'fix/a&b', repo: { id: 2 } };
/** A run for a pull request from a fork. */
export const RUN: WorkflowRun = {
  id: 5,
  event: 'pull_request',
  html_url: 'https://github.example/project/docs/actions/runs/5',
  head_sha: HEAD.sha,
  head_branch: HEAD.ref,
  head_repository: { id: 2, owner: { login: 'stranger' } },
};

export interface Double {
  url: string;
  pulls: { number: number; head: { sha: string; ref: string; repo: { id: number } | null } }[];
  /** Those of pull request 7. */
  comments: { id: number; body: string; user: { login: string } | null }[];
  artifacts: { id: number; name: string; zip: Buffer; expired?: boolean }[];
  /** Answers every write. */
  refusal?: { status: number; headers?: Record<string, string> };
  writes: string[];
  downloads: { authorization?: string }[];
}

/** The part of GitHub's API that the comment uses, on loopback, until the test ends. */
export async function startGitHub(): Promise<Double> {
  const storage = await listen((request, response) => {
    double.downloads.push({ authorization: request.headers.authorization });
    response.end(double.artifacts.find(({ id }) => request.url === `/${id}`)?.zip);
  });
  const url = await listen((request, response) => void answer(double, storage, request, response));
  const double: Double = {
    url,
    pulls: [{ number: 7, head: HEAD }],
    comments: [],
    artifacts: [],
    writes: [],
    downloads: [],
  };
  return double;
}

async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function answer(
  double: Double,
  storage: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const { pathname, searchParams: query } = new URL(request.url ?? '', double.url);
  const route = `${request.method} ${pathname.replace(`/repos/${REPOSITORY}/`, '')}`;
  const reply = (status: number, body: unknown, headers = {}) =>
    response.writeHead(status, headers).end(JSON.stringify(body));
  const replyPage = (items: unknown[]) => {
    const [size, page] = [Number(query.get('per_page') ?? 30), Number(query.get('page') ?? 1)];
    const link = page * size < items.length ? { link: `<${double.url}${pathname}?page=${page + 1}>; rel="next"` } : {};
    return reply(200, items.slice((page - 1) * size, page * size), link);
  };

  if (request.headers.authorization !== 'Bearer token') return reply(401, { message: 'Bad credentials' });
  if (route === 'GET pulls') return replyPage(query.get('head') === `stranger:${HEAD.ref}` ? double.pulls : []);
  if (route === 'GET issues/7/comments') return replyPage(double.comments);
  if (route === `GET actions/runs/${RUN.id}/artifacts`) {
    const named = double.artifacts.filter(({ name }) => name === query.get('name'));
    return reply(200, {
      artifacts: named.map(({ id, zip, expired = false }) => ({ id, expired, size_in_bytes: zip.length })),
    });
  }
  const artifact = double.artifacts.find(({ id }) => route === `GET actions/artifacts/${id}/zip`);
  if (artifact) return reply(302, '', { location: `${storage}/${artifact.id}` });

  const edited = double.comments.find(({ id }) => route === `PATCH issues/comments/${id}`);
  if (!edited && route !== 'POST issues/7/comments') return reply(404, { message: 'Not Found' });
  if (double.refusal) return reply(double.refusal.status, { message: 'Refused' }, double.refusal.headers);
  const { body } = (await json(request)) as { body: string };
  if (body.length > 65_536) return reply(422, { message: 'Body is too long' });
  double.writes.push(route);
  if (edited) edited.body = body;
  else double.comments.push({ id: 1000 + double.comments.length, body, user: BOT });
  return reply(edited ? 200 : 201, {});
}

export const zipOf = (files: Record<string, string>): Buffer =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));
