// A bounded loop above check: edit an overlay, try it, and keep what is proved.

import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/group.js';
import type { Judged } from '../../judge/result.js';
import type { Repair } from '../../model/result/fault.js';
import type { Comparison, Result } from '../../model/result/schema.js';
import { LIMITS } from '../../model/source/limits.js';
import { type Example, manifestsOf, type Page } from '../../read/reader/example.js';
import { overlay, type Workspace } from '../../read/workspace/workspace.js';
import { compare } from '../../report/compare/compare.js';
import { basisOf } from '../check/basis.js';
import { openSite } from '../check/check.js';
import type { Project } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import { Site } from '../check/site.js';
import { toRun, withRevision } from '../check/to-run.js';
import { doubtAbout } from './meaning.js';
import { withRealOutputs } from './outputs.js';
import { flawOfEdit, isSameDocument } from './proof.js';
import { pageWithShiftedRange } from './ranges.js';
import { NoEdit, repairedFile } from './repair.js';
import { userFinder } from './users.js';

/** A scheduler reports one breach at a time, so a queue under two parents can take nine. */
const EDITS_PER_EXAMPLE = 24;

export interface Fixed {
  /** By real path: the bytes that were tried, and those that were proved. */
  files: Map<string, { before: Uint8Array; after: Uint8Array }>;
  comparison: Comparison;
  /** The examples that still fail, and why no edit is offered. */
  unmended: { result: Result; why: string }[];
  /** Whether the project, opened again, still has all that the proof rests on. */
  holdsFor(project: Project): boolean;
}

/** Edited files, and the verdicts with them in place, by page. Edits never add or remove an example. */
interface Draft {
  edits: Map<string, Uint8Array>;
  judged: Map<string, Judged[]>;
  /** The pages that the command does not name, and that were tried since they read an edited file. */
  others: string[];
}

const byPage = (judged: Judged[]): Map<string, Judged[]> => groupBy(judged, ({ result }) => result.page);

export async function fixProject(runner: Runner, given: Project): Promise<Fixed> {
  const project = { ...given, workspace: frozen(given.workspace) };
  const pages = await runner.read(project, openSite(project).pages());
  const usersOf = userFinder(project, pages);
  const basis = basisOf([project], []);
  const first = await runner.try(project, pages);
  let draft: Draft = { edits: new Map(), judged: byPage(first.judged), others: [] };
  const excuses = new Map<string, string>();
  for (const { path } of pages) {
    for (const index of draft.judged.get(path)?.keys() ?? []) {
      if (draft.judged.get(path)?.[index]?.result.status !== 'failed') continue;
      const mended = await fixExample(runner, project, draft, { path, index }, usersOf);
      if (mended instanceof NoEdit) excuses.set(`${index} ${path}`, mended.why);
      else draft = mended;
    }
  }

  for (const { path } of pages) draft = await fixOutputs(runner, project, draft, path);
  const before = withRevision(toRun(first), project, pages);
  const after = { ...before, examples: [...draft.judged.values()].flat().map(({ result }) => result) };
  if (after.revision && draft.edits.size > 0) after.revision = { ...after.revision, dirty: true };
  const original = (path: string): Uint8Array => project.workspace.read(path, LIMITS.fileBytes) ?? new Uint8Array();
  return {
    files: new Map([...draft.edits].map(([path, after]) => [path, { before: original(path), after }])),
    comparison: compare(before, after),
    holdsFor(now) {
      const textsIn = (side: Project): string => {
        const site = new Site(side);
        const paths = new Set([...pages.map(({ path }) => path), ...draft.others]);
        return basisOf(
          [],
          [...paths].map((path) => site.page(path)),
        );
      };
      return basisOf([now], []) === basis && textsIn(now) === textsIn(project);
    },
    unmended: [...draft.judged].flatMap(([path, all]) =>
      all.flatMap(({ result }, index) =>
        result.status === 'failed' ? [{ result, why: excuses.get(`${index} ${path}`) ?? '' }] : [],
      ),
    ),
  };
}

