// Puts a project's CRDs, nodes and set-up manifests on a cluster.

import { EnvironmentError } from '../base/errors.js';
import type { Fields } from '../base/json.js';
import { type Discovery, isCrd, withCrds } from '../model/kube/discovery.js';
import { groupKindOf, kindOf, NODES, nameOf, pathOf } from '../model/kube/objects.js';
import type { ResourceList } from '../model/kube/quantity.js';
import { readObjects } from '../model/kube/read-discovery.js';
import { templateOf } from '../model/kube/workloads.js';
import type { Fixtures } from '../plan/fixtures.js';
import { isNode, sizeOf } from '../plan/nodes/stub-nodes.js';
import { type ClusterSnapshot, objectsOf, type Step } from '../plan/trial.js';
import { Cleaner } from './cleaner.js';
import type { Connection } from './connection.js';
import { loadCluster } from './load-cluster.js';
import { schedulersIn } from './mentions.js';
import { DONE, doneOf, type StepResult } from './observation.js';
import { CANARY } from './observe/barrier.js';
import { rivalsAmong, WaitingCrds } from './project-crds.js';
import { replaceCrds } from './replace-crds.js';
import { lessTaken, removeNodes } from './room.js';
import { runStages } from './run-stages.js';

/** A cluster with its fixtures in place: the state that each trial starts from. */
export interface InstalledFixtures {
  key: string;
  snapshot: ClusterSnapshot;
  /** The steps that installed them. */
  steps: Step[];
  /** The uids of the pods that belong to them. */
  pods: ReadonlySet<string>;
  /** What a trial may ask for and still be batched. Empty where trials could affect each other. */
  room: ResourceList;
  /** Why each fixture that is not installed is not. */
  problems: string[];
  /** The same for the objects of a reporter's cluster, without which a run goes on. */
  unloaded: string[];
  /** Starts the schedulers, and installs the project's CRDs, that the JSON of some calls names. With none, all. */
  provideFor(json?: string): Promise<void>;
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

/** How many CRDs are validated at once. */
const LANES = 4;

export async function installFixtures(connection: Connection, fixtures: Fixtures): Promise<InstalledFixtures> {
  const { api, addons, cluster } = connection;
  const cleaner = new Cleaner(connection, podsOf(connection));
  const { discovery, replaced, problems: refusedCrds } = await replaceCrds(connection, fixtures.crds);
  const { realNode, images } = cluster.capabilities;
  // The set-up may have to start, and its pods are pages' as much as any.
  await connection.nodes.use(images === 'as-written' && !fixtures.replacesNodes);
  const real = realNode && (await api.get(pathOf(NODES, '', realNode.name)));
  const bare = {
    realNode: real && lessTaken(real, [...connection.pods.live.values()]),
    discovery,
    objects: await readReferred(connection, discovery),
    capabilities: cluster.capabilities,
    addons,
    replaced,
    hasOwnNodes: fixtures.replacesNodes,
  };
  const planned = fixtures.plan(bare);
  const { steps, problems, waiting } = await install(planned.steps, connection, cleaner);
  if (fixtures.cluster) await connection.barrier.open();
  await removeNodes(fixtures.replacesNodes ? bare.objects.filter(isNode).map(nameOf) : [], api, cleaner);
  const unloaded = await loadCluster(fixtures.cluster ?? [], connection, cleaner);

  const objects = objectsOf(steps);
  const snapshot = objects.length === 0 && !fixtures.cluster ? bare : await withObjects(bare, objects, connection);
  // Anything that limits or takes room would make the trials of a batch depend on each other.
  const isPlain = !objects.some((object) => templateOf(object) || ['ResourceQuota', 'Node'].includes(kindOf(object)));
  return {
    key: fixtures.key,
    snapshot,
    steps,
    pods: podsOf(connection),
    room: isPlain ? sizeOf(snapshot.objects.find(isNode)) : {},
    unloaded,
    problems: [...refusedCrds, ...planned.problems, ...problems],
    async provideFor(json) {
      await connection.barrier.open(json === undefined ? addons.schedulers : schedulersIn(json, addons));
      const [problem] = (await runEach(waiting.take(json), connection, cleaner)).values();
      if (problem) throw new EnvironmentError('CRD', problem);
    },
    async undo() {
      // Objects may have been pruned meanwhile, and each change of a CRD doubles the back-off of its informers.
      if (replaced) throw new EnvironmentError('RESET', 'a cluster whose CRDs were replaced is not used again');
      await cleaner.run();
    },
  };
}

/** Takes the steps, but only validates the CRDs that the other steps have no use for. */
async function install(
  all: Step[],
  connection: Connection,
  cleaner: Cleaner,
): Promise<{ steps: Step[]; problems: string[]; waiting: WaitingCrds }> {
  const crds = all.filter((step) => objectsOf([step]).some(isCrd));
  const others = all.filter((step) => !crds.includes(step));
  const json = JSON.stringify(objectsOf(others));
  // A user's own operator may make objects of kinds that no page names.
  const hasOwnOperator = connection.addons.all.some(({ isOwn }) => isOwn);
  const needed = new Set(hasOwnOperator ? crds : [...rivalsAmong(crds), ...new WaitingCrds(crds).take(json)]);
  const unneeded = crds.filter((step) => !needed.has(step));
  const lanes = Array.from({ length: LANES }, (_, lane) => unneeded.filter((_, index) => index % LANES === lane));
  await connection.barrier.open(schedulersIn(json, connection.addons));
  const found = await Promise.all([
    runEach([...crds.filter((step) => needed.has(step)), ...others], connection, cleaner),
    ...lanes.map((lane) => runEach(lane, connection, cleaner, 'dry-run')),
  ]);
  const problems = new Map(found.flatMap((each) => [...each]));
  const isSound = (step: Step): boolean => !problems.has(step);
  return {
    steps: all.filter(isSound),
    problems: all.flatMap((step) => problems.get(step) ?? []),
    waiting: new WaitingCrds(unneeded.filter(isSound)),
  };
}

/** Gives the problem of each step that has one. Each is a stage of its own, so a refusal does not stop the next. */
async function runEach(
  all: Step[],
  connection: Connection,
  cleaner: Cleaner,
  mode?: Step['mode'],
): Promise<Map<Step, string>> {
  const results: StepResult[] = [];
  for await (const seen of runStages(
    all.map((step) => [{ ...step, mode: mode ?? step.mode }]),
    connection,
    cleaner,
  ))
    results.push(...seen.steps);
  return new Map(
    all.flatMap((step, index) => {
      const problem = problemOf(step, results[index] ?? DONE);
      return problem ? [[step, problem]] : [];
    }),
  );
}

function problemOf({ label }: Step, result: StepResult): string | undefined {
  const { isGuarded, isCapped, note } = doneOf(result);
  const why =
    result.is === 'refused' ? result.statusError.message : result.is === 'harmful' && result.diagnosis.message;
  if (why) return `${label} was refused: ${why}. Mend it, or take it out of the config.`;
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
async function readReferred({ api, addons, cluster }: Connection, discovery: Discovery): Promise<Fields[]> {
  const objects = await readObjects(api, discovery, [...REFERRED_KINDS, ...addons.all.flatMap(({ kinds }) => kinds)]);
  return objects.filter((object) => !isNode(object) || nameOf(object) !== cluster.capabilities.realNode?.name);
}
