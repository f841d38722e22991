import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import type { IncomingHttpHeaders } from 'node:http';
import type { Task } from '../../../base/task.js';
import { DownloadError, get } from './http.js';

/** Far more than any checksum file, manifest or token. */
const LARGEST_DOCUMENT_BYTES = 4_000_000;

export interface Download {
  url: URL;
  headers?: Record<string, string>;
  /** In hexadecimal. */
  sha256: string;
  /** What the progress line calls it. */
  label: string;
}

/** Streams a download to `file`, which may be used only if this resolves. */
export function download({ url, headers = {}, sha256, label }: Download, file: string, task: Task): Promise<void> {
  return get(url, headers, task, async (answer) => {
    const hash = createHash('sha256');
    const length = Number(answer.headers['content-length']);
    const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);
    async function* counted(): AsyncGenerator<Buffer> {
      let bytes = 0;
      for await (const chunk of answer.body) {
        const before = megabytes(bytes);
        bytes += chunk.length;
        if (megabytes(bytes) > before) {
          task.progress(`Downloading ${label}: ${megabytes(bytes)}${length ? ` of ${megabytes(length)}` : ''} MB`);
        }
        hash.update(chunk);
        yield chunk;
      }
    }
    await writeFile(file, counted());
    requireHash(url, hash.digest('hex'), sha256);
  });
}

export function requireHash(url: URL, actual: string, expected: string): void {
  if (actual === expected) return;
  throw new DownloadError(url, `its SHA-256 checksum is ${actual}, but should be ${expected}`);
}

/** A small answer, whole. */
export function getDocument(
  url: URL,
  headers: Record<string, string>,
  task: Task,
  { maxBytes = LARGEST_DOCUMENT_BYTES, hosts }: { maxBytes?: number; hosts?: string[] } = {},
): Promise<{ headers: IncomingHttpHeaders; bytes: Buffer }> {
  return get(
    url,
    headers,
    task,
    async (answer) => {
      const chunks: Buffer[] = [];
      let length = 0;
      for await (const chunk of answer.body) {
        length += chunk.length;
        if (length > maxBytes) throw new DownloadError(url, 'the answer is too large');
        chunks.push(chunk);
      }
      return { headers: answer.headers, bytes: Buffer.concat(chunks) };
    },
    hosts,
  );
}

/** The hash that a checksum file gives for `name`. The file is a bare hash, or the output of sha256sum. */
export async function publishedHash(url: URL, name: string, task: Task): Promise<string> {
  const { bytes } = await getDocument(url, {}, task);
  for (const line of bytes.toString().split('\n')) {
    const [, hash, named = name] = /^([\da-f]{64})(?:\s+\*?(?:.*\/)?(.+))?$/i.exec(line.trim()) ?? [];
    if (hash && named === name) return hash.toLowerCase();
  }
  throw new DownloadError(url, `it has no checksum for ${name}`);
}
