import { z } from 'zod';
import { EnvironmentError, messageOf } from '../../base/errors.js';

const TIMEOUT_MS = 60_000;
const PAGE_SIZE = '100';

/** One repository's part of GitHub's REST API. Paths are relative to the repository. */
export class GitHub {
  constructor(private readonly options: { apiUrl: string; repository: string; token: string }) {}

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.parse(await this.request('GET', path), schema);
  }

  /** Every page. They are asked for by number, so that the token goes to no address that a response names. */
  async list<T>(path: string, query: Record<string, string>, item: z.ZodType<T>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page += 1) {
      const search = new URLSearchParams({ ...query, per_page: PAGE_SIZE, page: String(page) });
      const response = await this.request('GET', `${path}?${search}`);
      items.push(...(await this.parse(response, z.array(item))));
      if (!response.headers.get('link')?.includes('rel="next"')) return items;
    }
  }

  /** Follows the redirect to GitHub's storage, for which `fetch` drops the token. */
  async download(path: string): Promise<Buffer> {
    return Buffer.from(await (await this.request('GET', path)).arrayBuffer());
  }

  async send(method: 'POST' | 'PATCH', path: string, body: object): Promise<void> {
    await (await this.request(method, path, body)).arrayBuffer();
  }

  private async request(method: string, path: string, body?: object): Promise<Response> {
    const { apiUrl, repository, token } = this.options;
    const response = await fetch(`${apiUrl}/repos/${repository}/${path}`, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${token}`,
        'user-agent': 'docprobe',
        'x-github-api-version': '2022-11-28',
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((cause: unknown) => {
      const why = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
      throw new EnvironmentError('GITHUB_UNREACHABLE', `${apiUrl} did not answer (${why}). Run the job again.`, {
        cause,
      });
    });
    if (!response.ok) throw await refusalOf(response, `${method} ${path.split('?')[0]}`);
    return response;
  }

  private async parse<T>(response: Response, schema: z.ZodType<T>): Promise<T> {
    const parsed = schema.safeParse(await response.json().catch(() => undefined));
    if (parsed.success) return parsed.data;
    const message = `The answer from ${response.url} is not what GitHub's API gives. Run the job again.`;
    throw new EnvironmentError('GITHUB_FAILED', message, { cause: parsed.error });
  }
}

async function refusalOf(response: Response, request: string): Promise<EnvironmentError> {
  const { status, headers } = response;
  const body = z.object({ message: z.string() }).safeParse(await response.json().catch(() => undefined));
  const answer = `GitHub answered ${status} to ${request}${body.success ? ` (${body.data.message})` : ''}.`;
  // A spent rate limit is a 403 too, and no permission mends that.
  const isThrottled = headers.get('x-ratelimit-remaining') === '0' || headers.has('retry-after');
  if (status === 429 || (status === 403 && isThrottled)) {
    return new EnvironmentError('GITHUB_RATE_LIMIT', `${answer} The rate limit is spent. Run the job again later.`);
  }
  if (status === 403) {
    const remedy = 'Give the workflow the permissions `actions: read` and `pull-requests: write`.';
    return new EnvironmentError('GITHUB_FORBIDDEN', `${answer} ${remedy}`);
  }
  return new EnvironmentError('GITHUB_FAILED', `${answer} Run the job again.`);
}
