// Delta debugging on one cluster: a part stays out only if the same workload still gets the same answer.
import { InputError } from '../../../base/errors.js';
import type { Fields } from '../../../base/json.js';
import { at } from '../../../base/json.js';
import type { Task } from '../../../base/task.js';
import { digestOf } from '../../../cluster/addon-spec.js';
import { refOf } from '../../../model/kube/discovery.js';
import { keyOf, kindOf, nameOf, OWN_PREFIX } from '../../../model/kube/objects.js';
import { isNode } from '../../../plan/nodes/stub-nodes.js';
import { isWrite } from '../../../plan/trial.js';
import { extractPage } from '../../../read/reader/extract.js';
import { overlay } from '../../../read/workspace/workspace.js';
import type { Observed } from '../../../run/observation.js';
import { fixturesFor } from '../../check/fixtures.js';
import type { Project } from '../../check/project.js';
import { type Runner, withRunner } from '../../check/runner.js';
import type { Reproduction } from '../repro.js';
import { essentialsOf } from '../scene.js';
import { answerTo, type Case, gistOf, wordsOf } from './answer.js';
import {
  fieldsOf,
  guesses,
  inOneNamespace,
  onOneNode,
  withMergedPods,
  without,
  withoutFields,
  withoutGroups,
  withoutUnreferred,
} from './cuts.js';
import { minimalPage } from './minimal-page.js';
import { renamed, withNames } from './rename.js';

export interface Shrunk {
  page: string;
  count: number;
  isProved: boolean;
}

/** If the task is stopped, it resolves to the smallest case so far. */
export async function shrink(reproduction: Reproduction, project: Project, task: Task): Promise<Shrunk> {
  const { addons, run } = reproduction;
  const { whole, words } = caseOf(reproduction);
  let installed: string[] = [];
  const search = new Search(whole, words, task);
  const resultWith = (isProved: boolean, said?: string): Shrunk => {
    const { objects, names } = renamed(search.best, installed, addons);
    const page = minimalPage(objects, said ?? withNames(search.words, names), run.environment, addons, isProved);
    return { page, count: objects.length, isProved };
  };
  try {
    return await withRunner(task, async (runner) => {
      const session = await runner.sessionFor(project);
      const { snapshot } = await session.prepare(await fixturesFor(project));
      installed = snapshot.objects.filter((each) => !isNode(each)).map(nameOf);
      await search.run((objects) => answerTo(objects, session));

      task.progress('Proving the smallest case under its new names');
      const { objects, names } = renamed(search.best, installed, addons);
      const said = await answerTo(objects, session);
      if (said === undefined || gistOf(said) !== gistOf(withNames(words, names))) return resultWith(false);
      return (await passes(resultWith(true, said).page, project, runner))
        ? resultWith(true, said)
        : resultWith(false, said);
    });
  } catch (error) {
    if (task.signal.aborted) return resultWith(false);
    throw error;
  }
}

/** All that the reproduction sent, up to the first workload that waits. Nodes are taken as its commands left them. */
function caseOf({ loaded, sent, objects: live, states, addons }: Reproduction): { whole: Case; words: string } {
  const waiting = states.find(({ phase }) => phase === 'blocked') as Observed;
  const written = sent.flatMap(({ call, isDryRun }) =>
    isWrite(call) && !isDryRun && !isNode(call.object) ? [call.object] : [],
  );
  const nodes = live
    .filter(isNode)
    .map((node) => JSON.parse(JSON.stringify(essentialsOf(node, addons)).replaceAll(OWN_PREFIX, '')));
  const isBare = (object: Fields): boolean => kindOf(object) === 'Namespace' && !at(object, 'metadata', 'labels');
  const byKey = new Map(
    [...nodes, ...loaded, ...written].filter((each) => !isBare(each)).map((each) => [keyOf(refOf(each)), each]),
  );
  const target = byKey.get(keyOf(refOf(waiting.object)));
  if (!target)
    throw new InputError(
      'NOTHING_TO_TRY',
      'the workload that waits has a generated name. Give it a name, and run repro again.',
    );
  return { whole: [...[...byKey.values()].filter((each) => each !== target), target], words: wordsOf(waiting) };
}

class Search {
  private readonly gist: string;
  private ask: (objects: Case) => Promise<string | undefined> = async () => undefined;
  private readonly tried = new Set<string>();

  constructor(
    public best: Case,
    public words: string,
    private readonly task: Task,
  ) {
    this.gist = gistOf(words);
  }

  async run(ask: Search['ask']): Promise<void> {
    this.ask = ask;
    for (const guess of guesses(this.best)) if (await this.take(guess)) break;
    for (const cut of [withoutGroups, withoutUnreferred]) await this.take(cut(this.best));
    await this.cutAway(this.best.slice(0, -1), (objects) => without(this.best, new Set(objects)));
    await this.gather();
    await this.cutAway(fieldsOf(this.best), (fields) => withoutFields(this.best, fields));
    // With fewer fields, more pods are alike.
    await this.gather();
  }

  private async gather(): Promise<void> {
    for (const cut of [onOneNode, inOneNamespace, withMergedPods, withoutUnreferred]) await this.take(cut(this.best));
  }

  /** Tries to do without all of `parts`, and else without each half. */
  private async cutAway<T>(parts: T[], less: (parts: T[]) => Case): Promise<void> {
    if (parts.length === 0 || (await this.take(less(parts))) || parts.length === 1) return;
    const half = Math.ceil(parts.length / 2);
    await this.cutAway(parts.slice(half), less);
    await this.cutAway(parts.slice(0, half), less);
  }

  private async take(candidate: Case): Promise<boolean> {
    const key = digestOf(candidate);
    if (key === digestOf(this.best)) return true;
    if (this.tried.has(key) || !candidate.some(isNode)) return false;
    this.tried.add(key);
    this.task.progress(`Shrinking: ${this.best.length} objects are left, after ${this.tried.size} tries`);
    const words = await this.ask(candidate);
    if (words === undefined || gistOf(words) !== this.gist) return false;
    [this.best, this.words] = [candidate, words];
    return true;
  }
}

async function passes(text: string, project: Project, runner: Runner): Promise<boolean> {
  const page = extractPage(overlay(project.workspace, new Map([['minimal.md', Buffer.from(text)]])), 'minimal.md');
  return (await runner.try(project, [page])).judged.every(({ result }) => result.status === 'passed');
}
