// Which trials run on the real node. Every trial is planned for simulated nodes, as on the local environment, and moves
// only if that cannot change its verdict, other than by what a kubelet shows.
import { at, type Fields, fieldsAt, listAt } from '../../base/json.js';
import { kindOf } from '../../model/kube/objects.js';
import type { ResourceList } from '../../model/kube/quantity.js';
import { combine, covers } from '../../model/kube/quantity.js';
import { demandOf, podCountOf, templateOf } from '../../model/kube/workloads.js';
import { LIMITS } from '../../model/source/limits.js';
import { needsContainer } from '../../read/page/directives.js';
import { type ClusterSnapshot, isEdit, partsOf, type Stage, type Step, type Trial, targetOf } from '../trial.js';
import { sizeOf } from './stub-nodes.js';

/** What decides where a pod may go, beyond its selector. */
const PLACING = ['nodeName', 'affinity', 'topologySpreadConstraints'];
/** What the pause image would change the meaning of, or a later step may edit. */
const NOT_PAUSABLE = [
  'initContainers',
  'os',
  'activeDeadlineSeconds',
  'runtimeClassName',
  'schedulingGates',
  'overhead',
];

export function withRealNode(trial: Trial, { realNode, hasOwnNodes, capabilities }: ClusterSnapshot): Trial {
  const runsImages = capabilities.images === 'as-written';
  const isUsable = (each: Trial): boolean =>
    realNode !== undefined && !hasOwnNodes && fits(each, realNode) && (runsImages || isPausable(each));
  // A probe that only advises must not keep the example's own containers from running.
  const real = [trial, ...(runsImages ? [withoutAdvice(trial)] : [])].find(isUsable);
  return real ? { stages: real.stages, isOnRealNode: true } : { ...trial, stages: trial.stages.map(withoutContainers) };
}

const takenIn = ({ stages }: Trial): Step[] =>
  stages.flatMap(({ steps }) => steps).filter(({ mode }) => mode !== 'dry-run');
const workloadsOf = (steps: Step[]): Fields[] => steps.flatMap(partsOf).filter(templateOf);

function fits(trial: Trial, node: Fields): boolean {
  const steps = takenIn(trial);
  const specs = workloadsOf(steps).map((workload) => templateOf(workload)?.spec ?? {});
  const selects = (spec: Fields): boolean =>
    Object.entries(fieldsAt(spec, 'nodeSelector')).every(
      ([key, value]) => at(node, 'metadata', 'labels', key) === value,
    );
  const demandOfAll = (own: Step[]): ResourceList =>
    combine(
      workloadsOf(own).flatMap((each) =>
        Array(Math.min(podCountOf(each), LIMITS.podsPerExample)).fill(demandOf(templateOf(each)?.spec ?? {})),
      ),
    );
  // Probes run one after another.
  const probes = steps.filter(({ role }) => role === 'probe').map((step) => demandOfAll([step]));
  const demand = combine([demandOfAll(steps.filter(({ role }) => role !== 'probe')), combine(probes, Math.max)]);
  return (
    specs.length > 0 &&
    !steps.some(({ call }) => targetOf(call)?.kind === 'Node') &&
    specs.every((spec) => selects(spec) && PLACING.every((key) => !spec[key])) &&
    covers(sizeOf(node), demand)
  );
}

/** A Pod is judged as it is written by a dry run. A controller's pods, and an edit, would meet the pause image. */
function isPausable(trial: Trial): boolean {
  const steps = takenIn(trial);
  const isPlain = (workload: Fields): boolean =>
    kindOf(workload) === 'Pod' &&
    NOT_PAUSABLE.every((key) => !at(workload, 'spec', key)) &&
    !listAt(workload, 'spec', 'volumes').some((volume) => at(volume, 'persistentVolumeClaim'));
  return (
    trial.stages.length === 1 &&
    trial.stages.every(({ example }) => example.directives.expect.length === 0) &&
    !steps.some(({ call, podSets }) => podSets || isEdit(call)) &&
    workloadsOf(steps.filter(({ role }) => role !== 'probe')).length <= 1 &&
    workloadsOf(steps).every(isPlain)
  );
}

function withoutAdvice(trial: Trial): Trial {
  const isAdvice = ({ call, watch }: Step): boolean => call.verb === 'probe' && Boolean(call.isAdvisory) && !watch;
  return { stages: trial.stages.map((stage) => ({ ...stage, steps: stage.steps.filter((step) => !isAdvice(step)) })) };
}

function withoutContainers(stage: Stage): Stage {
  const outcome = stage.example.directives.expect.find(needsContainer)?.outcome;
  if (!outcome) return stage;
  const message = `\`expect ${outcome}\` needs a container, which runs only with --env k3s --run-images, on the real node`;
  const steps = stage.steps.map((step) => ({ ...step, watch: undefined }));
  return { ...stage, steps, skip: stage.skip ?? { code: 'not-in-environment', message } };
}
