// Whether a command names what the page made. Where it does not, only the page's own evidence can make that a fault,
// since the object may come from an install or from another page.
import { fieldsAt } from '../../base/json.js';
import { refOf } from '../../model/kube/discovery.js';
import { keyOf, kindOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import { manifestsOf } from '../../read/reader/example.js';
import type { KubectlCommand } from '../../read/reader/shell/tried.js';
import type { PageIndex, Provider } from '../page-index.js';
import { type Edit, isEdit, isWrite, keyOfStep, type Step, type Write } from '../trial.js';

/** Kinds that authors take for one another. Between others, one name for both is common, and means nothing. */
const FAMILIES = [
  ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job', 'CronJob'],
  ['Role', 'ClusterRole'],
  ['RoleBinding', 'ClusterRoleBinding'],
  ['PersistentVolume', 'PersistentVolumeClaim'],
];

type Maker = Provider & { step: { call: Write } };

/** The whole objects that the page has made before `position`. */
const madeBefore = (position: number, { providers }: PageIndex): Maker[] =>
  providers.filter(
    (each): each is Maker =>
      each.position < position &&
      isWrite(each.step.call) &&
      !each.step.skip &&
      !each.step.origin?.isExcerpt &&
      each.step.origin?.within.length === 0,
  );

export function isMadeBefore(step: Step, position: number, page: PageIndex): boolean {
  const key = keyOfStep(step);
  return key !== undefined && madeBefore(position, page).some((each) => keyOfStep(each.step) === key);
}

/** Whether the page defines the object anywhere, or the cluster has it. */
export const isToBeHad = (key: string, { byKey, snapshot }: PageIndex): boolean =>
  byKey.has(key) || snapshot.objects.some((each) => keyOf(refOf(each)) === key);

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
  if (isToBeHad(key, page)) return step;

  const namesake = madeBefore(position, page).findLast((maker) => isNamesake(maker, call, command, page));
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

/** Whether an operator could have made the object, or an untried example that mentions it or follows its namesake. */
function mayComeFromElsewhere(
  { name }: Edit,
  namesake: Maker,
  position: number,
  { stages, snapshot }: PageIndex,
): boolean {
  const builtIn = new Set(snapshot.discovery.kinds.flatMap(({ kind, crd }) => (crd ? [] : kind)));
  return stages.slice(0, position).some(({ example, steps }, at) => {
    const { kubectl, helm, isAside, text } = example;
    const isUntried = !isAside && !steps.some(({ skip }) => !skip);
    const isInstall = kubectl?.effect === 'sends' || helm?.namedBy !== undefined;
    const isCustom = manifestsOf(example).some(({ value }) => nameOf(value) === name && !builtIn.has(kindOf(value)));
    return (
      isCustom ||
      (isUntried && kubectl?.effect !== 'changes' && (text.includes(name) || (isInstall && at > namesake.position)))
    );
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
  const isRelabelled = page.providers.some((each) => each.position < position && each.step.call.verb === 'patch');
  if (!selector || step.call.resource.kind !== 'Pod' || command.isLoose || isFiltered || isRelabelled) return undefined;

  const maker = madeBefore(position, page).findLast(({ step: { call } }) => {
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
