// A scheduler that puts more on a node than it has is at fault, though every pod is then said to run.
import { fieldsAt } from '../base/json.js';
import { nameOf } from '../model/kube/objects.js';
import { combine } from '../model/kube/quantity.js';
import type { Pod } from '../model/kube/types.js';
import { demandOf, templateOf } from '../model/kube/workloads.js';
import type { Fault } from '../model/result/fault.js';
import { isOwnNode } from '../plan/nodes/own-nodes.js';
import { sizeOf } from '../plan/nodes/stub-nodes.js';
import { objectsOf, type Stage } from '../plan/trial.js';
import type { StageObservation } from '../run/observation.js';

/** For each of the page's own nodes that a scheduler has overfilled in stage `index`. */
export function overfullNodes(stages: Stage[], index: number, { objects }: StageObservation): Fault[] {
  const { steps, example } = stages[index] as Stage;
  const isScheduled = objectsOf(steps).every((object) => !templateOf(object)?.spec.nodeName);
  const nodes = objectsOf(stages.slice(0, index + 1).flatMap((stage) => stage.steps.filter(isOwnNode)));
  return (isScheduled ? nodes : []).flatMap((node) => {
    const onNode = (stage?: number): Pod[] =>
      objects
        .filter(
          (each) => (stage ?? each.stage) === each.stage && stages[each.stage]?.steps[each.step]?.role !== 'probe',
        )
        .flatMap(({ pods }) => pods)
        .flatMap(({ phase, pod }) =>
          phase === 'running' && pod.status?.phase !== 'Succeeded' && pod.spec.nodeName === nameOf(node) ? pod : [],
        );
    const [asked, added] = [onNode(), onNode(index)].map((pods) =>
      combine(pods.map((pod) => demandOf(fieldsAt(pod, 'spec')))),
    );
    return Object.entries(asked ?? {}).flatMap(([resource, amount]): Fault[] => {
      const size = sizeOf(node)[resource] ?? 0;
      const message = `node ${nameOf(node)} has ${size} ${resource}, and its ${onNode().length} pods hold ${amount}`;
      return added?.[resource] && amount > size * 1.000001
        ? [{ rule: 'node-overfull', message, brief: message, place: example.place }]
        : [];
    });
  });
}
