import type { Addons } from '../../addons/addons.js';
import { InputError } from '../../base/errors.js';
import { type Fields, withValue } from '../../base/json.js';
import type { Cluster } from '../../cluster/cluster.js';
import { deleteNow } from '../../model/kube/delete.js';
import { NODES, nameOf, pathOf } from '../../model/kube/objects.js';
import { readObjects } from '../../model/kube/read-discovery.js';
import type { Run } from '../../model/result/schema.js';
import { isNode } from '../../plan/nodes/stub-nodes.js';
import { manifestsOf, needsCluster, type Page, shownOn } from '../../read/reader/example.js';
import { extractPage } from '../../read/reader/extract.js';
import { restricted } from '../../read/workspace/restricted.js';
import type { Connection } from '../../run/connection.js';
import { withNodes } from '../../run/environment.js';
import { fixturesFor } from '../check/fixtures.js';
import { asTyped, type Project } from '../check/project.js';
import { readableForReport } from '../check/readable.js';
import type { Runner } from '../check/runner.js';
import { toRun } from '../check/to-run.js';
import { readEvents } from './events.js';
import { type SentStep, sentSteps } from './sent.js';
import { unusedSettings } from './unused-settings.js';

export interface Reproduction {
  run: Run;
  page: Page;
  sent: SentStep[];
  addons: Addons;
  /** The nodes, pods and add-ons' objects as the cluster has them. */
  objects: Fields[];
  events: string[];
  logs: Record<string, string>;
  /** Absent when it broke. */
  cluster?: Cluster;
}

/** Puts every manifest of a bug report on one cluster, in order, and leaves it so. The runner must be for a person. */
export async function reproduce(runner: Runner, project: Project): Promise<Reproduction> {
  const [path = ''] = project.targets;
  if (project.workspace.list(path))
    throw new InputError('USAGE', `${asTyped(project.root, path)} is a folder. Give the report's file, or -.`);
  const read = extractPage(restricted(project.workspace, readableForReport(project)), path, {
    ...project.config,
    pasted: true,
  });
  if (!read.examples.some(needsCluster)) {
    const [fault] = read.examples.flatMap(({ faults }) => faults);
    const problem = fault
      ? `${fault.place.file}:${fault.place.line}: ${fault.message}. Mend that, and run repro again.`
      : `found no manifest in ${path}. Paste the report's YAML with its apiVersion and kind.`;
    throw new InputError('NOTHING_TO_TRY', problem);
  }
  // Nothing can be confirmed on a cluster with no node.
  const nodes = read.examples.filter((example) => manifestsOf(example).some(({ value }) => isNode(value)));
  const examples = [...new Set([...nodes, ...read.examples])].map((example) => ({
    ...example,
    directives: { ...example.directives, walkthrough: 0 },
  }));
  const page = { ...read, examples };

  const session = await runner.sessionFor(project);
  const { snapshot } = await session.prepare(await fixturesFor(project));
  const ownNodes = nodes.length > 0 ? snapshot.objects.filter(isNode).map(nameOf) : [];
  const pasted = shownOn(page).filter(isNode).map(nameOf);
  for (const name of ownNodes.filter((each) => !pasted.includes(each)))
    await deleteNow((await session.ready()).connection.api, pathOf(NODES, '', name));

  const tried = await runner.try(project, [page]);
  const [[trial, observation] = [{ stages: [] }, { stages: [] }]] = tried.observations;
  const { connection, installed } = await session.ready();
  const { api, addons, cluster } = connection;
  return {
    page,
    run: toRun({
      ...tried,
      environment:
        ownNodes.length > 0 ? withNodes(tried.environment, await api.list(pathOf(NODES))) : tried.environment,
      warnings: [...tried.warnings, ...unusedSettings(page.texts.get(path) ?? '', tried.environment)],
    }),
    objects: observation.broken ? [] : await readLiveObjects(connection),
    sent: sentSteps(installed.steps, trial, observation),
    addons,
    events: observation.broken ? [] : await readEvents(api, addons),
    logs: await cluster.logs().catch(() => ({})),
    cluster: observation.broken ? undefined : cluster,
  };
}

async function readLiveObjects({ api, addons, discovery }: Connection): Promise<Fields[]> {
  const objects = await readObjects(api, discovery, ['/Node', '/Pod', ...addons.all.flatMap(({ kinds }) => kinds)]);
  return objects.map((object) => withValue(object, ['metadata', 'managedFields'], undefined));
}
