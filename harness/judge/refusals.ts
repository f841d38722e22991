// What a refused step says about its lines.
import type { Fault, Skip } from '../extract/example.js';
import { isDotsLine } from '../extract/yaml/marks.js';
import { at, type Path } from '../json.js';
import type { Refusal } from '../kube/api.js';
import { pathsToField, schemaAt } from '../kube/schema.js';
import { isBinding } from '../plan/bindings.js';
import { isWrite, type Origin, type Step } from '../plan/trial.js';
import { SCHEDULERS } from '../schedulers/schedulers.js';
import { type Context, faultOf, isWritten, placeOf, touchesPlaceholder } from './blame.js';
import { type Complaint, complaintsOf } from './complaints.js';
import { quoting, suggestion } from './suggestion.js';
import type { Verdict } from './verdict.js';

const RULES = {
  unknown: 'unknown-field',
  'wrong-type': 'wrong-type',
  required: 'invalid-field',
  invalid: 'invalid-field',
  denied: 'denied',
} as const;

/** With `isInDoubt`, something that the step needs is not there, so admission is not believed. */
export function judgeRefusal(refusal: Refusal, step: Step, isInDoubt: boolean, context: Context): Verdict {
  const excuse = step.config?.excuse(refusal.message) ?? bindingExcuse(refusal, step);
  if (excuse) return { faults: [], skip: excuse };
  const { origin, call } = step;
  const object = step.config?.object ?? at(call, 'object') ?? at(call, 'patch');
  const complaints = complaintsOf(refusal, object, origin?.schema);
  const local = complaints.find(({ isLocal }) => isLocal);
  const faults = complaints
    .filter(({ type, isLocal }) => !(isInDoubt && type === 'denied') && !isLocal)
    .filter((complaint) => !origin || isOwn(complaint, origin, object))
    .map(
      (complaint): Fault =>
        explained(complaint, refusal, step, context) ?? {
          rule: RULES[complaint.type],
          message: complaint.message,
          quote: refusal.message,
          place: origin ? placeOf(origin, complaint.path) : context.fallback,
          repair: complaint.type === 'wrong-type' && origin ? quoting(complaint, origin, object) : undefined,
          ...(complaint.type === 'unknown' && origin && suggestion(complaint, origin, object)),
        },
    );
  if (faults.length > 0) return { outcome: 'rejected', faults };
  const skip: Skip = local
    ? { code: 'not-in-environment', message: `it needs a cluster that is set up otherwise: ${local.message}` }
    : { code: 'excerpt', message: `it is an excerpt, refused for what it leaves out: ${refusal.message}` };
  return { faults, skip: step.skip ?? skip };
}

function bindingExcuse({ code }: Refusal, step: Step): Skip | undefined {
  if (!isBinding(step)) return undefined;
  if (code === 404) return { code: 'no-target', message: `the pod of ${step.label} is not made by the page` };
  const message = `${step.label} needs a cluster with no scheduler, and here its pod is already placed`;
  return code === 409 ? { code: 'not-in-environment', message } : undefined;
}

/** A scheduler may know the field behind its own webhook's words. */
function explained({ type, message }: Complaint, refusal: Refusal, step: Step, context: Context): Fault | undefined {
  const { call } = step;
  if (type !== 'denied' || !isWrite(call)) return undefined;
  const diagnosis = SCHEDULERS.map((each) => each.diagnoseDenial?.(call.object, message)).find(Boolean);
  return diagnosis && faultOf(diagnosis, refusal.message, step, context).faults[0];
}

/** A complaint is not the step's own where it is only about a placeholder, or what an excerpt leaves out. */
function isOwn({ type, path }: Complaint, origin: Origin, object: unknown): boolean {
  if (type !== 'unknown' && touchesPlaceholder(origin, path)) return false;
  if (type === 'denied' && origin.placeholders.length > 0) return false;
  if (!origin.isExcerpt) return true;
  if (type === 'unknown' && mayLackParents(origin, path)) return false;
  if (type === 'unknown' || type === 'wrong-type') return path.length === 0 || isWritten(origin, path);
  // A complaint about a whole map or list may be about what was left out of it.
  const value = at(object, ...path);
  return type === 'invalid' && isWritten(origin, path) && value !== null && typeof value !== 'object';
}

/** Dots just above a field that belongs further down may stand for the levels in between. */
function mayLackParents(origin: Origin, path: Path): boolean {
  const { snippet } = origin.manifest;
  const above = snippet.lines.slice(0, placeOf(origin, path).line - snippet.line).findLast((line) => line.trim());
  const below = pathsToField(schemaAt(origin.schema, path.slice(0, -1)), String(path.at(-1)), 3);
  return isDotsLine(above ?? '') && below.length > 0;
}
