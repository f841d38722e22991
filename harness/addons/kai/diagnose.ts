import { type Fields, listAt, numberAt, type Path, stringAt } from '../../base/json.js';
import { didYouMean, nearest } from '../../base/typos.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import { podCountOf } from '../../model/kube/workloads.js';
import type { WaitingPod } from '../addon.js';
import type { Diagnosis } from '../diagnosis.js';
import { diagnoseNodes } from '../kube-scheduler/node-fit.js';
import { metadataEntriesOf, metadataEntry } from '../metadata.js';
import { overLimit, overQuota } from './diagnose-limits.js';
import { diagnoseTopology } from './diagnose-topology.js';
import { KAI } from './messages.js';
import {
  childrenOf,
  DEFAULT_QUEUE,
  isPodGroup,
  isQueue,
  lineageOf,
  POD_GROUP_ANNOTATION,
  POOL_LABEL,
  parentOf,
  podGroupNamed,
  poolOf,
  QUEUE_LABEL,
  queueNamed,
} from './objects.js';

/** The field that sent the pod to its queue or gang: on the workload, or on a PodGroup that the page wrote. */
type Cause = Pick<Diagnosis, 'object' | 'path'>;

export function diagnose(waiting: WaitingPod): Diagnosis | undefined {
  const { message, workload, evidence } = waiting;
  const group = evidence.objects.find(isPodGroup);
  const ownGroup = metadataEntry(workload, POD_GROUP_ANNOTATION);
  const causeAt = (key: string, path: Path): Cause =>
    ownGroup
      ? { object: podGroupNamed(namespaceOf(workload), ownGroup.value), path }
      : { path: metadataEntry(workload, key)?.path ?? ['metadata'] };
  if (!group) return ungrouped(waiting);

  const name = stringAt(group, 'spec', 'queue') ?? '';
  const lineage = lineageOf(name, evidence.objects);
  const cause = causeAt(QUEUE_LABEL, ['spec', 'queue']);
  if (KAI.queueMissing.pattern.test(message))
    return missingQueue(name, lineage, [...evidence.objects, ...waiting.shown], cause, poolOf(group));
  const children = lineage[0] ? childrenOf(lineage[0], evidence.objects).map(nameOf) : [];
  if (children.length > 0) {
    const text = `queue \`${name}\` has children (${children.join(', ')}), and only a leaf queue takes pods`;
    return { rule: 'queue-not-leaf', message: text, ...cause };
  }
  if (KAI.overLimit.pattern.test(message)) return overLimit(waiting, lineage);
  if (KAI.overQuota.pattern.test(message)) return overQuota(waiting, group, lineage);
  if (message) return diagnoseTopology(waiting, group) ?? diagnoseNodes(waiting);
  // KAI says nothing on the pods of a gang that is short, and its event on the PodGroup may come late.
  const isShort = !ownGroup && podCountOf(workload) < (numberAt(group, 'spec', 'minMember') ?? 0);
  const lacking = lackingSubGroups(group);
  if (lacking && ownGroup) {
    const text = 'the gang has fewer subgroups than its `minSubGroup`, so KAI does not consider it';
    return { rule: 'gang-incomplete', message: text, isMissing: true, ...causeAt('', lacking) };
  }
  if (!evidence.event && !isShort) return undefined;
  const text = 'the gang never has as many pods as its minimum, so KAI does not consider it';
  return {
    rule: 'gang-incomplete',
    message: text,
    isMissing: true,
    isShortOfPods: true,
    ...causeAt('kai.scheduler/batch-min-member', ['spec']),
  };
}

/** The `minSubGroup` that asks for more subgroups than stand directly below it, if one does. */
function lackingSubGroups(group: Fields): Path | undefined {
  const subGroups = listAt(group, 'spec', 'subGroups');
  const holders: Path[] = [['spec'], ...subGroups.map((_, index) => ['spec', 'subGroups', index])];
  const short = holders.find((path) => {
    const children = subGroups.filter((each) => stringAt(each, 'parent') === stringAt(group, ...path, 'name'));
    return children.length < (numberAt(group, ...path, 'minSubGroup') ?? 0);
  });
  return short && [...short, 'minSubGroup'];
}

function ungrouped({ workload, evidence }: WaitingPod): Diagnosis | undefined {
  const named = metadataEntry(workload, POD_GROUP_ANNOTATION);
  if (named) {
    const message = `PodGroup \`${named.value}\` is defined nowhere on the page, and KAI ignores a pod until its group exists`;
    return { rule: 'pod-group', message, path: named.path, isMissing: true };
  }
  if (!evidence.event || KAI.grouperRace.pattern.test(evidence.event)) return undefined;
  const path = metadataEntriesOf(workload).find(({ key }) => evidence.event?.includes(key))?.path ?? ['metadata'];
  return { rule: 'pod-group', message: 'KAI cannot make a PodGroup for the pod', path };
}

/** KAI names the pod's own queue even when it is an ancestor that is missing. */
function missingQueue(name: string, lineage: Fields[], objects: Fields[], cause: Cause, pool?: string): Diagnosis {
  if (!name) {
    const message = 'the PodGroup has no `spec.queue`, and KAI schedules only in a queue';
    return { rule: 'queue-missing', message, brief: 'no queue is named', isMissing: true, ...cause };
  }
  const orphan = lineage.at(-1);
  const missing = parentOf(orphan) ?? name;
  const queues = objects.filter(isQueue);
  const displayed = queues.find((queue) => stringAt(queue, 'spec', 'displayName') === missing);
  const guess = nearest(missing, queues.map(nameOf));
  const isElsewhere =
    missing === DEFAULT_QUEUE ? pool : queues.some((queue) => nameOf(queue) === missing && poolOf(queue) !== pool);
  const why = isElsewhere
    ? `is not in the same node pool; both need the same \`${POOL_LABEL}\` label`
    : displayed
      ? `is only a display name; refer to the queue by its metadata.name, \`${nameOf(displayed)}\``
      : `is defined nowhere on the page${didYouMean(guess)}`;
  const brief = `${orphan ? 'parent ' : ''}queue "${missing}" does not exist`;
  if (!orphan)
    return { rule: 'queue-missing', message: `queue \`${missing}\` ${why}`, brief, isMissing: true, ...cause };
  return {
    rule: 'queue-parent-missing',
    message: `the parent queue \`${missing}\` ${why} (KAI's message names the child)`,
    brief,
    isMissing: true,
    object: queueNamed(nameOf(orphan)),
    path: ['spec', 'parentQueue'],
  };
}
