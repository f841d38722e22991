import type { Addons } from '../../addons/addons.js';
import { type Fields, withValue } from '../../base/json.js';
import type { Cluster } from '../../cluster/cluster.js';
import { NODES, pathOf } from '../../model/kube/objects.js';
import { readObjects } from '../../model/kube/read-discovery.js';
import type { Run } from '../../model/result/schema.js';
import { isNode } from '../../plan/nodes/stub-nodes.js';
import { type Page, shownOn } from '../../read/reader/example.js';
import type { Connection } from '../../run/connection.js';
import { withNodes } from '../../run/environment.js';
import type { Observed } from '../../run/observation.js';
import { fixturesFor } from '../check/fixtures.js';
import { addonsOf } from '../check/own-addons.js';
import type { Project } from '../check/project.js';
import { clusterOptionsOf } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import { toRun } from '../check/to-run.js';
import { finalStates, withEndStates } from './end-state.js';
import { readEvents } from './events.js';
import { readReport, withPastedNodes } from './report.js';
import { type SentStep, sentSteps } from './sent.js';
import { unusedSettings } from './unused-settings.js';

export interface Reproduction {
  run: Run;
  page: Page;
  sent: SentStep[];
  addons: Addons;
  /** The nodes, pods and add-ons' objects as the cluster has them. */
  objects: Fields[];
  /** What was at rest in the reporter's cluster. */
  loaded: Fields[];
  /** The report's workloads in the end. */
  states: Observed[];
  events: string[];
  logs: Record<string, string>;
  /** Absent when it broke. */
  cluster?: Cluster;
}

/** Puts every manifest of a bug report on one cluster, in order, and leaves it so. The runner must be for a person. */
export async function reproduce(runner: Runner, given: Project): Promise<Reproduction> {
  const read = readReport(given, await addonsOf(clusterOptionsOf(given), runner.task));
  const project = { ...given, cluster: read.cluster };
  const session = await runner.sessionFor(project);
  if (read.cluster) runner.task.progress(`Loading ${read.cluster.length} objects`);
  const { snapshot, unloaded } = await session.prepare(await fixturesFor(project));
  const { page, text, warnings } = withPastedNodes(read, snapshot.objects.find(isNode) ?? {}, project.workspace);

  const tried = await runner.try(project, [page]);
  const [[trial, observation] = [{ stages: [] }, { stages: [] }]] = tried.observations;
  const { connection, installed } = await session.ready();
  const { api, addons, cluster } = connection;
  const hasOwnNodes = shownOn(page).some(isNode) && !observation.broken;
  const environment = hasOwnNodes ? withNodes(tried.environment, await api.list(pathOf(NODES))) : tried.environment;
  const unused = unusedSettings(text, environment, hasOwnNodes || Boolean(snapshot.hasOwnNodes));
  const states = finalStates(trial, observation);
  const run = toRun({
    ...tried,
    environment,
    warnings: [...tried.warnings, ...warnings, ...refusalsOf(unloaded), ...unused.warnings, ...neverEnding(states)],
  });
  return {
    page,
    run: {
      ...run,
      examples: withEndStates(run.examples, trial, states),
      ...(unused.caveats.length > 0 && { caveats: unused.caveats }),
    },
    objects: observation.broken || read.cluster ? [] : await readLiveObjects(connection),
    loaded: read.cluster ?? [],
    states,
    sent: sentSteps(installed.steps, trial, observation),
    addons,
    events: observation.broken ? [] : await readEvents(api, addons),
    logs: await cluster.logs().catch(() => ({})),
    cluster: observation.broken ? undefined : cluster,
  };
}

const refusalsOf = ([first, ...others]: string[]): string[] =>
  first ? [`Not loaded: ${first}${others.length > 0 ? `, and ${others.length} more` : ''}.`] : [];

function neverEnding(states: Observed[]): string[] {
  const wouldEnd = states.some(({ pods }) =>
    pods.some(
      ({ phase, pod }) =>
        phase === 'running' && pod.spec.restartPolicy !== 'Always' && pod.status?.phase !== 'Succeeded',
    ),
  );
  const advice = 'To end one, put `<!-- docprobe: expect completed of=NAME -->` before a block.';
  return wouldEnd ? [`No pod ends by itself here, so nothing that follows from a pod's end was seen. ${advice}`] : [];
}

async function readLiveObjects({ api, addons, discovery }: Connection): Promise<Fields[]> {
  const objects = await readObjects(api, discovery, ['/Node', '/Pod', ...addons.all.flatMap(({ kinds }) => kinds)]);
  return objects.map((object) => withValue(object, ['metadata', 'managedFields'], undefined));
}
