import { structuredPatch } from 'diff';
import { disarm, plain, spellControls } from '../../report/text.js';
import type { Fixed } from './fix.js';

/** A byte order mark stays, since to git it is part of the first line. */
const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString();

/** A unified diff, which `git apply` takes from the root. Only what could steer a terminal or a CI log is changed. */
export function diffOf(files: Fixed['files']): string {
  const safe = (line: string): string => disarm(line.replace(/[^\t\r\uFEFF]+|\r(?!$)/g, spellControls));
  const lines = [...files].flatMap(([path, { before, after }]) => [
    plain(`--- a/${path}`),
    plain(`+++ b/${path}`),
    ...structuredPatch(path, path, textOf(before), textOf(after), '', '', { context: 3 }).hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines.map(safe),
    ]),
  ]);
  return lines.map((line) => `${line}\n`).join('');
}
