import type { Finding, Result, Row } from '../model/result/schema.js';
import { verdictOf } from './verdict.js';

/** Why a result did not pass. Never empty: with no error of its own, it gets one on the example's first line. */
export function errorsOf(result: Result): Finding[] {
  const errors = result.findings.filter((finding) => finding.severity === 'error');
  return errors.length > 0 ? errors : [reasonOf(result)];
}

/** Why a result was skipped or is inconclusive, in the shape of a finding. */
export function reasonOf(result: Result): Finding {
  const { reason, page, line, status } = result;
  const message = reason?.message || verdictOf(result);
  return { rule: reason?.code ?? status, severity: 'error', message, file: page, line, column: 1 };
}

export function warningsOf(result: Result | undefined): Finding[] {
  return result?.findings.filter((finding) => finding.severity === 'warning') ?? [];
}

export function blockersOf({ blocking, before, after }: Row): Finding[] {
  const result = after ?? before;
  return blocking && result ? errorsOf(result) : [];
}

/** Errors that do not block: those in the baseline, or that a comparison found on both sides. */
export function oldErrorsOf({ blocking, after }: Row): Finding[] {
  return !blocking && after?.status === 'failed' ? errorsOf(after) : [];
}

export function fixedErrorsOf({ change, before }: Row): Finding[] {
  return change === 'fixed' && before ? errorsOf(before) : [];
}

export function doubtsOf({ blocking, after }: Row): Finding[] {
  return !blocking && after?.status === 'inconclusive' ? [reasonOf(after)] : [];
}

export function placeOf({ file, line, column }: Finding): string {
  return `${file}:${line}:${column}`;
}

export function withQuote({ message, quote }: Finding): string {
  return quote ? `${message}\nThe cluster said: ${quote}` : message;
}

/**
 * Each item with those of its findings that no earlier item has, and without the items that are left with none. A block
 * and the command that applies it have the same fault.
 */
export function withoutRepeats<T>(items: T[], findingsOf: (item: T) => Finding[]): [T, Finding[]][] {
  const seen = new Set<string>();
  const isNew = (finding: Finding): boolean => {
    const key = `${placeOf(finding)} ${finding.message}`;
    return !seen.has(key) && Boolean(seen.add(key));
  };
  return items
    .map((item): [T, Finding[]] => [item, findingsOf(item).filter(isNew)])
    .filter(([, own]) => own.length > 0);
}
