import { join } from 'node:path';
import { describe, test } from 'vitest';
import { groupBy } from '../base/group.js';
import type { Finding, Result } from '../model/result/schema.js';
import { findRoot } from '../read/workspace/root.js';
import { errorsOf } from '../report/findings.js';
import { plain } from '../report/text.js';
import { type CheckOptions, check } from './index.js';

/**
 * Adds a suite for each page and a test for each example. Await it at the top of a test file.
 * The examples are all tried then, on one cluster, so no test needs a long timeout.
 */
export async function testDocs(paths: string | string[], options: CheckOptions = {}): Promise<void> {
  const { examples } = await check(paths, options);
  if (examples.every(({ status }) => status === 'skipped')) {
    test('docprobe finds an example to try', () => {
      throw new Error(`found nothing to try in ${[paths].flat().join(', ')}. Check the paths.`);
    });
  }
  for (const [page, results] of groupBy(examples, (result) => result.page)) {
    describe(plain(page), () => {
      for (const result of results) {
        test(plain(`${result.heading || 'Example'} (line ${result.line})`), ({ skip }) => {
          if (result.status === 'skipped') skip(plain(result.reason?.message ?? ''));
          if (result.status !== 'passed') throw errorAt(result, findRoot([paths].flat(), options.root));
        });
      }
    });
  }
}

/** vitest shows the lines around the first frame of a stack, and an editor opens it. */
function errorAt(result: Result, root: string): Error {
  const [{ file, line, column }] = errorsOf(result) as [Finding];
  const error = new Error(explain(result));
  return Object.assign(error, {
    stack: `Error: ${error.message}\n    at ${plain(join(root, file))}:${line}:${column}`,
  });
}

function explain({ findings, reason }: Result): string {
  const lines = findings.flatMap(({ file, line, column, message, rule, quote }) => [
    `${file}:${line}:${column} ${message} (${rule})`,
    ...(quote ? [`  The cluster said: ${quote}`] : []),
  ]);
  return [...(reason ? [`Inconclusive: ${reason.message}`] : []), ...lines].map(plain).join('\n');
}
