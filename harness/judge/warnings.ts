// What the API server says of an object that it takes, and of the namespace that an example names.
import { at } from '../base/json.js';
import { namespaceOf } from '../model/kube/objects.js';
import type { Fault } from '../model/result/fault.js';
import { isWrite, type Stage, type Step } from '../plan/trial.js';
import { hasMark } from '../read/reader/placeholders.js';
import type { StageObservation } from '../run/observation.js';
import { type BlameContext, isWritten, placeOf } from './blame.js';
import { resolveField } from './fields.js';

/** Most warnings start with their field. */
const FIELD = /^([a-z][^\s:]*): /;

export function warningsOf(
  warnings: string[],
  { call, origin, isSideCheck }: Step,
  { fallback }: BlameContext,
): Fault[] {
  return warnings.flatMap((warning): Fault[] => {
    const path = resolveField(FIELD.exec(warning)?.[1] ?? '', at(call, 'object') ?? at(call, 'patch'));
    const isPartial = isSideCheck || origin?.isExcerpt || origin?.placeholders.length;
    // Such a warning may be about what docprobe filled in.
    if (isPartial && !(origin && path.length > 0 && isWritten(origin, path))) return [];
    const place = origin ? placeOf(origin, path) : fallback;
    return [
      {
        rule: 'server-warning',
        severity: 'warning',
        message: `the API server warns: ${warning}`,
        quote: warning,
        place,
      },
    ];
  });
}

/** A namespace that docprobe supplies is refused only for its name, and that is the example's own. */
export function namespaceFaults({ steps, example }: Stage, seen: StageObservation): Fault[] {
  return steps.flatMap(({ role, call }, position): Fault[] => {
    const result = seen.steps[position];
    const statusError = result?.is === 'refused' ? result.statusError : undefined;
    const [cause] = statusError?.causes ?? [];
    if (role !== 'stub' || !isWrite(call) || call.resource.kind !== 'Namespace' || cause?.field !== 'metadata.name')
      return [];
    const name = String(at(call.object, 'metadata', 'name'));
    const user = steps.find((step) => step.role === 'subject' && at(step.call, 'namespace') === name);
    if (!user || /[^\w.-]/.test(name) || hasMark('name', name) || hasMark('possible', name)) return [];
    const isInManifest = user.origin && namespaceOf(user.origin.manifest.value) === name;
    const place = user.origin && isInManifest ? placeOf(user.origin, ['metadata', 'namespace']) : example.place;
    const message = `no namespace can be called \`${name}\`: ${cause.message}`;
    return [{ rule: 'invalid-field', message, quote: statusError?.message, place }];
  });
}
