import { setImmediate as yieldTurn } from 'node:timers/promises';
import { builtInAddons } from '../addons/built-in.js';
import { type Purpose, starterOf } from '../cluster/start.js';
import { manifestsAt } from '../config/manifests.js';
import { needsCluster, type Page } from '../extract/example.js';
import { type Judged, judgeTrial } from '../judge/result.js';
import { isCrd } from '../kube/discovery.js';
import { type Fixtures, fixturesOf, NO_FIXTURES } from '../plan/fixtures.js';
import { planPage } from '../plan/plan.js';
import { NO_CLUSTER, type Trial } from '../plan/trial.js';
import type { Run } from '../result/schema.js';
import type { Observation } from '../run/observation.js';
import { runAndLeave, runTrials } from '../run/run-trials.js';
import { type Prepared, Session } from '../run/session.js';
import { InputError } from '../runtime/errors.js';
import type { Task } from '../runtime/task.js';
import { overridesOf } from './overrides.js';
import { clusterOptionsOf, type Project } from './project.js';

/** What came of trying some pages. */
export interface Tried {
  judged: Judged[];
  observations: Map<Trial, Observation>;
  environment: Run['environment'];
  overrides: string[];
  /** A digest of the fixtures, if there are any. */
  fixtures?: string;
  /** The problems of the fixtures that the project tolerates. */
  warnings: string[];
}

const NO_ENVIRONMENT = { name: 'none', versions: {}, simulated: [], absent: [] };

export interface RunnerOptions {
  /** With `person`, the cluster is left as its trial leaves it. Default: `trials`. */
  purpose?: Purpose;
  /** A cluster that is the caller's to close, used whatever the project asks for. */
  session?: Session;
}

/** Takes pages through extract, plan, run and judge. Projects with the same environment share a cluster. */
export class Runner {
  private current: { key: string; session: Session } | undefined;
  /** What trials showed in the current environment. */
  private readonly known = new Map<string, Observation>();

  constructor(
    readonly task: Task,
    private readonly options: RunnerOptions = {},
  ) {}

  /** Extracts the pages. The cluster starts meanwhile, once it is plain that one is needed. */
  async read(project: Project, extracting: Iterable<Page>): Promise<Page[]> {
    const pages: Page[] = [];
    for (const page of extracting) {
      pages.push(page);
      if (!this.current && page.examples.some(needsCluster)) (await this.sessionFor(project)).warmUp();
      // Extraction is synchronous, and the cluster's start needs turns too.
      await yieldTurn();
      this.task.signal.throwIfAborted();
    }
    return pages;
  }

  /** `isWanted` chooses among the trials, each of which is known by the id of its first example. */
  async try(project: Project, pages: Page[], isWanted: (id: string) => boolean = () => true): Promise<Tried> {
    const isNeeded = pages.some(({ examples }) => examples.some(needsCluster));
    const session = isNeeded ? await this.sessionFor(project) : undefined;
    const prepared = await session?.prepare(fixturesFor(project));
    requireSound(project, prepared?.problems ?? []);
    const snapshot = prepared?.snapshot ?? NO_CLUSTER;
    const planned = pages.flatMap((page) =>
      planPage(page, snapshot)
        .filter(({ stages }) => isWanted(stages[0]?.example.id ?? ''))
        .map((trial) => ({ page, trial })),
    );
    const trials = planned.map(({ trial }) => trial).filter(hasSteps);
    for (const trial of trials) this.task.debug?.(describeTrial(trial));
    const seen = session && prepared ? await this.run(session, prepared, trials) : [];
    const observations = new Map(trials.map((trial, index) => [trial, seen[index] ?? { stages: [] }]));
    const judged = planned.flatMap(({ page, trial }) => {
      const policy = { severities: project.config.rules ?? {}, isProposal: project.isProposal(page.path) };
      return judgeTrial(trial, observations.get(trial) ?? { stages: [] }, page, snapshot.addons, policy);
    });
    for (const { result, stack } of judged) if (stack) this.task.debug?.(`${result.id}: ${stack}`);
    return {
      judged,
      observations,
      environment: prepared?.environment ?? NO_ENVIRONMENT,
      overrides: overridesOf(project, snapshot.replaced?.names ?? []),
      fixtures: prepared?.key === NO_FIXTURES.key ? undefined : prepared?.key.slice(0, 16),
      warnings: prepared?.problems ?? [],
    };
  }

  private run(session: Session, prepared: Prepared, trials: Trial[]): Promise<Observation[]> {
    if (this.options.purpose !== 'person') return runTrials(session, prepared, trials, this.known);
    return Promise.all(trials.map((trial) => runAndLeave(session, trial)));
  }

  async sessionFor(project: Project): Promise<Session> {
    if (this.options.session) return this.options.session;
    const options = clusterOptionsOf(project);
    const key = JSON.stringify(options);
    if (this.current?.key === key) return this.current.session;
    await this.close();
    const start = starterOf(options, this.options.purpose ?? 'trials');
    this.current = { key, session: new Session(start, builtInAddons(options.addons), this.task) };
    return this.current.session;
  }

  restDuring<T>(wait: Promise<T>): Promise<T> {
    return this.current?.session.restDuring(wait) ?? wait;
  }

  async close(): Promise<void> {
    await this.current?.session.close();
    this.current = undefined;
    this.known.clear();
  }
}

const hasSteps = ({ stages }: Trial): boolean => stages.some(({ steps }) => steps.length > 0);

/** A plan, for --verbose. */
function describeTrial({ stages }: Trial): string {
  const lines = stages.flatMap(({ example, steps }) => [
    `plan of ${example.id}:`,
    ...steps.map(({ role, call, label, mode }) => `  ${role}: ${call.verb} ${label} (${mode})`),
  ]);
  return lines.join('\n');
}

export function fixturesFor(project: Project): Fixtures {
  const { workspace, config } = project;
  const crds = manifestsAt(workspace, project.crds, 'CustomResourceDefinition');
  const setup = manifestsAt(workspace, project.setup);
  const problems = [...crds.problems, ...setup.problems];
  requireSound(project, problems);
  return fixturesOf([...crds.objects.filter(isCrd), ...setup.objects], config.nodes, problems);
}

function requireSound({ tolerates }: Project, problems: string[]): void {
  const problem = problems.find((each) => !tolerates?.(each));
  if (problem) throw new InputError('SET_UP', problem);
}

/** Leaves no cluster behind, however `work` ends. */
export async function withRunner<T>(task: Task, work: (runner: Runner) => Promise<T>, purpose?: Purpose): Promise<T> {
  const runner = new Runner(task, { purpose });
  try {
    return await work(runner);
  } finally {
    await runner.close();
  }
}
