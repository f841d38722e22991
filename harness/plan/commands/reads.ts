// The steps of a command that only reads, and what its answer would say of the page.

import { needsCrds } from '../../model/kube/groups.js';
import type { ObjectRef } from '../../model/kube/objects.js';
import { groupOf, nameOf } from '../../model/kube/objects.js';
import type { Skip } from '../../model/result/fault.js';
import { flagIn } from '../../read/reader/commands.js';
import type { Entry } from '../journal.js';
import { listed } from '../links/names.js';
import { makersBehind, unfollowedBefore } from '../order/makers.js';
import { exampleAt } from '../page-index.js';
import type { Accusation, Edit, ShownOutput, Step } from '../trial.js';
import { isInstalled, isWrite, keyOfStep, objectsOf, targetOf } from '../trial.js';
import { accusing, filled } from './calls.js';
import type { Naming } from './named.js';
import { ifNameless, isMadeBefore } from './named.js';
import { ifUnselected, withShownRows } from './selected.js';

/** The conditions that Kubernetes' own controllers write. A pod's readiness gates add to its list. */
const CONDITIONS: Record<string, string[]> = {
  Deployment: ['Available', 'Progressing', 'ReplicaFailure'],
  ReplicaSet: ['ReplicaFailure'],
  StatefulSet: [],
  DaemonSet: [],
  Job: ['Complete', 'Failed', 'Suspended', 'SuccessCriteriaMet', 'FailureTarget'],
  CronJob: [],
  Pod: ['Ready', 'ContainersReady', 'Initialized', 'PodScheduled', 'PodReadyToStartContainers', 'DisruptionTarget'],
  PersistentVolumeClaim: ['Resizing', 'FileSystemResizePending', 'ModifyingVolume'],
  CustomResourceDefinition: ['Established', 'NamesAccepted', 'Terminating'],
  ConfigMap: [],
  Secret: [],
  ServiceAccount: [],
};
const STEADY_KINDS = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'];
/** Parts of a path that lead to what a controller, a node or a cloud fills in. */
export const FILLED_LATER =
  /\b(?:status|annotations|uid|\w+Timestamp|resourceVersion|clusterIPs?|nodePort|nodeName|volumeName|storageClassName|subsets|endpoints)\b/;

export const NEEDS_CONTAINER: Skip = {
  code: 'needs-container',
  message: 'only a container could bring that about, and none runs here',
};

/** Undefined where the command has nothing to run on. With `isTutorial`, it is run on whatever the cluster has, too. */
export function readStep(naming: Naming, isTutorial: boolean): Step | undefined {
  const { step, command, position, trial, page } = naming;
  const { name } = step.call;
  const shownRows = name === '' ? withShownRows(naming) : undefined;
  const makers = makersBehind(step, command, position, page);
  const isInTrial = step.call.takes !== undefined || makers.some((each) => trial.positions.includes(each.position));
  const isList = name === '' && !step.call.takes && ['get', 'describe'].includes(command.verb);
  const isMeant = isInTrial || shownRows || (name !== '' && (isMadeBefore(step, position, page) || ifNameless(naming)));
  if (!isMeant && !(isTutorial && (isList || isInstalled(step, page.snapshot)))) return undefined;

  const base = shownRows ?? step;
  const isIndexed = command.capturedAs !== undefined && isInTrial;
  const needsNothing = flagIn(command, 'for') === 'delete' || (isList && !shownRows && !command.capturedAs);
  const ifNothing =
    base.command?.ifNothing ??
    (name === '' && !needsNothing && (isIndexed || !isList) ? ifUnselected(naming, makers) : undefined);
  const ifSilent = isIndexed ? ifEmptyVariable(naming, makers) : undefined;
  const ends =
    /^condition=complete(?:=true)?$/i.test(flagIn(command, 'for') ?? '') && step.call.resource.kind === 'Job';
  const call = {
    ...(base.call as Edit),
    verb: 'read',
    keepsOutput: isIndexed || command.verb === 'rollout status' || (isMeant && isCompared(naming)) || undefined,
    capturedAs: isIndexed ? filled(command.capturedAs ?? '') : undefined,
    ends: ends ? makers.map((each) => targetOf(each.step.call)?.name ?? '') : undefined,
    mayLag:
      ifSilent !== undefined ||
      (command.verb === 'wait' && page.snapshot.addons.hasGroupOf(step.call.resource)) ||
      undefined,
  } as const;
  const skip =
    ends && !ifNothing && makers.length > 0 && page.snapshot.capabilities.images !== 'as-written'
      ? NEEDS_CONTAINER
      : undefined;
  return accusing(
    { ...base, call, skip },
    { ifNothing, ifSilent, ifTimedOut: ifNeverMet(naming, makers), needsNothing },
  );
}

