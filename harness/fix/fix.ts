// A bounded loop above check: edit an overlay, try it, and keep what is proved.
import { openSite } from '../check/check.js';
import type { Project } from '../check/project.js';
import type { Runner } from '../check/runner.js';
import { attempt, Site } from '../check/site.js';
import { toRun, withRevision } from '../check/to-run.js';
import { compare } from '../compare/compare.js';
import { groupBy } from '../data/group.js';
import { type Page, trialsIn } from '../extract/example.js';
import type { Judged } from '../judge/result.js';
import type { Comparison, Result } from '../result/schema.js';
import { InputError } from '../runtime/errors.js';
import { LIMITS } from '../source/limits.js';
import { isDocsPage } from '../workspace/file-types.js';
import { overlay, type Workspace } from '../workspace/workspace.js';
import { pageWithShiftedRange } from './ranges.js';
import { NoEdit, repairedFile } from './repair.js';

/** A scheduler reports one breach at a time, so a queue under two parents can take nine. */
const EDITS_PER_EXAMPLE = 24;

export interface Fixed {
  /** By real path: the bytes that were tried, and those that were proved. */
  files: Map<string, { before: Uint8Array; after: Uint8Array }>;
  comparison: Comparison;
  /** The examples that still fail, and why no edit is offered. */
  unmended: { result: Result; why: string }[];
}

/** Edited files, and the verdicts with them in place, by page. Edits never add or remove an example. */
interface Draft {
  edits: Map<string, Uint8Array>;
  pages: Page[];
  judged: Map<string, Judged[]>;
}

const byPage = (judged: Judged[]): Map<string, Judged[]> => groupBy(judged, ({ result }) => result.page);

export async function fixProject(runner: Runner, given: Project): Promise<Fixed> {
  const project = { ...given, workspace: frozen(given.workspace) };
  const pages = await runner.read(project, openSite(project).pages());
  const including = rangeFinder(project, pages);
  const first = await runner.try(project, pages);
  let draft: Draft = { edits: new Map(), pages, judged: byPage(first.judged) };
  const excuses = new Map<string, string>();
  for (const { path, examples } of pages) {
    for (const index of examples.keys()) {
      if (draft.judged.get(path)?.[index]?.result.status !== 'failed') continue;
      const mended = await fixExample(runner, project, draft, { path, index }, including);
      if (mended instanceof NoEdit) excuses.set(`${index} ${path}`, mended.why);
      else draft = mended;
    }
  }

  const before = withRevision(toRun(first), project, pages);
  const after = { ...before, examples: [...draft.judged.values()].flat().map(({ result }) => result) };
  if (after.revision && draft.edits.size > 0) after.revision = { ...after.revision, dirty: true };
  const original = (path: string): Uint8Array => project.workspace.read(path, LIMITS.fileBytes) ?? new Uint8Array();
  return {
    files: new Map([...draft.edits].map(([path, after]) => [path, { before: original(path), after }])),
    comparison: compare(before, after),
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
  including: () => Page[],
): Promise<Draft | NoEdit> {
  const edits = new Map(draft.edits);
  const edited = { ...project, workspace: overlay(project.workspace, edits) };
  const touched = new Set<string>();
  let current = draft.judged.get(path)?.[index];
  for (let count = 0; current?.result.status !== 'passed'; count++) {
    if (current?.result.status !== 'failed')
      return new NoEdit(`no edit is proved, since with it the example is ${current?.result.status}`);
    const repair = current.faults.find((fault) => fault.repair && !fault.severity)?.repair;
    if (!repair || count === EDITS_PER_EXAMPLE) {
      const why =
        count === 0 ? 'only its author can say what was meant' : 'an edit is not enough, since it then fails again';
      return new NoEdit(`${why}: ${current.faults[0]?.message}`);
    }
    const bytes = repairedFile(edited.workspace, repair);
    if (bytes instanceof NoEdit) return bytes;
    const file = project.workspace.resolve(repair.manifest.snippet.file).real;
    edits.set(file, bytes);
    touched.add(file);
    const shifted = pageWithShiftedRange(including(), file, project.workspace, edited.workspace);
    if (shifted) return new NoEdit(`its edit would change which lines of ${file} the page ${shifted.path} shows`);

    const pages = [new Site(edited).page(path)];
    const example = pages[0]?.examples[index];
    const trial = trialsIn(pages[0]?.examples ?? []).find((examples) => example && examples.includes(example));
    const { judged } = await runner.try(edited, pages, (id) => id === trial?.[0]?.id);
    current = judged.find(({ result }) => result.id === example?.id);
  }

  const site = new Site(edited);
  const affected = draft.pages.filter(({ inputs }) => inputs.includeAny(touched)).map((page) => site.page(page.path));
  const retried = byPage((await runner.try(edited, affected)).judged);
  for (const [page, all] of retried) {
    const old = draft.judged.get(page) ?? [];
    const harmed = old.find(({ result }, position) => isHarmed(result, all[position]?.result));
    if (harmed) return new NoEdit(`its edit would break ${harmed.result.id}`);
  }
  return { edits, pages: draft.pages, judged: new Map([...draft.judged, ...retried]) };
}

/** The pages that include some lines of a file. Every page of the root counts, whether or not the command names it. */
function rangeFinder(project: Project, named: Page[]): () => Page[] {
  let found: Page[] | undefined;
  return () => {
    if (found) return found;
    const whole = new Site({ ...project, targets: ['.'], isExcluded: () => false });
    const others = [...whole.listing.pages].filter(isDocsPage).map((path) => attempt(() => whole.page(path)));
    found = [...named, ...others].filter(
      (page): page is Page => !(page instanceof InputError) && page.ranges.length > 0,
    );
    return found;
  };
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
