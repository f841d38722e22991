import { type Example, internalError, type Skip } from '../extract/example.js';
import type { Stage } from './trial.js';

/** What `work` gives or, if it throws, what `instead` makes of the skip. */
export function unlessUnreadable<T>(work: () => T, instead: (skip: Skip) => T): T {
  try {
    return work();
  } catch (error) {
    return instead(internalError(error));
  }
}

/** A stage that sends nothing. Faults that are plain from the text still count. */
export const untried = (example: Example, skip: Skip): Stage => ({
  example,
  steps: [],
  faults: example.faults,
  skip,
  supplied: [],
});
