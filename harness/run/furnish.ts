import { EnvironmentError } from '../errors.js';
import type { Fields } from '../json.js';
import { type Catalog, isCrd, withCrds } from '../kube/catalog.js';
import { groupOf, kindOf, NODES, nameOf, namespaceOf, OWN_PREFIX, pathOf } from '../kube/objects.js';
import type { Amounts } from '../kube/quantity.js';
import { readObjects } from '../kube/read-catalog.js';
import { templateOf } from '../kube/workloads.js';
import type { Fixtures } from '../plan/fixtures.js';
import { isNode, sizeOf } from '../plan/node-stand-ins.js';
import { objectsOf, type ReplacedCrds, type Step } from '../plan/trial.js';
import { SCHEDULERS } from '../schedulers/schedulers.js';
import { CONTROL } from './fence.js';
import { Ledger } from './ledger.js';
import type { StepResult } from './observation.js';
import { remove } from './remove.js';
import { replaceCrds } from './replace-crds.js';
import { reset } from './reset.js';
import type { Rig } from './rig.js';
import { runStages } from './run-trial.js';

/** A cluster with its fixtures in place: the state that each trial starts from. */
export interface Furnished {
  key: string;
  catalog: Catalog;
  /** The uids of the pods that belong to it. */
  pods: ReadonlySet<string>;
  /** What trials that share the cluster may ask for, together. */
  room: Amounts;
  replaced?: ReplacedCrds;
  /** Why each fixture that is not installed is not. */
  problems: string[];
  undo(): Promise<void>;
}

const REFERRED_KINDS = [
  ...['/Node', '/ResourceQuota', '/LimitRange', '/PersistentVolumeClaim'],
  ...['scheduling.k8s.io/PriorityClass', 'node.k8s.io/RuntimeClass'],
];

export async function furnish(rig: Rig, fixtures: Fixtures): Promise<Furnished> {
  const original = podsOf(rig);
  const ledger = new Ledger();
  const replacement = await replaceCrds(rig, fixtures.crds);
  const installed = await snapshot(rig, replacement.catalog);
  const planned = fixtures.plan({ catalog: installed, capabilities: rig.cluster.capabilities });
  const problems = [...replacement.problems, ...planned.problems];
  const steps: Step[] = [];
  const pending = planned.steps.values();
  // Each is a stage of its own, so that one that is refused does not stop those after it.
  for await (const seen of runStages(
    planned.steps.map((step) => [step]),
    rig,
    ledger,
  )) {
    const step = pending.next().value as Step;
    const problem = problemOf(step, seen.steps[0] ?? {});
    if (problem) problems.push(problem);
    else steps.push(step);
  }
  for (const node of fixtures.replacesNodes ? installed.objects.filter(isNode) : []) {
    const path = pathOf(NODES, '', nameOf(node));
    ledger.record({ resource: NODES, path, before: node });
    await remove(rig.api, path);
  }

  const objects = objectsOf(steps);
  const catalog =
    steps.length === 0
      ? installed
      : await snapshot(rig, withCrds(replacement.catalog, objects.filter(isCrd), 'project'), objects);
  const pods = podsOf(rig);
  // Anything that limits or takes room would make trials that share the cluster depend on each other.
  const isPlain = !objects.some((object) => templateOf(object) || ['ResourceQuota', 'Node'].includes(kindOf(object)));
  const room = isPlain && rig.cluster.capabilities.images === 'none' ? sizeOf(catalog.objects.find(isNode)) : {};
  const undo = async (): Promise<void> => {
    // Objects may have been pruned meanwhile, and each change of a CRD doubles the back-off of its informers.
    if (replacement.replaced)
      throw new EnvironmentError('RESET', 'a cluster whose CRDs were replaced is not used again');
    await reset(rig, ledger, original);
  };
  return { key: fixtures.key, catalog, pods, room, replaced: replacement.replaced, problems, undo };
}

function problemOf({ label }: Step, { refusal, veto, isGuarded, isCapped, note }: StepResult): string | undefined {
  const refused = refusal?.message ?? veto?.message;
  if (refused) return `${label} was refused: ${refused}. Mend it, or take it out of the config.`;
  if (!isGuarded && !isCapped) return undefined;
  return `${label} of the set-up is not installed as it is written: it ${note}. Take it out of the config.`;
}

function podsOf({ pods }: Rig): Set<string> {
  return new Set([...pods.live].flatMap(([uid, pod]) => (namespaceOf(pod) === CONTROL ? [] : [uid])));
}

/** The catalog with the objects that examples may refer to: those of the kinds above, and the fixtures' own. */
async function snapshot(rig: Rig, catalog: Catalog, own: Fields[] = []): Promise<Catalog> {
  const wanted = new Set([...REFERRED_KINDS, ...SCHEDULERS.flatMap(({ kinds }) => kinds)]);
  const kinds = catalog.kinds.filter(({ apiVersion, kind }) => wanted.delete(`${groupOf(apiVersion)}/${kind}`));
  const listed = (await readObjects(rig.api, kinds)).filter(
    (object) => nameOf(object) !== CONTROL && !namespaceOf(object).startsWith(OWN_PREFIX),
  );
  return {
    ...catalog,
    objects: [
      ...listed,
      ...own.filter((object) => !isCrd(object) && !kinds.some(({ kind }) => kind === kindOf(object))),
    ],
  };
}
