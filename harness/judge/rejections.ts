// What a refused step says about its lines.

import { at, fieldsAt } from '../base/json.js';
import type { StatusError } from '../model/kube/api.js';
import { API_SERVER } from '../model/kube/messages.js';
import { kindOf } from '../model/kube/objects.js';
import type { Fault, Skip } from '../model/result/fault.js';
import { placeOfOffset, textOf } from '../model/source/snippet.js';
import { isBinding, isEdit, isWrite, type Origin, type Step } from '../plan/trial.js';
import { type BlameContext, faultOf, isTargetMadeUp, isWritten, placeOf, touchesPlaceholder } from './blame.js';
import { type FieldError, fieldErrorsOf } from './field-errors.js';
import { quoting, suggestion } from './suggestion.js';
import type { Verdict } from './verdict.js';
import { isAboutGap } from './waivers.js';

const RULES = {
  unknown: 'unknown-field',
  'wrong-type': 'wrong-type',
  required: 'invalid-field',
  invalid: 'invalid-field',
  denied: 'denied',
} as const;

/** With `isInDoubt`, something that the step needs is not there, so admission is not believed. */
export function judgeRejection(
  statusError: StatusError,
  step: Step,
  isInDoubt: boolean,
  context: BlameContext,
): Verdict {
  const skipReason =
    step.config?.skipReason(statusError.message) ??
    bindingSkip(statusError, step) ??
    immutabilitySkip(statusError, step, context);
  if (skipReason) return { faults: [], skip: skipReason };
  const { origin, call } = step;
  const syntaxFault = origin && unparsed(statusError, origin);
  if (syntaxFault) return { outcome: 'rejected', faults: [syntaxFault] };
  const object = step.config?.object ?? at(call, 'object') ?? at(call, 'patch');
  const fieldErrors = fieldErrorsOf(statusError, object, origin?.schema, context.addons);
  const local = fieldErrors.find(({ isLocal }) => isLocal);
  const faults = fieldErrors
    .filter(({ type, isLocal }) => !((isInDoubt || (step.isSideCheck && !origin)) && type === 'denied') && !isLocal)
    .filter(
      (each) =>
        !origin ||
        !isAboutGap({ ...each, origin, object, all: fieldErrors }) ||
        (step.isSideCheck && isGap(each, origin)),
    )
    .map(
      (fieldError): Fault =>
        explained(fieldError, statusError, step, context) ?? {
          rule: RULES[fieldError.type],
          message: step.isSideCheck && !origin ? `in ${step.label}, ${fieldError.message}` : fieldError.message,
          quote: statusError.message,
          place: origin ? placeOf(origin, fieldError.path) : context.fallback,
          repair: fieldError.type === 'wrong-type' && origin ? quoting(fieldError, origin, object) : undefined,
          field: { type: fieldError.type, key: String(fieldError.path.at(-1)) },
          ...(fieldError.type === 'unknown' && origin && suggestion(fieldError, origin, object)),
        },
    );
  if (faults.length > 0) return { outcome: 'rejected', faults };
  const skip: Skip = local
    ? { code: 'not-in-environment', message: `it needs a cluster that is set up otherwise: ${local.message}` }
    : {
        code: 'excerpt',
        message: `it is refused only for what it leaves out or leaves blank: ${statusError.message}`,
      };
  return {
    faults: step.skip || local || isInDoubt || !context.shown.every(kindOf) ? [] : omissionsOfWhole(fieldErrors, step),
    skip: step.skip ?? skip,
  };
}

/** An object that is only shown may be abridged. On a page with no fragments, and with no mark of that, a reader would copy it. */
function omissionsOfWhole([error, another]: FieldError[], { origin, label }: Step): Fault[] {
  if (origin?.manifest.role !== 'shown' || origin.isExcerpt || error?.type !== 'required' || another) return [];
  if (Object.keys(fieldsAt(origin.manifest.value, 'spec')).length < 2) return [];
  const message = `${label} looks whole, and would be refused if it were applied: ${error.message}`;
  return [{ rule: 'invalid-field', severity: 'warning', message, place: placeOf(origin, error.path) }];
}

/** The server counts lines from the start of the manifest. */
function unparsed({ code, message }: StatusError, { manifest }: Origin): Fault | undefined {
  const [, line, why] = (code === 400 && API_SERVER.unparsed.pattern.exec(message)) || [];
  if (!line || manifest.text === undefined) return undefined;
  const { snippet, text } = manifest;
  const offset =
    text
      .split('\n')
      .slice(0, Number(line) - 1)
      .join('\n').length + 1;
  const place = placeOfOffset(snippet, Math.max(textOf(snippet).indexOf(text), 0) + offset);
  return { rule: 'yaml-syntax', message: `the YAML does not parse: ${why}`, quote: message, place };
}

function bindingSkip({ code }: StatusError, step: Step): Skip | undefined {
  if (!isBinding(step)) return undefined;
  if (code === 404) return { code: 'no-target', message: `the pod of ${step.label} is not made by the page` };
  const message = `${step.label} needs a cluster with no scheduler, and here its pod is already placed`;
  return code === 409 ? { code: 'not-in-environment', message } : undefined;
}

/** Whether a field may change, or a JSON patch finds its path, depends on the object's present state, and the reader's object is not ours. */
function immutabilitySkip(
  { message, code, causes }: StatusError,
  step: Step,
  { steps }: BlameContext,
): Skip | undefined {
  const missesPath = at(step.call, 'patchType') === 'json' && code === 422 && causes.length === 0;
  if (!isEdit(step.call) || !(missesPath || API_SERVER.immutable.pattern.test(message)) || !isTargetMadeUp(step, steps))
    return undefined;
  return {
    code: 'no-target',
    message: `the page does not show ${step.label}, and the answer depends on it: ${message}`,
  };
}

/** An add-on may know the field behind its own webhook's words. */
function explained(
  { type, message }: FieldError,
  statusError: StatusError,
  step: Step,
  context: BlameContext,
): Fault | undefined {
  const { call } = step;
  if (type !== 'denied' || !isWrite(call)) return undefined;
  const diagnosis = context.addons.judging.map((each) => each.diagnoseDenial?.(call.object, message)).find(Boolean);
  return diagnosis && faultOf(diagnosis, statusError.message, step, context).faults[0];
}

/** An operator fills in the pod around its template, but takes a container's `resources` as they are written. */
function isGap({ type, path }: FieldError, origin: Origin): boolean {
  const isInResources = path.at(-2) === 'resources' && isWritten(origin, path.slice(0, -1));
  return (
    type === 'required' && isInResources && origin.manifest.role !== 'outline' && !touchesPlaceholder(origin, path)
  );
}
