// Puts a project's CRDs, nodes and set-up manifests on a cluster.

import type { Fields } from '../data/json.js';
import { deleteNow } from '../kube/delete.js';
import { type Discovery, isCrd, withCrds } from '../kube/discovery.js';
import { groupKindOf, kindOf, NODES, nameOf, namespaceOf, OWN_PREFIX, pathOf } from '../kube/objects.js';
import type { ResourceList } from '../kube/quantity.js';
import { readObjects } from '../kube/read-discovery.js';
import { templateOf } from '../kube/workloads.js';
import type { Fixtures } from '../plan/fixtures.js';
import { isNode, sizeOf } from '../plan/nodes/stub-nodes.js';
import { type ClusterSnapshot, objectsOf, type Step } from '../plan/trial.js';
import { EnvironmentError } from '../runtime/errors.js';
import { Cleaner } from './cleaner.js';
import type { Connection } from './connection.js';
import type { StepResult } from './observation.js';
import { CANARY } from './observe/barrier.js';
import { replaceCrds } from './replace-crds.js';
import { runStages } from './run-stages.js';

/** A cluster with its fixtures in place: the state that each trial starts from. */
export interface InstalledFixtures {
  key: string;
  snapshot: ClusterSnapshot;
  /** The steps that installed them. */
  steps: Step[];
  /** The uids of the pods that belong to them. */
  pods: ReadonlySet<string>;
  /** What the trials of one batch may ask for, together. */
  room: ResourceList;
  /** Why each fixture that is not installed is not. */
  problems: string[];
  /** Throws when the cluster cannot be made as it was. */
  undo(): Promise<void>;
}

/** The built-in kinds whose installed objects an example may refer to, or be limited by. */
const REFERRED_KINDS = [
  '/Node',
  '/ResourceQuota',
  '/LimitRange',
  '/PersistentVolumeClaim',
  'scheduling.k8s.io/PriorityClass',
  'node.k8s.io/RuntimeClass',
];

export async function installFixtures(connection: Connection, fixtures: Fixtures): Promise<InstalledFixtures> {
  const { api, addons, cluster } = connection;
  const cleaner = new Cleaner(connection, podsOf(connection));
  const { discovery, replaced, problems: refusedCrds } = await replaceCrds(connection, fixtures.crds);
  const bare = {
    discovery,
    objects: await readReferred(connection, discovery),
    capabilities: cluster.capabilities,
    addons,
    replaced,
    hasOwnNodes: fixtures.replacesNodes,
  };
  const planned = fixtures.plan(bare);
  const { steps, problems } = await runEach(planned.steps, connection, cleaner);
  for (const node of fixtures.replacesNodes ? bare.objects.filter(isNode) : []) {
    const path = pathOf(NODES, '', nameOf(node));
    cleaner.add({ resource: NODES, path, before: await api.get(path) });
    await deleteNow(api, path);
  }

  const objects = objectsOf(steps);
  const snapshot = objects.length === 0 ? bare : await withObjects(bare, objects, connection);
  // Anything that limits or takes room would make the trials of a batch depend on each other.
  const isPlain = !objects.some((object) => templateOf(object) || ['ResourceQuota', 'Node'].includes(kindOf(object)));
  return {
    key: fixtures.key,
    snapshot,
    steps,
    pods: podsOf(connection),
    room: isPlain && cluster.capabilities.images === 'none' ? sizeOf(snapshot.objects.find(isNode)) : {},
    problems: [...refusedCrds, ...planned.problems, ...problems],
    async undo() {
      // Objects may have been pruned meanwhile, and each change of a CRD doubles the back-off of its informers.
      if (replaced) throw new EnvironmentError('RESET', 'a cluster whose CRDs were replaced is not used again');
      await cleaner.run();
    },
  };
}

/** Each step is a stage of its own, so that one that is refused does not stop those after it. */
async function runEach(
  all: Step[],
  connection: Connection,
  cleaner: Cleaner,
): Promise<{ steps: Step[]; problems: string[] }> {
  const results: StepResult[] = [];
  for await (const seen of runStages(
    all.map((step) => [step]),
    connection,
    cleaner,
  ))
    results.push(...seen.steps);
  const problems = all.map((step, index) => problemOf(step, results[index] ?? {}));
  return { steps: all.filter((_, index) => !problems[index]), problems: problems.flatMap((problem) => problem ?? []) };
}

function problemOf(
  { label }: Step,
  { statusError, preflight, isGuarded, isCapped, note }: StepResult,
): string | undefined {
  const refused = statusError?.message ?? preflight?.message;
  if (refused) return `${label} was refused: ${refused}. Mend it, or take it out of the config.`;
  if (!isGuarded && !isCapped) return undefined;
  return `${label} of the set-up is not installed as it is written: it ${note}. Take it out of the config.`;
}

function podsOf({ pods }: Connection): Set<string> {
  return new Set([...pods.live].flatMap(([uid, { metadata }]) => (metadata.namespace === CANARY ? [] : [uid])));
}

async function withObjects(bare: ClusterSnapshot, added: Fields[], connection: Connection): Promise<ClusterSnapshot> {
  const discovery = withCrds(bare.discovery, added.filter(isCrd), 'project');
  const isRead = (object: Fields): boolean => REFERRED_KINDS.includes(groupKindOf(object)) || bare.addons.owns(object);
  const others = added.filter((object) => !isCrd(object) && !isRead(object));
  return { ...bare, discovery, objects: [...(await readReferred(connection, discovery)), ...others] };
}

/** The objects that examples may refer to: those of the kinds above and of the add-ons, but for docprobe's own. */
async function readReferred({ api, addons }: Connection, discovery: Discovery): Promise<Fields[]> {
  const wanted = new Set([...REFERRED_KINDS, ...addons.all.flatMap(({ kinds }) => kinds)]);
  // Only the preferred version of each kind is read.
  const kinds = discovery.kinds.filter((kind) => wanted.delete(groupKindOf(kind)));
  const objects = await readObjects(api, kinds);
  return objects.filter((object) => !nameOf(object).startsWith(CANARY) && !namespaceOf(object).startsWith(OWN_PREFIX));
}
