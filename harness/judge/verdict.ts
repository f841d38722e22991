import type { Fault, Skip } from '../model/result/fault.js';

export type Outcome = 'running' | 'accepted' | 'rendered' | 'pending' | 'rejected';

/** What an example comes to. It fails if any fault is an error, else is skipped if there is a skip, else passes. */
export interface Verdict {
  outcome?: Outcome;
  faults: Fault[];
  skip?: Skip;
  isOutputCompared?: boolean;
}

export const isError = (fault: Fault): boolean => fault.severity === undefined;

export const skipped = (code: Skip['code'], message: string): Verdict => ({ faults: [], skip: { code, message } });
