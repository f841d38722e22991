import type { Addons } from '../addons/addons.js';
import { asTyped, type Project } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import { toRun } from '../check/to-run.js';
import type { Cluster } from '../cluster/cluster.js';
import { needsCluster } from '../extract/example.js';
import { extractPage } from '../extract/extract.js';
import type { Run } from '../result/schema.js';
import { InputError } from '../runtime/errors.js';
import { readEvents } from './events.js';
import { type SentStep, sentSteps } from './sent.js';

export interface Reproduction {
  run: Run;
  sent: SentStep[];
  addons: Addons;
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
  const read = extractPage(project.workspace, path, { ...project.config, pasted: true });
  if (!read.examples.some(needsCluster)) {
    const [fault] = read.examples.flatMap(({ faults }) => faults);
    const problem = fault
      ? `${fault.place.file}:${fault.place.line}: ${fault.message}. Mend that, and run repro again.`
      : `found no manifest in ${path}. Paste the report's YAML with its apiVersion and kind.`;
    throw new InputError('NOTHING_TO_TRY', problem);
  }
  const examples = read.examples.map((example) => ({
    ...example,
    directives: { ...example.directives, walkthrough: 0 },
  }));
  const page = { ...read, examples };

  const tried = await runner.try(project, [page]);
  const [[trial, observation] = [{ stages: [] }, { stages: [] }]] = tried.observations;
  const { connection, installed } = await (await runner.sessionFor(project)).ready();
  const { api, addons, cluster } = connection;
  return {
    run: toRun(tried),
    sent: sentSteps(installed.steps, trial, observation),
    addons,
    events: observation.broken ? [] : await readEvents(api, addons),
    logs: await cluster.logs().catch(() => ({})),
    cluster: observation.broken ? undefined : cluster,
  };
}
