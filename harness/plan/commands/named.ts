// Whether a command names what the page made. Where it does not, only the page's own evidence can make that a fault,
// since the object may come from an install or from another page.

import { isTypoOfName } from '../../base/typos.js';
import { needsCrds } from '../../model/kube/groups.js';
import type { ObjectRef } from '../../model/kube/objects.js';
import { apiVersionOf, groupOf, keyOf, kindOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import { templateOf } from '../../model/kube/workloads.js';
import type { Manifest } from '../../model/source/manifest.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import { flagIn } from '../../read/reader/commands.js';
import { manifestsOf } from '../../read/reader/example.js';
import type { Entry } from '../journal.js';
import { outOfOrder } from '../order/faults.js';
import type { Maker } from '../order/makers.js';
import { isInSameBlock, isMaker, isSent, makersBehind, unfollowedBefore } from '../order/makers.js';
import type { PageIndex } from '../page-index.js';
import { exampleAt } from '../page-index.js';
import type { Accusation, Earlier, Edit, Step } from '../trial.js';
import { isInstalled, isWrite, keyOfStep, targetOf } from '../trial.js';

/** Kinds that authors take for one another. Between others, one name for both is common, and means nothing. */
const FAMILIES = [
  ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job', 'CronJob'],
  ['Role', 'ClusterRole'],
  ['RoleBinding', 'ClusterRoleBinding'],
  ['PersistentVolume', 'PersistentVolumeClaim'],
];

/** A command on one of its targets, and where it stands. */
export interface Naming {
  step: Step & { call: Edit };
  command: KubectlCommand;
  position: number;
  trial: Earlier;
  page: PageIndex;
}

export function isMadeBefore({ call }: Step, position: number, { journal }: PageIndex): boolean {
  const target = targetOf(call);
  return target !== undefined && journal.stateOf(target, position, isMaker).is === 'made';
}

/** Whether the page defines the object anywhere, or the cluster has it. */
export function isToBeHad(step: Step, { journal, snapshot }: PageIndex): boolean {
  const state = journal.stateOf(targetOf(step.call) as ObjectRef, -1);
  const isExposed = journal.entries.some(({ step: { makes } }) => makes && keyOf(makes) === keyOfStep(step));
  return state.is === 'later' || isExposed || isInstalled(step, snapshot);
}

/** What is wrong with the page if the command finds no object of that name. */
export function ifNameless(naming: Naming): Accusation | undefined {
  const { step, command, page } = naming;
  const isExcused = ['ignore-not-found', 'for'].some((name) =>
    /^(?:|true|delete|create)$/.test(flagIn(command, name) ?? '-'),
  );
  if (isExcused || command.takesFile || page.isPasted || command.reach === 'tested' || isInstalled(step, page.snapshot))
    return undefined;
  if (isToBeHad(step, page)) return command.reach === 'always' ? ofOrder(naming) : undefined;
  return (
    ofNamesake(naming) ??
    (command.reach === 'always' && !command.isLoose ? (ofInstall(naming) ?? ofStranger(naming)) : undefined)
  );
}

function ofOrder({ step, command, position, trial, page }: Naming): Accusation | undefined {
  const example = exampleAt(position, page);
  const target = targetOf(step.call) as ObjectRef;
  const state = page.journal.stateOf(target, position);
  const start = `${step.label} is not found`;
  const unfollowed = unfollowedBefore(position, page);
  if (state.is === 'deleted') {
    const deletion = page.journal.deletionOf(state.by, { position }) as Entry;
    const deleter = exampleAt(deletion.position, page);
    // A page may look for an object to show that it is gone.
    const isProof = command.effect === 'reads' && (example.speaksOfGone || example.blockLine === deleter.blockLine);
    const isSure = keyOfStep(deletion.step) === keyOfStep(step) && isSent(deletion, page);
    if (!isSure || (isProof && example.directives.expect.length === 0)) return undefined;
    if (unfollowed.some(({ place }) => place.line > deleter.place.line)) return undefined;
    return outOfOrder(`${start}: ${deletion.where} has deleted it`, position, deletion, trial.order, page);
  }
  const sender = page.journal.stateOf(target, position, (each) => isSent(each, page));
  const mayExist = page.journal.stateOf(target, position, (each) => !isShownForLater(each, page)).is !== 'later';
  if (sender.is !== 'later' || mayExist || command.verb === 'delete') return undefined;
  if (unfollowed.length > 0 && !isInSameBlock(sender.by, position, page)) return undefined;
  // `apply` may be meant to update a setting that an install has made.
  const isNew =
    sender.by.step.call.verb === 'create' ||
    templateOf(step.call.resource) ||
    page.snapshot.addons.owns(step.call.resource);
  if (!isNew && trial.order !== 'walkthrough') return undefined;
  const found = outOfOrder(
    `${start}: the page makes it only at ${sender.by.where}`,
    position,
    sender.by,
    trial.order,
    page,
  );
  // Under another heading, a page may well speak to a reader who has the object already.
  return found?.severity ? undefined : found;
}

/** Whether the entry only shows the very lines that a command sends. */
function isShownForLater({ step, position }: Entry, page: PageIndex): boolean {
  const { file, line } = step.origin?.manifest.snippet ?? {};
  const isSame = ({ snippet }: Manifest): boolean => snippet.file === file && snippet.line === line;
  return (
    !page.stages[position]?.example.kubectl &&
    page.stages.some(({ example }) => example.kubectl && manifestsOf(example).some(isSame))
  );
}

/** The page made that name as another kind or in another namespace, or made one that is a letter away. */
function ofNamesake(naming: Naming): Accusation | undefined {
  const { step, position, page } = naming;
  const { call } = step;
  // Every cluster has objects of its own there.
  if (call.namespace === 'kube-system') return undefined;
  const history = page.journal.history({ position });
  // Another project's kind of the same name is the one that its reader's kubectl would find.
  const isRival = ({ step: { call: made } }: Maker): boolean =>
    made.resource.kind === call.resource.kind &&
    groupOf(made.resource.apiVersion) !== groupOf(call.resource.apiVersion);
  const makers = history.filter(isMaker);
  if (makers.some(isRival)) return undefined;
  const ofKind = makers.filter(
    ({ step: { call: made } }) => made.resource.kind === call.resource.kind && made.namespace === call.namespace,
  );
  const isCrossed = ({ step: each }: Entry): boolean => {
    const made = each.makes ?? (isWrite(each.call) ? targetOf(each.call) : undefined);
    return made?.name === call.name && made.namespace === call.namespace && ofKind.some((other) => isSent(other, page));
  };
  const namesake =
    makers.findLast((maker) => isNamesake(maker, naming)) ??
    (history.some(isCrossed) ? ofKind.at(-1) : undefined) ??
    ofKind.findLast(({ step: each }) => isTypoOfName(call.name, nameOf(each.call.object)));
  if (!namesake || mayComeFromElsewhere(call, namesake, position, page)) return undefined;
  const made = namesake.step.call;
  const [wanted, found] = [call, made].map(({ namespace }) =>
    made.namespace !== call.namespace && made.resource.kind === call.resource.kind ? ` in namespace ${namespace}` : '',
  );
  const message = `${step.label} is not found${wanted}: ${namesake.where} makes ${namesake.step.label}${found}`;
  return { rule: 'names-nothing', message };
}

function isNamesake({ step, position }: Maker, { step: { call }, command, page }: Naming): boolean {
  const { object, namespace, resource } = step.call;
  if (nameOf(object) !== call.name) return false;
  if (resource.kind !== call.resource.kind) {
    const isRelated = FAMILIES.some((kinds) => kinds.includes(resource.kind) && kinds.includes(call.resource.kind));
    return isRelated && (namespace === call.namespace || !namespace || !call.namespace);
  }
  const maker = page.stages[position]?.example.kubectl;
  const given = maker?.namespace ?? namespaceOf(step.origin?.manifest.value);
  // A manifest that names no namespace, and has no command, goes wherever its reader puts it.
  const isFixed = given ? given === namespace : maker !== undefined;
  const isPlain = (command.namespace ?? call.namespace) === call.namespace;
  return isFixed && isPlain && !(command.mayBeInOtherNamespace && !(given && command.namespace));
}

/** Whether something that the journal cannot follow may have made the object. */
function mayComeFromElsewhere(
  { name, resource }: Edit,
  namesake: Maker,
  position: number,
  { stages, journal, snapshot }: PageIndex,
): boolean {
  const isCustom = (value: unknown): boolean =>
    kindOf(value) !== resource.kind &&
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

/** The name is one that the page's chart or operator would give, and neither has made it. */
function ofInstall({ step, command, position, trial, page }: Naming): Accusation | undefined {
  const { name, resource } = step.call;
  if (['Pod', 'ReplicaSet', 'Endpoints', 'PersistentVolumeClaim'].includes(resource.kind)) return undefined;
  const operated = makersBehind(step, command, position, page).find(
    (each) => each.step.podSets && trial.positions.includes(each.position) && !page.snapshot.addons.owns(resource),
  );
  if (operated) {
    const message = `${step.label} is not found: the operator has made none for ${operated.step.label} (${operated.where})`;
    return { rule: 'names-nothing', message, severity: trial.order === 'walkthrough' ? undefined : 'warning' };
  }
  const unfollowed = unfollowedBefore(position, page);
  const install = unfollowed.findLast(({ helm }) => helm?.release && name.startsWith(`${helm.release}-`));
  const objects = unfollowed.flatMap(({ helm }) => helm?.installed ?? []);
  const isKnown = unfollowed.every(({ helm }) => helm?.installed && helm.isWhole);
  // A chart's own controller or hook may make anything.
  const mayMakeMore = objects.some((each) => kindOf(each).endsWith('Role') || needsCrds(groupOf(apiVersionOf(each))));
  if (
    !install ||
    !isKnown ||
    mayMakeMore ||
    objects.some((each) => kindOf(each) === resource.kind && nameOf(each) === name)
  )
    return undefined;
  const message = `${step.label} is not found: the chart does not render it with the values of line ${install.place.line}`;
  return { rule: 'names-nothing', severity: 'warning', message };
}

/** The example just before makes the page's only object of the kind, and the command names one that it never speaks of. */
function ofStranger({ step, command, position, page }: Naming): Accusation | undefined {
  const { name, namespace, resource } = step.call;
  const [only, another] = page.journal.standing({ position }, resource.kind).filter((each) => isSent(each, page));
  if (!only || another || only.position !== position - 1 || targetOf(only.step.call)?.namespace !== namespace)
    return undefined;
  const isSameSection = exampleAt(only.position, page).section === exampleAt(position, page).section;
  const mayBeKnown = page.mentions.countOf(name) > 1 || makersBehind(step, command, position, page).length > 0;
  if (!isSameSection || mayBeKnown || unfollowedBefore(position, page).length > 0) return undefined;
  const message = `${step.label} is not found: the page's only one is ${only.step.label} (${only.where})`;
  return { rule: 'names-nothing', severity: 'warning', message };
}
