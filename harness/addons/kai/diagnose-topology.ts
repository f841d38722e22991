import { type Fields, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { WaitingPod } from '../addon.js';
import type { Diagnosis } from '../diagnosis.js';
import { metadataEntriesOf, metadataEntry } from '../metadata.js';
import { KAI } from './messages.js';
import { isTopology, POD_GROUP_ANNOTATION, podGroupNamed } from './objects.js';

/** KAI says only that it is unable to schedule a pod whose level is unknown, so the constraint is read too. */
export function diagnoseTopology({ message, workload, shown }: WaitingPod, group: Fields): Diagnosis | undefined {
  const constraints = [...walk(group)].filter(([path]) => path.at(-1) === 'topologyConstraint');
  const blame = (text: string, path: Path, value: string | undefined, isMissing = false): Diagnosis => {
    const ownGroup = metadataEntry(workload, POD_GROUP_ANNOTATION)?.value;
    const entry = metadataEntriesOf(workload).find((each) => each.key.includes('topology') && each.value === value);
    const source = ownGroup
      ? { object: podGroupNamed(namespaceOf(workload), ownGroup), path }
      : { path: entry?.path ?? ['metadata'] };
    return { rule: 'topology', message: text, isMissing, ...source };
  };

  const isNamed = KAI.topology.pattern.test(message);
  if (!isNamed && !KAI.noReason.pattern.test(message)) return undefined;
  for (const [path, constraint] of constraints) {
    const name = stringAt(constraint, 'topology');
    const levels = shown
      .filter((object) => isTopology(object) && nameOf(object) === name)
      .flatMap((topology) => listAt(topology, 'spec', 'levels'))
      // From v0.17 a level may have a second name.
      .flatMap((level) => ['nodeLabel', 'alias'].flatMap((key) => stringAt(level, key) ?? []));
    if (name && levels.length === 0 && KAI.topologyMissing.pattern.test(message))
      return blame(`Topology \`${name}\` is defined nowhere on the page`, [...path, 'topology'], name, true);
    for (const key of levels.length > 0 ? ['requiredTopologyLevel', 'preferredTopologyLevel'] : []) {
      const level = stringAt(constraint, key);
      if (!level || levels.includes(level)) continue;
      const text = `Topology \`${name}\` has no level \`${level}\`; its levels are ${[...new Set(levels)].join(', ')}`;
      return blame(text, [...path, key], level);
    }
  }
  const [path = ['spec'], constraint] = constraints.find(([, each]) => stringAt(each, 'topology')) ?? [];
  if (!isNamed && !constraint) return undefined;
  const text = 'the topology constraint cannot be met: one of its levels is not defined, or no domain has room';
  return blame(text, path, stringAt(constraint, 'topology'), KAI.topologyMissing.pattern.test(message));
}