const isCompared = ({ command, position, page }: Naming): boolean =>
  ['get', 'describe'].includes(command.verb) &&
  !command.printsUnseen &&
  !command.capturedAs &&
  exampleAt(position, page).shownOutput !== undefined;

/** What is known of the reader's cluster when the command prints. */
export function shownOutputFor(namings: Naming[]): ShownOutput | undefined {
  const [first] = namings;
  const text = first && exampleAt(first.position, first.page).shownOutput;
  if (!first || !text) return undefined;
  const { command, position, trial, page } = first;
  const makers = namings.flatMap(({ step }) => makersBehind(step, command, position, page));
  const made = makers.map(({ step }) => step.makes ?? (targetOf(step.call) as ObjectRef));
  const since = Math.min(...makers.map((each) => each.position));
  const isChangedElsewhere = page.stages.slice(0, position).some(({ example }, at) => {
    const isOutside = at > since && !trial.positions.includes(at) && !example.isAside;
    const words = (page.journal.operations[at] ?? []).flatMap((each) =>
      each.is === 'unknown' ? each.words : each.is === 'send' ? nameOf(each.manifest.value) : [],
    );
    return isOutside && (example.kubectl ?? example.skip) && made.some(({ name }) => words.includes(name));
  });
  // An excerpt may show an edit that the reader is to make before sending the file.
  const mayBeEdited = made.some(({ kind }) =>
    page.journal.history({ position }, kind).some(({ step }) => step.origin?.isExcerpt && isWrite(step.call)),
  );
  const isWhole =
    unfollowedBefore(position, page).length === 0 &&
    makers.every((each) => trial.positions.includes(each.position)) &&
    // A loop makes more than the one object that is tried for it.
    !page.stages.slice(0, position).some(({ example }) => example.kubectl?.reach === 'maybe');
  const steady = made.filter(({ kind }) => STEADY_KINDS.includes(kind)).map(({ name }) => name);
  return { text, holdsFor: isChangedElsewhere || mayBeEdited ? 'columns' : isWhole ? 'rows' : 'values', steady };
}

function ifNeverMet({ step, command }: Naming, makers: Entry[]): Accusation | undefined {
  const { kind, apiVersion } = step.call.resource;
  const wanted = /^condition=(\w+)/.exec(flagIn(command, 'for') ?? '')?.[1];
  const known = Object.hasOwn(CONDITIONS, kind) && !needsCrds(groupOf(apiVersion)) ? CONDITIONS[kind] : undefined;
  if (!wanted || !known || known.some((each) => each.toLowerCase() === wanted.toLowerCase())) return undefined;
  if (JSON.stringify(objectsOf(makers.map((each) => each.step))).includes('readinessGates')) return undefined;
  const has = known.length > 0 ? `its conditions are ${listed(known)}` : 'it has none';
  return {
    rule: 'never-met',
    message: `a ${kind} never has the condition \`${wanted}\`, so the wait times out; ${has}`,
  };
}

/** A pod, or a custom object, may get fields from a webhook that does not run here. */
function ifEmptyVariable({ step, command }: Naming, makers: Entry[]): Accusation | undefined {
  const { name, resource } = step.call;
  const path = flagIn(command, 'output') ?? '';
  const isPlain = resource.kind !== 'Pod' && !needsCrds(groupOf(resource.apiVersion)) && !FILLED_LATER.test(path);
  if (name === '' || !isPlain || !makers.some((each) => keyOfStep(each.step) === keyOfStep(step))) return undefined;
  const message = `kubectl prints nothing for \`${path.replace(/^jsonpath=/, '')}\` of ${step.label}, so its value is empty`;
  return { rule: 'output-differs', severity: 'warning', message };
}
