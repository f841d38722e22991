// What the add-ons send beside an example's own objects: stubs, probes, and the pods that those objects wait for.

import { isDeepStrictEqual } from 'node:util';
import mergePatch from 'json-merge-patch';
import { applyPatch } from 'rfc6902';
import { at, type Fields, fieldsAt, isFields, stringAt } from '../base/json.js';
import { refOf } from '../model/kube/discovery.js';
import { keyOf, labelOf, type ObjectRef } from '../model/kube/objects.js';
import { withSkipReason } from './modes.js';
import type { PageIndex } from './page-index.js';
import { stubStep } from './prerequisites/stubs.js';
import { type Call, isBinding, isWorkloadStep, isWrite, objectsOf, type Step, targetOf } from './trial.js';

/** The subjects with their stubs, probes and companions. `given` is what the cluster will hold by then. An exact case gets no pod. */
export function withProbes(subjects: Step[], given: Fields[], page: PageIndex, isExact: boolean): Step[] {
  const { addons, capabilities, discovery } = page.snapshot;
  const sent = subjects.flatMap((step): Fields[] =>
    step.skip ? [] : (step.podSets ?? [resultOf(step.call, given)].filter(isFields)),
  );
  const stubs = addons.planning.flatMap(
    (each) => each.stubs?.(sent, given, [...page.objects, ...labelledOn(page)], page.isPasted) ?? [],
  );
  const world = [...given, ...stubs];
  const before = stubs.flatMap((stub) => stubStep(stub, discovery));
  if (isExact) return [...before, ...subjects];
  const probes = subjects.flatMap((step) => probesOf(step, world, page));
  const companions = objectsOf(subjects)
    .flatMap((object) =>
      addons.planning.flatMap((each) => each.companions?.(object, world, capabilities.pauseImage) ?? []),
    )
    .flatMap((pod) => stubStep(pod, discovery));
  if (probes.length === 0) return [...before, ...subjects, ...companions];
  // The example's own pods would take the room that a probe needs.
  const makesPods = (step: Step): boolean => isWorkloadStep(step) || isBinding(step);
  return [
    ...before,
    ...subjects.filter((step) => !makesPods(step)),
    ...probes,
    ...subjects.filter(makesPods),
    ...companions,
  ];
}

/** Each namespace that a command of the page labels, with those labels. */
function labelledOn({ journal }: PageIndex): Fields[] {
  return journal.ofKind('Namespace').flatMap(({ step: { call } }) => {
    const labels = call.verb === 'patch' && at(call.patch, 'metadata', 'labels');
    return labels ? [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: call.name, labels } }] : [];
  });
}

function probesOf({ call, skip, origin }: Step, world: Fields[], page: PageIndex): Step[] {
  const object = resultOf(call, world);
  if (!object || skip) return [];
  const { addons, capabilities } = page.snapshot;
  const target = labelOf(object);
  return addons.planning
    .flatMap((each) => each.probes?.(object, [...world, object], capabilities.pauseImage) ?? [])
    .map(
      (probe): Step => ({
        role: 'probe',
        mode: 'observe',
        call: { verb: 'probe', target, ...probe },
        label: `the probe of ${target}`,
        origin,
      }),
    )
    .map((step) => withSkipReason(step, page));
}

/** The object as a write or a patch leaves it. This only shapes its probe: the cluster's own object is what is tried. */
function resultOf(call: Call, world: Fields[]): Fields | undefined {
  if (isWrite(call)) return call.object;
  if (call.verb !== 'patch') return undefined;
  const key = keyOf(targetOf(call) as ObjectRef);
  const object = world.findLast((each) => keyOf(refOf(each)) === key);
  const result = object && patched(object, call.patch);
  return isDeepStrictEqual(result?.spec, object?.spec) ? undefined : result;
}

/** Undefined for a patch that is malformed, which is for the server to refuse. */
function patched(object: Fields, patch: unknown): Fields | undefined {
  const copy = structuredClone(object);
  if (!Array.isArray(patch)) return fieldsAt(mergePatch.apply(copy, fieldsAt(patch)));
  if (!patch.every((operation) => stringAt(operation, 'path')?.startsWith('/'))) return undefined;
  // The server may have defaulted a field that the page's object lacks, so there `replace` adds.
  const operations = patch.map((each) =>
    each.op === 'replace' && !/\/\d+$/.test(each.path) ? { ...each, op: 'add' } : each,
  );
  applyPatch(
    copy,
    operations.filter(({ op }) => ['add', 'replace', 'remove'].includes(op)),
  );
  return copy;
}
