// The verdicts that fixtures carry as comments. test/fixtures/verdicts/README.txt has their form.
import { basename } from 'node:path';
import { expect } from 'vitest';
import type { Result } from '../../harness/model/result/schema.js';
import { fixtureText, LABEL } from './fixture-pages.js';

export const firstError = ({ findings }: Result) => findings.find(({ severity }) => severity === 'error');

/** Such as "passed running", "failed unknown-field" or "skipped sketch". */
export function verdictOf(result: Result): string {
  const detail = result.status === 'passed' ? result.outcome : (firstError(result)?.rule ?? result.reason?.code);
  return `${result.status} ${detail}`;
}

function blamedLine(result: Result): string {
  const { file = '', line = 0, excerpt } = firstError(result) ?? {};
  const text = excerpt?.lines[line - excerpt.line]?.trim() ?? '';
  return file === result.page ? text : `${basename(file)}: ${text}`;
}

export function expectLabelsToHold(page: string, results: Result[]): void {
  const labels = [...page.matchAll(LABEL)];
  expect(labels).not.toEqual([]);
  expect(results.map(verdictOf)).toHaveLength(labels.length);
  for (const [index, [, status, detail = '', settings = '']] of labels.entries()) {
    const result = results[index] as Result;
    const { at, says, lists } = Object.fromEntries(
      [...settings.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, value]),
    );
    const said = [result.reason?.message, ...result.findings.flatMap(({ message, quote }) => [message, quote])].join(
      ' ',
    );
    const where = `${result.id}: ${said}`;
    expect.soft(detail ? verdictOf(result) : `${result.status} `, where).toBe(`${status} ${detail}`);
    if (at) expect.soft(blamedLine(result), where).toContain(at);
    if (says) expect.soft(said, result.id).toContain(says);
    for (const words of lists?.split(', ') ?? []) expect.soft(result.standIns?.join('\n'), result.id).toContain(words);
  }
}

/** The rows of test/fixtures/cases/expected.tsv, whose columns the README beside it describes. */
export const CASES = fixtureText('cases', 'expected.tsv')
  .trimEnd()
  .split('\n')
  .slice(1)
  .map((row) => row.split('\t'))
  .map(([page, line, status, outcome, says, why]) => ({ page, line: Number(line), status, outcome, says, why }));

export function expectRowToHold({ line, status, outcome, says }: (typeof CASES)[number], results: Result[]): void {
  const result = results.find((each) => each.line === line);
  const said = result?.findings.flatMap(({ message, quote }) => [message, quote]).join(' ');
  expect(result?.status, `line ${line}: ${result?.reason?.message ?? said}`).toBe(status);
  if (outcome) expect(result?.outcome).toBe(outcome);
  if (says && status === 'failed') expect(said).toContain(says);
}
