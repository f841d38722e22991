// Puts what kubectl printed in place of a page's stale output.

import { isUtf8 } from 'node:buffer';
import type { Judged } from '../../judge/result.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Workspace } from '../../read/workspace/workspace.js';

/** The page's bytes with each such output rewritten. Undefined if there is none, or the file is not UTF-8. */
export function withRealOutputs(workspace: Workspace, path: string, judged: Judged[]): Uint8Array | undefined {
  const rewrites = judged.flatMap(({ faults }) =>
    faults.flatMap(({ rewrite }) => (rewrite?.shown.file === path ? rewrite : [])),
  );
  const bytes = workspace.read(path, LIMITS.fileBytes);
  if (rewrites.length === 0 || !bytes || !isUtf8(bytes)) return undefined;
  // Lines are at the even indexes, and their ends at the odd ones.
  const parts = Buffer.from(bytes)
    .toString()
    .split(/(\r\n|\r|\n)/);
  for (const { shown, lines } of rewrites.sort((a, b) => b.shown.line - a.shown.line)) {
    const start = 2 * (shown.line - 1);
    const [first = '', end = '\n'] = parts.slice(start);
    const margin = first.slice(0, first.length - (shown.lines[0] ?? '').trimStart().length);
    parts.splice(start, 2 * shown.lines.length - 1, lines.map((line) => (margin + line).trimEnd()).join(end));
  }
  return Buffer.from(parts.join(''));
}
