// What the add-ons send beside an example's own objects: stubs, probes, and the pods that those objects wait for.

import { at, type Fields, isFields, type Path, stringAt, walk, withValue } from '../data/json.js';
import { refOf } from '../kube/discovery.js';
import { keyOf, labelOf, type ObjectRef } from '../kube/objects.js';
import { withSkipReason } from './modes.js';
import type { PageIndex } from './page-index.js';
import { stubStep } from './prerequisites/stubs.js';
import { type Call, isBinding, isWorkloadStep, isWrite, objectsOf, type Step, targetOf } from './trial.js';

/** The subjects with their stubs, probes and companions. `given` is what the cluster will hold by then. */
export function withProbes(subjects: Step[], given: Fields[], page: PageIndex): Step[] {
  const { addons, capabilities, discovery } = page.snapshot;
  const sent = subjects.flatMap((step): Fields[] =>
    step.skip ? [] : (step.podSets ?? [resultOf(step.call, given)].filter(isFields)),
  );
  const stubs = addons.planning.flatMap(
    (each) => each.stubs?.(sent, given, [...page.objects, ...labelledOn(page)]) ?? [],
  );
  const world = [...given, ...stubs];
  const before = stubs.flatMap((stub) => stubStep(stub, discovery));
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
function labelledOn({ byKind }: PageIndex): Fields[] {
  return (byKind.get('Namespace') ?? []).flatMap(({ step: { call } }) => {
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
  const changes = call.verb === 'patch' ? changesIn(call.patch).filter(([path]) => path[0] === 'spec') : [];
  if (changes.length === 0) return undefined;
  const key = keyOf(targetOf(call) as ObjectRef);
  const object = world.findLast((each) => keyOf(refOf(each)) === key);
  return object && changes.reduce((result, [path, value]) => withValue(result, path, value ?? undefined), object);
}

/** The fields that a merge patch or a JSON patch sets, each with its value, or with none if it is removed. */
function changesIn(patch: unknown): [Path, unknown][] {
  if (!Array.isArray(patch))
    return [...walk(patch)].filter(
      ([path, value]) => path.length > 0 && !isFields(value) && !path.some((key) => typeof key === 'number'),
    );
  const keyIn = (token: string): string | number =>
    /^\d+$/.test(token) ? Number(token) : token.replaceAll('~1', '/').replaceAll('~0', '~');
  return patch
    .filter((operation) => /^(add|replace|remove)$/.test(stringAt(operation, 'op') ?? ''))
    .map((operation): [Path, unknown] => [
      (stringAt(operation, 'path') ?? '').split('/').slice(1).map(keyIn),
      at(operation, 'value'),
    ])
    .filter(([path]) => !path.includes('-'));
}
