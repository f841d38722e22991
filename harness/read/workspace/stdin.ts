import { LIMITS } from '../../model/source/limits.js';
import { decode } from './encoding.js';
import { Unreadable } from './workspace.js';

export const STDIN = '-';

/** Standard input, as a file of the current folder: Markdown, unless it opens as a manifest and has no fence. */
export async function readStdin(): Promise<{ name: string; bytes: Uint8Array }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.pageBytes) throw Unreadable.tooLarge('standard input', LIMITS.pageBytes);
  }
  const bytes = Buffer.concat(chunks);
  const lines = decode(bytes).split('\n');
  const opening = lines.find((line) => !/^\s*(#|---|$)/.test(line)) ?? '';
  const isManifest = /^(apiVersion|kind|metadata):/.test(opening) && !lines.some((line) => /^(```|~~~)/.test(line));
  return { name: isManifest ? 'stdin.yaml' : 'stdin.md', bytes };
}
