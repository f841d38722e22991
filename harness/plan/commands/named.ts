// Whether a command names what the page made. Where it does not, only the page's own evidence can make that a fault,
// since the object may come from an install or from another page.
import { fieldsAt } from '../../base/json.js';
import { kindOf, nameOf, namespaceOf, type ObjectRef } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { KubectlCommand } from '../../read/reader/shell/tried.js';
import type { Entry } from '../journal.js';
import type { PageIndex } from '../page-index.js';
import { type Edit, isEdit, isInstalled, isWrite, keyOfStep, type Step, targetOf, type Write } from '../trial.js';

/** Kinds that authors take for one another. Between others, one name for both is common, and means nothing. */
const FAMILIES = [
  ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job', 'CronJob'],
  ['Role', 'ClusterRole'],
  ['RoleBinding', 'ClusterRoleBinding'],
  ['PersistentVolume', 'PersistentVolumeClaim'],
];

type Maker = Entry & { step: { call: Write } };

/** An object that the page makes whole. A CronJob's Job is docprobe's. */
const isMaker = (entry: Entry): entry is Maker =>
  isWrite(entry.step.call) &&
  !entry.step.skip &&
  !entry.step.origin?.isExcerpt &&
  entry.step.origin?.within.length === 0;

export function isMadeBefore({ call }: Step, position: number, { journal }: PageIndex): boolean {
  const target = targetOf(call);
  return target !== undefined && journal.stateOf(target, position, isMaker).is === 'made';
}

/** Whether the page defines the object anywhere, or the cluster has it. */
export function isToBeHad(step: Step, { journal, snapshot }: PageIndex): boolean {
  const state = journal.stateOf(targetOf(step.call) as ObjectRef, -1);
  return state.is === 'later' || isInstalled(step, snapshot);
}

/** The step, marked as a fault should it find nothing, if the page made that name as another kind or in another namespace. */
export function withNamesake(step: Step, command: KubectlCommand, position: number, page: PageIndex): Step {
  const { call } = step;
  const key = keyOfStep(step);
  if (
    !isEdit(call) ||
    key === undefined ||
    command.flags.includes('--ignore-not-found') ||
    command.takesFile ||
    page.isPasted
  )
    return step;
  if (isToBeHad(step, page)) return step;

  const namesake = page.journal
    .history({ position })
    .filter(isMaker)
    .findLast((maker) => isNamesake(maker, call, command, page));
  if (!namesake || mayComeFromElsewhere(call, namesake, position, page)) return step;
  const made = namesake.step.call;
  const isElsewhere = made.resource.kind === call.resource.kind;
  const [wanted, found] = [call, made].map(({ namespace }) => (isElsewhere ? ` in namespace ${namespace}` : ''));
  const ifNothing = `there is no ${step.label}${wanted}: ${namesake.where} makes ${namesake.step.label}${found}`;
  // With no name, nothing is supplied in the object's place.
  return { ...step, call: { ...call, name: '' }, command: step.command && { ...step.command, ifNothing } };
}

function isNamesake({ step, position }: Maker, call: Edit, command: KubectlCommand, { stages }: PageIndex): boolean {
  const { object, namespace, resource } = step.call;
  if (nameOf(object) !== call.name) return false;
  if (resource.kind !== call.resource.kind) {
    const isRelated = FAMILIES.some((kinds) => kinds.includes(resource.kind) && kinds.includes(call.resource.kind));
    return isRelated && (namespace === call.namespace || !namespace || !call.namespace);
  }
  const maker = stages[position]?.example.kubectl;
  const given = maker?.namespace ?? namespaceOf(step.origin?.manifest.value);
  // A manifest that names no namespace, and has no command, goes wherever its reader puts it.
  const isFixed = given ? given === namespace : maker !== undefined;
  const isPlain = (command.namespace ?? call.namespace) === call.namespace;
  return isFixed && isPlain && !(command.mayBeInOtherNamespace && !(given && command.namespace));
}

/** Whether something that the journal cannot follow may have made the object. */
function mayComeFromElsewhere(
  { name }: Edit,
  namesake: Maker,
  position: number,
  { stages, journal, snapshot }: PageIndex,
): boolean {
  const isCustom = (value: unknown): boolean =>
    !snapshot.discovery.kinds.some(({ kind, crd }) => !crd && kind === kindOf(value));
  return stages.slice(0, position).some(({ example, steps }, at) => {
    const operations = journal.operations[at] ?? [];
    const isForOperator = operations.some(
      (each) => each.is === 'send' && nameOf(each.manifest.value) === name && isCustom(each.manifest.value),
    );
    const isUntried =
      !example.isAside && steps.every(({ skip }) => skip) && !operations.some(({ is }) => is === 'change');
    const namesIt = operations.some((each) =>
      JSON.stringify(each.is === 'unknown' ? each.words : each.is === 'send' && each.manifest.value).includes(name),
    );
    const installsSince =
      at > namesake.position && (example.kubectl?.effect === 'sends' || operations.some(({ is }) => is === 'install'));
    return isForOperator || (isUntried && (namesIt || installsSince));
  });
}

/** For `get pods -l`, the step that tries the selector on the workload whose pods the page shows as its rows. */
export function withShownRows(
  step: Step & { call: Edit },
  command: KubectlCommand,
  position: number,
  page: PageIndex,
): Step | undefined {
  const selector = command.flags.findLast((flag) => flag.startsWith('--selector='))?.slice('--selector='.length);
  const isFiltered = command.flags.some((flag) => flag.startsWith('--field-selector='));
  const isRelabelled = page.journal.history({ position }).some((each) => each.step.call.verb === 'patch');
  if (!selector || step.call.resource.kind !== 'Pod' || command.isLoose || isFiltered || isRelabelled) return undefined;

  const maker = page.journal
    .history({ position })
    .filter(isMaker)
    .findLast(({ step: { call } }) => {
      const [name, template] = [nameOf(call.object), templateOf(call.object)];
      const isShown = command.rows?.some((row) => row === name || row.startsWith(`${name}-`));
      if (!template || !isShown || call.namespace !== step.call.namespace || call.resource.kind === 'CronJob')
        return false;
      // A label that shares nothing with the page's own may be one that a controller or a webhook adds.
      const words = Object.entries(fieldsAt(call.object, ...template.path, 'metadata', 'labels')).flat();
      return selector.split(',').every((term) => term.split(/!?=+/).some((word) => words.includes(word)));
    });
  if (!maker) return undefined;
  const { resource, object } = maker.step.call;
  const ifNothing = `\`${selector}\` selects no pod, though the page shows those of ${maker.step.label} (${maker.where})`;
  return {
    ...step,
    call: { ...step.call, resource, name: nameOf(object) },
    command: step.command && { ...step.command, ifNothing },
  };
}
