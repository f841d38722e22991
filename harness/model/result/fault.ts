// What every stage can say of an example: that it has a fault, or why it is not tried.

import { messageOf } from '../../base/errors.js';
import type { Path } from '../../base/json.js';
import type { Manifest } from '../source/manifest.js';
import type { Place, Snippet } from '../source/snippet.js';
import type { ReasonCode, RuleId } from './rules.js';

/** A change to a manifest that may mend a fault. `fix` tries it before offering it. */
export type Repair = { manifest: Manifest; path: Path } & (
  | { op: 'add'; value: unknown }
  | { op: 'replace'; value: string }
  | { op: 'rename'; key: string }
  | { op: 'quote' }
  /** `to` is the map that the field belongs in. */
  | { op: 'move'; to: Path }
);

/** Something wrong with an example. It becomes a result's finding. */
export interface Fault {
  rule: RuleId;
  message: string;
  place: Place;
  /** Error by default. */
  severity?: 'warning';
  brief?: string;
  quote?: string;
  repair?: Repair;
  /** The lines that kubectl prints, to stand in place of the output that the page shows. */
  rewrite?: { shown: Snippet; lines: string[] };
  /** What the API server or a decoder objected to: a key that it did not know, or one that it missed. */
  field?: { type: string; key: string };
}

/** Why an example, or a part of it, is not tried. */
export interface Skip {
  code: ReasonCode;
  message: string;
  /** The id of the example that this one needs, when that is what stops it. */
  needs?: string;
  /** What the cluster lacks, such as an API group, and the add-on that has it. Reports count skips by these. */
  subject?: string;
  addon?: string;
  /** The version that the page pins, of a chart that the repository has at another. */
  pinned?: string;
  /** Set where no cluster would stay up, so that the example had no chance. */
  clusterDown?: boolean;
  /** Set for an exception in docprobe's own code, which leaves the example inconclusive. */
  stack?: string;
}

/** One bad block never stops the run, even if it is our own code that it trips. */
export function internalError(error: unknown): Skip {
  const message = `docprobe failed on this block: ${messageOf(error)}. Please report it, with the output of --verbose`;
  return { code: 'unreadable', message, stack: (error instanceof Error && error.stack) || String(error) };
}

/** What `work` gives or, if it throws, what `instead` makes of the internal error. */
export function orInternalError<T>(work: () => T, instead: (skip: Skip) => T): T {
  try {
    return work();
  } catch (error) {
    return instead(internalError(error));
  }
}
