import { InputError } from '../errors.js';
import type { Result } from '../result/schema.js';

/** A skip is never a pass, so a run that tried nothing must not exit 0. A proposal's findings come from a trial. */
export function requireTried(results: Result[]): void {
  if (results.some(({ status, reason }) => status !== 'skipped' || reason?.code === 'proposal')) return;
  const problem =
    results.length === 0
      ? 'found no Kubernetes example to try. Check the paths: examples are YAML blocks and kubectl commands.'
      : 'found nothing to try: every example was skipped. docs/rules.md has the remedy for each reason.';
  throw new InputError('NOTHING_TO_TRY', problem);
}
