// Which of a page's steps stand behind the objects that a command names.

import { stringAt } from '../../base/json.js';
import type { ObjectRef } from '../../model/kube/objects.js';
import type { KubectlCommand } from '../../read/reader/commands.js';
import { flagIn } from '../../read/reader/commands.js';
import type { Example } from '../../read/reader/example.js';
import type { Entry } from '../journal.js';
import type { PageIndex } from '../page-index.js';
import type { Edit, Step, Write } from '../trial.js';
import { isWorkloadStep, isWrite, keyOfStep, targetOf } from '../trial.js';

export type Maker = Entry & { step: { call: Write } };

/** The kinds that controllers make for any workload. */
const FOR_WORKLOADS = ['Pod', 'ReplicaSet', 'Job', 'Event', 'PersistentVolumeClaim', 'ControllerRevision'];
const FOR_SERVICES = ['Endpoints', 'EndpointSlice'];

/** An object that the page makes whole. A CronJob's Job is docprobe's. */
export const isMaker = (entry: Entry): entry is Maker =>
  isWrite(entry.step.call) &&
  !entry.step.skip &&
  !entry.step.origin?.isExcerpt &&
  entry.step.origin?.within.length === 0;

/** Whether a reader who follows the page surely does what the example shows. */
export function isFollowed({ kubectl, helm, directives }: Example): boolean {
  if (kubectl) return !kubectl.isDryRun && (kubectl.reach === 'always' || kubectl.reach === 'tolerated');
  return helm?.namedBy !== undefined || directives.walkthrough !== undefined;
}

export function isSent({ position }: Entry, { stages }: PageIndex): boolean {
  const example = stages[position]?.example;
  return example !== undefined && isFollowed(example);
}

/** A block that makes an object does not count on an earlier install to have made it. */
export const isInSameBlock = (entry: Entry, position: number, { stages }: PageIndex): boolean =>
  stages[entry.position]?.example.blockLine === stages[position]?.example.blockLine;

/** Whether no reader does both on one cluster. */
export function areApart(a: Example, b: Example): boolean {
  const areSiblingTabs = a.tab !== undefined && a.tab.set === b.tab?.set && a.tab.own !== b.tab.own;
  return (
    areSiblingTabs || (a.kubectl !== undefined && b.kubectl !== undefined && a.kubectl.cluster !== b.kubectl.cluster)
  );
}

/** The commands before `position` that may have made anything at all: installs, and those that are not tried. */
export function unfollowedBefore(position: number, { stages }: PageIndex): Example[] {
  return stages.slice(0, position).flatMap(({ example, steps, skip }) => {
    const { kubectl, helm, isAside } = example;
    const isUntried =
      skip !== undefined && skip.code !== 'output' && (kubectl !== undefined || skip.code === 'unsupported-command');
    const isOperated = isFollowed(example) && steps.some(({ isUnoperated }) => isUnoperated);
    return !isAside && (isUntried || isOperated || helm?.namedBy) ? [example] : [];
  });
}

/** The steps whose objects the command would meet, or would meet the products of. */
export function makersBehind(
  step: Step & { call: Edit },
  command: KubectlCommand,
  position: number,
  page: PageIndex,
): Entry[] {
  const { name, namespace, resource } = step.call;
  const kinds = [resource.kind, ...step.call.kubectl.serves.map(({ kind }) => kind)];
  const isSeveral = command.targets.some(({ type }) => type === 'all' || type.includes(','));
  const isNear = (ref: ObjectRef): boolean =>
    (ref.namespace === namespace || flagIn(command, 'all-namespaces') !== undefined) &&
    (name === '' || name.includes(ref.name));
  const mayMake = (maker: Step, kind: string): boolean =>
    maker.podSets !== undefined ||
    (isWorkloadStep(maker) && (FOR_WORKLOADS.includes(resource.kind) || page.snapshot.addons.hasGroupOf(resource))) ||
    (kind === 'Service' && FOR_SERVICES.includes(resource.kind));

  const standing = page.journal.standing({ position }).filter(isMaker);
  const behind = standing.filter(({ step: maker }) => {
    const ref = targetOf(maker.call) as ObjectRef;
    const prefix = ref.name || (stringAt(maker.call.object, 'metadata', 'generateName') ?? '');
    if (!isNear({ ...ref, name: prefix })) return false;
    return kinds.includes(ref.kind)
      ? ['', ref.name].includes(name) || ref.name === ''
      : isSeveral || mayMake(maker, ref.kind);
  });
  const exposed = page.journal.entries.filter(
    ({ step: { makes }, position: at }) =>
      makes && at < position && isNear(makes) && (isSeveral || [makes.kind, ...FOR_SERVICES].includes(resource.kind)),
  );
  const exact = behind.filter((each) => name !== '' && keyOfStep(each.step) === keyOfStep(step));
  return exact.length > 0 ? exact : [...behind, ...exposed];
}

/** The positions of the earlier reads whose output the command uses. */
export function capturesUsedBy(command: KubectlCommand, position: number, { stages }: PageIndex): number[] {
  const words = JSON.stringify([command.operands, command.flags, command.namespace]);
  if (!words.includes('$(')) return [];
  return stages.flatMap(({ example: { kubectl } }, at) =>
    at < position && kubectl?.capturedAs && words.includes(kubectl.capturedAs) ? [at] : [],
  );
}