/** The draft with one example mended, or why it cannot be. */
async function fixExample(
  runner: Runner,
  project: Project,
  draft: Draft,
  { path, index }: { path: string; index: number },
  usersOf: (files: Set<string>) => Page[],
): Promise<Draft | NoEdit> {
  const edits = new Map(draft.edits);
  const edited = { ...project, workspace: overlay(project.workspace, edits) };
  const touched = new Set<string>();
  let current = draft.judged.get(path)?.[index];
  let page = new Site(edited).page(path);
  const position = page.examples.findIndex(({ id }) => id === current?.result.id);
  for (let count = 0; current?.result.status !== 'passed'; count++) {
    if (current?.result.status !== 'failed')
      return new NoEdit(`no edit is proved, since with it the example is ${current?.result.status}`);
    const repair = current.faults.find((fault) => fault.repair && !fault.severity)?.repair;
    if (!repair || count === EDITS_PER_EXAMPLE) {
      const why =
        count === 0 ? 'only its author can say what was meant' : 'an edit is not enough, since it then fails again';
      return new NoEdit(`${why}: ${current.faults[0]?.message}`);
    }
    const doubt = doubtAbout(repair, ownerOf(repair, page) ?? (page.examples[position] as Example));
    if (doubt) return new NoEdit(doubt);
    const bytes = repairedFile(edited.workspace, repair);
    if (bytes instanceof NoEdit) return bytes;
    const file = project.workspace.resolve(repair.manifest.snippet.file).real;
    edits.set(file, bytes);
    touched.add(file);
    const shifted = pageWithShiftedRange(usersOf(touched), file, project.workspace, edited.workspace);
    if (shifted) return new NoEdit(`its edit would change which lines of ${file} the page ${shifted.path} shows`);

    const next = new Site(edited).page(path);
    const flaw = flawOfEdit(repair, page, next);
    if (flaw) return new NoEdit(flaw);
    page = next;
    const example = page.examples[position];
    const { judged } = await runner.try(edited, [page], (ids) => ids.includes(example?.id ?? ''));
    current = judged.find(({ result }) => result.id === example?.id);
  }

  const users = usersOf(touched).map((each) => each.path);
  const others = users.filter((each) => !draft.judged.has(each));
  const before = new Map([...draft.judged, ...byPage(await tryUnder(runner, project, draft.edits, others))]);
  const retried = byPage(await tryUnder(runner, project, edits, users));
  for (const user of users) {
    const harmed = before.get(user)?.find(({ result }, place) => isHarmed(result, retried.get(user)?.[place]?.result));
    if (harmed) return new NoEdit(`its edit would break ${harmed.result.id}`);
  }
  const named = [...retried].filter(([each]) => draft.judged.has(each));
  return { edits, judged: new Map([...draft.judged, ...named]), others: [...draft.others, ...others] };
}

async function tryUnder(runner: Runner, project: Project, edits: Draft['edits'], paths: string[]): Promise<Judged[]> {
  const site = new Site({ ...project, workspace: overlay(project.workspace, edits) });
  const pages = paths.map((path) => site.page(path));
  return (await runner.try(site.project, pages)).judged;
}

/** The draft with a page's stale outputs rewritten, if the page then has fewer warnings and the same examples. */
async function fixOutputs(runner: Runner, project: Project, draft: Draft, path: string): Promise<Draft> {
  const before = draft.judged.get(path) ?? [];
  const bytes = withRealOutputs(overlay(project.workspace, draft.edits), path, before);
  if (!bytes) return draft;
  const edits = new Map(draft.edits).set(project.workspace.resolve(path).real, bytes);
  const judged = await tryUnder(runner, project, edits, [path]);
  const [old = [], next = []] = [before, judged].map((all) =>
    all.map(({ result: { status, text } }) => [status, text]),
  );
  const faultsIn = (all: Judged[]): number => all.flatMap(({ faults }) => faults).length;
  const isProved = isDeepStrictEqual(old, next) && faultsIn(judged) < faultsIn(before);
  return isProved ? { ...draft, edits, judged: new Map(draft.judged).set(path, judged) } : draft;
}

/** The example that first shows the manifest, which may be another than the one that fails by it. */
function ownerOf({ manifest }: Repair, { examples }: Page): Example | undefined {
  return examples.find((example) => manifestsOf(example).some((each) => isSameDocument(each, manifest)));
}

function isHarmed(before: Result, after: Result | undefined): boolean {
  if (!after || after.status === 'inconclusive') return true;
  return before.status === 'passed'
    ? after.status !== 'passed'
    : before.status !== 'failed' && after.status === 'failed';
}

/** Each file as it was first read, so that a save in the meantime cannot slip into an edit. */
function frozen(workspace: Workspace): Workspace {
  const seen = new Map<string, Uint8Array>();
  const remembering = overlay(workspace, seen);
  return {
    ...remembering,
    read(path, maxBytes) {
      const bytes = remembering.read(path, maxBytes);
      if (bytes) seen.set(workspace.resolve(path).real, bytes);
      return bytes;
    },
  };
}
