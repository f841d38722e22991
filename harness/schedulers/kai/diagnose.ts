import { type Fields, listAt, numberAt, type Path, stringAt } from '../../json.js';
import { nameOf, namespaceOf } from '../../kube/objects.js';
import { podCountOf } from '../../kube/workloads.js';
import { nearest } from '../../nearest.js';
import { diagnoseNodes } from '../node-fit.js';
import type { Diagnosis, Waiting } from '../scheduler.js';
import { overLimit, overQuota } from './diagnose-limits.js';
import { diagnoseTopology } from './diagnose-topology.js';
import {
  childrenOf,
  GROUPER_RACE,
  isPodGroup,
  isQueue,
  lineageOf,
  POD_GROUP_ANNOTATION,
  parentOf,
  podGroupNamed,
  QUEUE_LABEL,
  queueNamed,
  settingOf,
  settingsOf,
} from './objects.js';

/** The field that sent the pod to its queue or gang: on the workload, or on a PodGroup that the page wrote. */
type Source = Pick<Diagnosis, 'object' | 'path'>;

export function diagnose(waiting: Waiting): Diagnosis | undefined {
  const { message, workload, evidence } = waiting;
  const group = evidence.objects.find(isPodGroup);
  const ownGroup = settingOf(workload, POD_GROUP_ANNOTATION);
  const sourceOf = (key: string, path: Path): Source =>
    ownGroup
      ? { object: podGroupNamed(namespaceOf(workload), ownGroup.value), path }
      : { path: settingOf(workload, key)?.path ?? ['metadata'] };
  if (!group) return ungrouped(waiting);

  const name = stringAt(group, 'spec', 'queue') ?? '';
  const lineage = lineageOf(name, evidence.objects);
  const source = sourceOf(QUEUE_LABEL, ['spec', 'queue']);
  if (message.includes('QueueDoesNotExist'))
    return missingQueue(name, lineage, [...evidence.objects, ...waiting.shown], source);
  const children = lineage[0] ? childrenOf(lineage[0], evidence.objects).map(nameOf) : [];
  if (children.length > 0) {
    const text = `queue \`${name}\` has children (${children.join(', ')}), and only a leaf queue takes pods`;
    return { rule: 'queue-not-leaf', message: text, ...source };
  }
  if (message.includes('OverLimit')) return overLimit(waiting, lineage);
  if (message.includes('NonPreemptibleOverQuota')) return overQuota(waiting, group);
  if (message) return diagnoseTopology(waiting, group) ?? diagnoseNodes(waiting);
  // KAI says nothing on the pods of a gang that is short, and its event on the PodGroup may come late.
  const isShort = !ownGroup && podCountOf(workload) < (numberAt(group, 'spec', 'minMember') ?? 0);
  const lacking = lackingSubGroups(group);
  if (lacking && ownGroup) {
    const text = 'the gang has fewer subgroups than its `minSubGroup`, so KAI does not consider it';
    return { rule: 'gang-incomplete', message: text, isMissing: true, ...sourceOf('', lacking) };
  }
  if (!evidence.words && !isShort) return undefined;
  const text = 'the gang never has as many pods as its minimum, so KAI does not consider it';
  return {
    rule: 'gang-incomplete',
    message: text,
    isMissing: true,
    ...sourceOf('kai.scheduler/batch-min-member', ['spec']),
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

function ungrouped({ workload, evidence }: Waiting): Diagnosis | undefined {
  const named = settingOf(workload, POD_GROUP_ANNOTATION);
  if (named) {
    const message = `PodGroup \`${named.value}\` is defined nowhere on the page, and KAI ignores a pod until its group exists`;
    return { rule: 'pod-group', message, path: named.path, isMissing: true };
  }
  if (!evidence.words || GROUPER_RACE.test(evidence.words)) return undefined;
  const path = settingsOf(workload).find(({ key }) => evidence.words?.includes(key))?.path ?? ['metadata'];
  return { rule: 'pod-group', message: 'KAI cannot make a PodGroup for the pod', path };
}

/** KAI names the pod's own queue even when it is an ancestor that is missing. */
function missingQueue(name: string, lineage: Fields[], objects: Fields[], source: Source): Diagnosis {
  if (!name) {
    const message = 'the PodGroup has no `spec.queue`, and KAI schedules only in a queue';
    return { rule: 'queue-missing', message, brief: 'no queue is named', isMissing: true, ...source };
  }
  const orphan = lineage.at(-1);
  const missing = parentOf(orphan) ?? name;
  const queues = objects.filter(isQueue);
  const displayed = queues.find((queue) => stringAt(queue, 'spec', 'displayName') === missing);
  const guess = nearest(missing, queues.map(nameOf));
  const cause = displayed
    ? `is only a display name; refer to the queue by its metadata.name, \`${nameOf(displayed)}\``
    : `is defined nowhere on the page${guess ? `; did you mean \`${guess}\`?` : ''}`;
  const brief = `${orphan ? 'parent ' : ''}queue "${missing}" does not exist`;
  if (!orphan)
    return { rule: 'queue-missing', message: `queue \`${missing}\` ${cause}`, brief, isMissing: true, ...source };
  return {
    rule: 'queue-parent-missing',
    message: `the parent queue \`${missing}\` ${cause} (KAI's message names the child)`,
    brief,
    isMissing: true,
    object: queueNamed(nameOf(orphan)),
    path: ['spec', 'parentQueue'],
  };
}
