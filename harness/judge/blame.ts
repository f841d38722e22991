// From a field of an object that was sent, back to the line that it came from.

import type { Addons } from '../addons/addons.js';
import type { Diagnosis } from '../addons/diagnosis.js';
import { type Fields, type Path, startsWith } from '../base/json.js';
import { keyOf } from '../model/kube/objects.js';
import type { Fault, Skip } from '../model/result/fault.js';
import { follow, locate } from '../model/source/manifest.js';
import type { Place } from '../model/source/snippet.js';
import { isWrite, keyOfStep, type Origin, type Step } from '../plan/trial.js';
import type { Verdict } from './verdict.js';

export interface BlameContext {
  /** Every step of the trial so far. */
  steps: Step[];
  /** The example's own place. */
  fallback: Place;
  /** Every object of the page, in the trial or not. */
  shown: Fields[];
  addons: Addons;
  /** Whether the page is a bug report. */
  isPasted?: boolean;
}

const EXCERPT: Skip = {
  code: 'excerpt',
  message: 'it is an excerpt, and what stops it is something that it leaves out',
};

/** The path within the manifest. Undefined for a field of a fragment's wrapper. */
export function writtenPath({ base, within }: Origin, path: Path): Path | undefined {
  return startsWith(path, base) ? [...within, ...path.slice(base.length)] : undefined;
}

export function placeOf(origin: Origin, path: Path): Place {
  return locate(origin.manifest, writtenPath(origin, path) ?? []);
}

export function isWritten(origin: Origin, path: Path): boolean {
  const written = writtenPath(origin, path);
  return written !== undefined && follow(origin.manifest, written).depth === written.length;
}

/** Whether the field is a placeholder, or holds one that was taken out. */
export function touchesPlaceholder({ placeholders }: Origin, path: Path): boolean {
  return placeholders.some(
    (each) => startsWith(path, each) || (path.length >= each.length - 1 && startsWith(each, path)),
  );
}

export function faultOf(diagnosis: Diagnosis, quote: string, step: Step, { steps, fallback }: BlameContext): Verdict {
  const { rule, severity, message, brief, path, object, add, isMissing } = diagnosis;
  const holder = object ? steps.findLast((each) => isWrite(each.call) && keyOfStep(each) === keyOf(object)) : step;
  const origin = holder?.origin;
  const leavesOut = (step.origin?.isExcerpt && isMissing) || (origin?.isExcerpt && !isWritten(origin, path));
  if (leavesOut) return { outcome: undefined, faults: [], skip: EXCERPT };
  const written = origin && writtenPath(origin, path);
  const fault: Fault = {
    rule,
    severity,
    message: object && !holder ? `${message} (in ${object.kind} ${object.name}, which is not on the page)` : message,
    brief,
    quote: quote || undefined,
    place: origin ? placeOf(origin, path) : fallback,
    repair:
      add !== undefined && written ? { manifest: origin.manifest, path: written, op: 'add', value: add } : undefined,
  };
  return { faults: [fault] };
}

/** Whether docprobe supplied the object that the step works on, or filled in what the page leaves out of it. */
export function isTargetMadeUp(step: Step, steps: Step[]): boolean {
  const isMadeUp = ({ role, origin }: Step): boolean =>
    role === 'stub' || (role === 'prerequisite' && Boolean(origin?.isExcerpt));
  return steps.some((each) => isMadeUp(each) && keyOfStep(each) === keyOfStep(step));
}
