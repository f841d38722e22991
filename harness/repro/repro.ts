import { asTyped, type Project } from '../check/project.js';
import { fixturesFor, type Runner } from '../check/runner.js';
import { toRun } from '../check/to-run.js';
import type { Cluster } from '../cluster/cluster.js';
import { InputError } from '../errors.js';
import { needsCluster } from '../extract/example.js';
import { extractPage } from '../extract/extract.js';
import { judgeTrial } from '../judge/result.js';
import { planPage } from '../plan/plan.js';
import type { Run } from '../result/schema.js';
import { runAndLeave } from '../run/run-trials.js';
import { readEvents } from './events.js';
import { type Sent, sentSteps } from './sent.js';

export interface Reproduction {
  run: Run;
  sent: Sent[];
  events: string[];
  logs: Record<string, string>;
  /** Absent when it broke. */
  cluster?: Cluster;
}

/** Puts every manifest of a bug report on one cluster, in order, and leaves it so. */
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

  const session = await runner.sessionFor(project);
  const fixtures = fixturesFor(project);
  const setting = await session.prepare(fixtures);
  const [trial = { stages: [] }] = planPage(page, setting);
  const { observation, rig } = await runAndLeave(session, trial);
  const judged = judgeTrial(trial, observation, page, { severities: project.config.rules ?? {}, isProposal: false });
  return {
    run: toRun({ judged, environment: setting.environment, overrides: [], warnings: [] }),
    sent: sentSteps(fixtures.plan(setting).steps, trial, observation),
    events: observation.broken ? [] : await readEvents(rig.api),
    logs: await rig.cluster.logs().catch(() => ({})),
    cluster: observation.broken ? undefined : rig.cluster,
  };
}
