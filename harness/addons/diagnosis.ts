import type { Path } from '../base/json.js';
import type { ObjectRef } from '../model/kube/objects.js';
import type { RuleId } from '../model/result/rules.js';

/** A fault, by the field that holds it. The judge finds that field's line, which makes it a `Fault`. */
export interface Diagnosis {
  rule: RuleId;
  severity?: 'warning';
  message: string;
  brief?: string;
  /** The object that holds the cause, if that is not the one diagnosed. */
  object?: ObjectRef;
  /** The field behind it, written or omitted. */
  path: Path;
  /** A value for the omitted field at `path` that would fix it. */
  add?: unknown;
  /** Whether the cause is something that the page does not show, which an excerpt need not. */
  isMissing?: boolean;
  /** Whether the cause is too few pods, which may be the doing of docprobe's cap. */
  isShortOfPods?: boolean;
}
