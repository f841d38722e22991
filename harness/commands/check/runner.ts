import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Addons } from '../../addons/addons.js';
import type { Task } from '../../base/task.js';
import { CORE_ABSENCES } from '../../cluster/absences.js';
import { type Purpose, starterOf } from '../../cluster/start.js';
import { type Judged, judgeTrial } from '../../judge/result.js';
import type { Run } from '../../model/result/schema.js';
import { NO_FIXTURES } from '../../plan/fixtures.js';
import { planPage } from '../../plan/plan.js';
import { NO_CLUSTER, type Trial } from '../../plan/trial.js';
import { needsCluster, type Page } from '../../read/reader/example.js';
import { renderPages } from '../../read/render/render.js';
import { defaultJobs, Jobs } from '../../run/jobs.js';
import { schedulersIn } from '../../run/mentions.js';
import type { Observation } from '../../run/observation.js';
import { askerOf } from '../../run/programs/ask.js';
import { runAndLeave, runTrials } from '../../run/run-trials.js';
import { type Prepared, Session } from '../../run/session.js';
import { fixturesFor, requireSound } from './fixtures.js';
import { overridesOf } from './overrides.js';
import { addonsOf } from './own-addons.js';
import { clusterOptionsOf, fixtureFilesOf, type Project } from './project.js';
import { factsOf } from './repository-facts.js';
import { verdictsOf } from './verdicts.js';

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
  /** Whether an interrupted run gives the results that it has, with the rest inconclusive. */
  keepsPartial?: boolean;
  /** A cluster that is the caller's to close, used whatever the project asks for. */
  session?: Session;
}

/** Takes pages through extract, plan, run and judge. Projects with the same environment share a cluster. */
export class Runner {
  /** The full path of each file that a tried page has read. */
  readonly inputs = new Set<string>();
  private current: { key: string; jobs: Jobs } | undefined;
  /** What trials showed in the current environment. */
  private readonly known = new Map<string, Observation>();
  /** Each remembers the answers that it has had. */
  private readonly askers = new WeakMap<Session, ReturnType<typeof askerOf>>();

  constructor(
    readonly task: Task,
    private readonly options: RunnerOptions = {},
  ) {}

  /** Extracts the pages. The cluster starts meanwhile, once it is plain that one is needed. */
  async read(project: Project, extracting: Iterable<Page>): Promise<Page[]> {
    const pages: Page[] = [];
    for (const page of extracting) {
      pages.push(page);
      if (!this.current && page.examples.some(needsCluster)) (await this.jobsFor(project, pages)).first.warmUp();
      // Extraction is synchronous, and the cluster's start needs turns too.
      await yieldTurn();
      this.task.signal.throwIfAborted();
    }
    return pages;
  }

  /** `isWanted` chooses among the trials, going by the ids of their examples. `adjust` may then alter them. */
  async try(
    project: Project,
    pages: Page[],
    isWanted: (ids: string[]) => boolean = () => true,
    adjust: (trial: Trial, all: Trial[]) => Trial = (trial) => trial,
  ): Promise<Tried> {
    for (const path of [...fixtureFilesOf(project), ...pages.flatMap(({ texts }) => [...texts.keys()])])
      this.inputs.add(join(project.root, path));
    const isNeeded = pages.some(({ examples }) => examples.some(needsCluster));
    const jobs = isNeeded ? await this.jobsFor(project, pages) : undefined;
    const fixtures = jobs ? await fixturesFor(project) : NO_FIXTURES;
    const prepared = await jobs?.first.prepare(fixtures);
    requireSound(project, prepared?.problems.filter((problem) => !fixtures.isFetched(problem)) ?? []);
    const snapshot = prepared?.snapshot ?? NO_CLUSTER;
    const guessed = snapshot.discovery.kinds.filter(
      ({ source, crd }) => source === 'project' && fixtures.guessed.has(crd ?? ''),
    );
    const rendered = jobs ? await renderPages(pages, this.askerFor(jobs.first)) : pages;
    const drafts = rendered.flatMap((page) =>
      planPage(page, snapshot)
        .filter(({ stages }) => isWanted(stages.map(({ example }) => example.id)))
        .map((trial) => ({ page, trial })),
    );
    const all = drafts.map(({ trial }) => trial);
    const planned = drafts.map(({ page, trial }) => ({ page, trial: adjust(trial, all) }));
    const repository = factsOf(project.workspace);
    const { judged, observations } = await verdictsOf(planned, {
      observe: async (trials) => {
        for (const trial of trials) this.task.debug?.(describeTrial(trial));
        return jobs && prepared ? this.run(jobs, prepared, trials) : [];
      },
      judge({ page, trial }, observation) {
        const [severities, isProposal] = [project.config.rules ?? {}, project.isProposal(page.path)];
        return judgeTrial(trial, observation, page, snapshot.addons, { severities, isProposal, guessed, repository });
      },
    });
    for (const { result, stack } of judged) if (stack) this.task.debug?.(`${result.id}: ${stack}`);
    return {
      judged,
      observations,
      environment: prepared ? bearingOn(pages, prepared.environment, snapshot.addons) : NO_ENVIRONMENT,
      overrides: overridesOf(project, snapshot.replaced?.names ?? []),
      fixtures: prepared?.key === NO_FIXTURES.key ? undefined : prepared?.key.slice(0, 16),
      warnings: prepared?.problems ?? [],
    };
  }

