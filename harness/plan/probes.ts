// What the add-ons send beside an example's own objects: probes, and the pods that those objects wait for.

import type { Fields } from '../data/json.js';
import { labelOf } from '../kube/objects.js';
import { withSkipReason } from './modes.js';
import type { PageIndex } from './page-index.js';
import { stubStep } from './prerequisites/stubs.js';
import { isBinding, isWorkloadStep, isWrite, objectsOf, type Step } from './trial.js';

/** The subjects with their probes and companions. `before` is what the cluster will hold by then. */
export function withProbes(subjects: Step[], before: Step[], page: PageIndex): Step[] {
  const { objects, addons, capabilities, discovery } = page.snapshot;
  const world = [...objects, ...objectsOf([...before, ...subjects])];
  const probes = subjects.flatMap((step) => probesOf(step, world, page));
  const companions = objectsOf(subjects)
    .flatMap((object) =>
      addons.planning.flatMap((each) => each.companions?.(object, world, capabilities.pauseImage) ?? []),
    )
    .flatMap((pod) => stubStep(pod, discovery));
  if (probes.length === 0) return [...subjects, ...companions];
  // The example's own pods would take the room that a probe needs.
  const makesPods = (step: Step): boolean => isWorkloadStep(step) || isBinding(step);
  return [...subjects.filter((step) => !makesPods(step)), ...probes, ...subjects.filter(makesPods), ...companions];
}

function probesOf({ call, skip, origin }: Step, world: Fields[], page: PageIndex): Step[] {
  if (!isWrite(call) || skip) return [];
  const { addons, capabilities } = page.snapshot;
  const target = labelOf(call.object);
  return addons.planning
    .flatMap((each) => each.probes?.(call.object, world, capabilities.pauseImage) ?? [])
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
