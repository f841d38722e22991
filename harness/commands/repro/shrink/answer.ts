// What one pod is told, on a cluster that holds just the given objects.
import { codeOf } from '../../../base/errors.js';
import { groupBy } from '../../../base/group.js';
import type { Fields } from '../../../base/json.js';
import { findKind, refOf } from '../../../model/kube/discovery.js';
import { apiVersionOf, groupOf, keyOf, kindOf, nameOf } from '../../../model/kube/objects.js';
import type { Pod } from '../../../model/kube/types.js';
import { schedulerNameOf, templateOf } from '../../../model/kube/workloads.js';
import { isNode } from '../../../plan/nodes/stub-nodes.js';
import { stubStep } from '../../../plan/prerequisites/stubs.js';
import { Cleaner } from '../../../run/cleaner.js';
import type { Connection } from '../../../run/connection.js';
import { loadCluster } from '../../../run/load-cluster.js';
import type { Observed } from '../../../run/observation.js';
import { removeNodes } from '../../../run/room.js';
import { runStages } from '../../../run/run-stages.js';
import type { Session } from '../../../run/session.js';
import { isPod, nodeOf } from '../scene.js';

/** Some objects in the order of their sending. The last is the workload that waits. */
export type Case = Fields[];

export const wordsOf = ({ pods, message }: Observed): string =>
  message || (pods.find(({ phase }) => phase === 'waiting')?.evidence?.event ?? '');

/** Equal for two answers that differ only in how many nodes gave each reason, or in generated names. */
export function gistOf(words: string): string {
  const general = words
    .replace(/\b\d+(?:\/\d+)? (?=nodes?\b|Insufficient|No preemption|Preemption is)/g, '')
    .replace(/\bpg-\S+/g, '')
    .replace(/ (?:no new claims to deallocate, )?preemption:.*/s, '');
  return [...new Set(general.split(/[.,:]\s+|\n/).map((part) => part.replace(/\.$/, '').trim()))]
    .filter(Boolean)
    .sort()
    .join('; ');
}

/** Undefined unless the last object waits. */
export async function answerTo(objects: Case, session: Session): Promise<string | undefined> {
  const { connection, installed } = await session.ready();
  const cleaner = new Cleaner(connection, installed.pods);
  try {
    await installed.provideFor(JSON.stringify(objects));
    await removeNodes(installed.snapshot.objects.filter(isNode).map(nameOf), connection.api, cleaner);
    const answer = await send(objects, connection, cleaner);
    await cleaner.run().catch(() => session.discard());
    return answer;
  } catch (error) {
    // A cut can leave a scheduler with no node to answer for.
    if (codeOf(error) !== 'TIMEOUT') throw error;
    await session.discard();
    return undefined;
  }
}

async function send(objects: Case, connection: Connection, cleaner: Cleaner): Promise<string | undefined> {
  const { addons, discovery, barrier } = connection;
  const moves = (object: Fields): boolean =>
    Boolean(addons.workloadKindOf(object) ?? (templateOf(object) && !nodeOf(object))) ||
    addons.running.some((each) => each.isSetting?.(object)) ||
    !(isNode(object) || isPod(object) || addons.owns(object) || kindOf(object) === 'PriorityClass');
  // An add-on starts when its first kind is required.
  for (const { plural, apiVersion } of objects
    .filter((each) => addons.owns(each))
    .slice(0, 1)
    .flatMap((each) => findKind(discovery, apiVersionOf(each), kindOf(each)) ?? []))
    await connection.cluster.requireCrd?.(`${plural}.${groupOf(apiVersion)}`);
  if (
    (
      await loadCluster(
        objects.filter((each) => !moves(each)),
        connection,
        cleaner,
      )
    ).length > 0
  )
    return undefined;
  const target = objects.at(-1) as Fields;
  // A pod that is already bound counts only once its scheduler has seen it.
  if (objects.some(nodeOf) && isPod(target)) {
    const name = schedulerNameOf(target.spec);
    await barrier.pass(name, addons.schedulerNamed(name).partitionOf?.(target as Pod));
  }
  let last: Observed | undefined;
  for await (const { steps, objects: seen } of runStages(
    stagesOf(objects.filter(moves), connection).map((stage) => stage.flatMap((each) => stubStep(each, discovery))),
    connection,
    cleaner,
  )) {
    if (steps.some(({ is }) => is !== 'done')) return undefined;
    last = seen.find(({ object }) => keyOf(refOf(object)) === keyOf(refOf(target)));
  }
  return last?.phase === 'blocked' ? wordsOf(last) : undefined;
}

/** The pods of a gang are sent together, and each other workload once those before it have settled. */
export function stagesOf(objects: Fields[], { addons }: Pick<Connection, 'addons'>): Fields[][] {
  const stageOf = (object: Fields): string => {
    if (!templateOf(object) && !addons.workloadKindOf(object)) return 'set-up';
    if (nodeOf(object)) return 'bound';
    return (
      (isPod(object) && addons.schedulerNamed(schedulerNameOf(object.spec)).gangOf?.(object as Pod)) ||
      keyOf(refOf(object))
    );
  };
  const stages = groupBy(objects, stageOf);
  const first = ['set-up', 'bound'].map((key) => stages.get(key) ?? []);
  return [...new Set([...first, ...stages.values()])].filter(({ length }) => length > 0);
}