  private run(jobs: Jobs, prepared: Prepared, trials: Trial[]): Promise<Observation[]> {
    if (this.options.purpose !== 'person')
      return runTrials(jobs, prepared, trials, this.known, this.options.keepsPartial);
    return Promise.all(trials.map((trial) => runAndLeave(jobs.first, trial)));
  }

  askerFor(session: Session): ReturnType<typeof askerOf> {
    const asker = this.askers.get(session) ?? askerOf(session);
    this.askers.set(session, asker);
    return asker;
  }

  async sessionFor(project: Project): Promise<Session> {
    return (await this.jobsFor(project)).first;
  }

  /** Given `pages`, a new cluster starts with only the schedulers that they mention. The rest start on demand. */
  private async jobsFor(project: Project, pages?: Page[]): Promise<Jobs> {
    if (this.options.session) return new Jobs(this.options.session);
    const options = clusterOptionsOf(project);
    const key = JSON.stringify(options);
    if (this.current?.key === key) return this.current.jobs;
    await this.close();
    const addons = await addonsOf(options, this.task);
    const deferredSchedulers = pages && unmentionedSchedulers(pages, addons);
    const sessionFor = (purpose: Purpose): Session =>
      new Session(starterOf({ ...options, deferredSchedulers }, purpose), addons, this.task);
    // The engine's memory and cores may be far fewer than this machine's, and k3s takes minutes to start.
    const wantedFor = (batches: number): number =>
      project.options.jobs ?? (options.env === 'local' ? defaultJobs(batches) : 1);
    const jobs = new Jobs(sessionFor(this.options.purpose ?? 'trials'), wantedFor, () => sessionFor('more-trials'));
    this.current = { key, jobs };
    return jobs;
  }

  restDuring<T>(wait: Promise<T>): Promise<T> {
    return this.current?.jobs.restDuring(wait) ?? wait;
  }

  async close(): Promise<void> {
    await this.current?.jobs.close();
    this.current = undefined;
    this.known.clear();
  }
}

/** The environment, less the absences that no example could notice. */
function bearingOn(pages: Page[], environment: Run['environment'], addons: Addons): Run['environment'] {
  const words: Record<string, string> = Object.assign(
    { ...CORE_ABSENCES },
    ...addons.all.map(({ absences }) => absences),
  );
  const isNamed = (word = ''): boolean =>
    pages.some(({ examples }) => examples.some(({ text }) => text.includes(word)));
  return { ...environment, absent: environment.absent.filter((each) => isNamed(words[each])) };
}

function unmentionedSchedulers(pages: Page[], addons: Addons): string[] {
  const mentioned = schedulersIn(pages.flatMap(({ examples }) => examples.map(({ text }) => text)).join(), addons);
  return addons.schedulers.filter((scheduler) => !mentioned.includes(scheduler)).map(({ name }) => name);
}

/** A plan, for --verbose. */
function describeTrial({ stages }: Trial): string {
  const lines = stages.flatMap(({ example, steps }) => [
    `plan of ${example.id}:`,
    ...steps.map(({ role, call, label, mode }) => `  ${role}: ${call.verb} ${label} (${mode})`),
  ]);
  return lines.join('\n');
}

/** Leaves no cluster behind, however `work` ends. */
export async function withRunner<T>(
  task: Task,
  work: (runner: Runner) => Promise<T>,
  options: RunnerOptions = {},
): Promise<T> {
  const runner = new Runner(task, options);
  try {
    return await work(runner);
  } finally {
    await runner.close();
  }
}
