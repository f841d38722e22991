import { InputError } from '../../base/errors.js';
import { LIMITS } from '../../model/source/limits.js';
import { placeAt, type Snippet, textOf, wholeFile } from '../../model/source/snippet.js';
import { readMkdocsSettings, withPlainDelimiters } from '../page/dialects/mkdocs-settings.js';
import { mentionsIn } from '../page/hints.js';
import { withoutPasteMarks } from '../page/paste-marks.js';
import { isAsciiDoc, isManifestFile, isRst } from '../workspace/file-types.js';
import { Inputs } from '../workspace/inputs.js';
import { readText, type Workspace } from '../workspace/workspace.js';
import { readFile, type Surroundings } from './applied-files.js';
import type { Example, Page } from './example.js';
import { skipped } from './example.js';
import { PageFiles } from './files.js';
import { chartFoldersIn } from './helm/charts.js';
import { repositoriesIn } from './helm/published.js';
import { linkedManifests, linksIn } from './links.js';
import { examplesOf, overLimit, type UnnamedExample } from './page-examples.js';
import type { RemoteFile } from './remote.js';
import { withRoles } from './role.js';
import { SavedFiles } from './saved.js';
import { WorkingFolder } from './shell/folder.js';
import { Kubeconfig } from './shell/kubeconfig.js';
import { withPageContext } from './shell/page-context.js';
import { Variables } from './shell/variables.js';
import { entriesIn, TOO_MANY_ENTRIES } from './yaml/entries.js';

export interface ExtractOptions {
  /** From the start of a URL to the folder that it is published from. */
  urls?: Record<string, string>;
  /** Read the page as a bug report: YAML needs no fence, and server output is tried. */
  pasted?: boolean;
  /** Whether the command names this very file. If it has no fence at all, it is then read as notes, which need none. */
  isNamed?: boolean;
  pinned?: ReadonlyMap<string, RemoteFile>;
  /** Words that the site uses as placeholders. */
  placeholders?: string[];
}

/** Most pages have none of these, and need no parsing. */
const SIGN_OF_EXAMPLES = /apiVersion|kubectl|helm |docprobe|ya?ml|json|```|~~~|-8<-|::|<<</i;

/** The examples of a docs page, or a YAML file as one example. It needs no cluster. */
export function extractPage(files: Workspace, path: string, options: ExtractOptions = {}): Page {
  const { pasted = false, placeholders } = options;
  const inputs = new Inputs();
  const workspace = inputs.record(files);
  const isFile = isManifestFile(path) && !pasted;
  const text = readPage(workspace, path, pasted);
  const isDocs = !isFile && !pasted && SIGN_OF_EXAMPLES.test(text);
  const mkdocs = isDocs ? readMkdocsSettings(workspace, path) : undefined;
  const source = wholeFile(path, pasted ? withoutPasteMarks(text) : withPlainDelimiters(text, mkdocs));
  const around = surroundingsOf(source, files, inputs, { ...options, includeFolders: mkdocs?.includeFolders });
  const found = isDocs || pasted ? withPageContext(examplesOf(source, around, placeholders), source, around) : [];
  const examples = withIds(isFile ? [wholeFileExample(source, placeholders)] : found);
  const linked = examples.length > 0 ? linkedManifests(source, around) : [];
  const { texts, ranges } = around.files;
  const mentions = mentionsIn(examples.length > 0 ? text : '');
  return {
    path,
    isPasted: pasted,
    emptySince: around.kubeconfig.emptySince,
    examples,
    mentions,
    linked,
    texts: texts.set(path, text),
    inputs,
    ranges,
    urls: around.urls,
    charts: around.charts,
    kustomizations: around.kustomizations,
  };
}

/** What a reader has before the first line of a page. */
export function surroundingsOf(
  source: Snippet,
  repository: Workspace,
  inputs: Inputs,
  options: ExtractOptions & { includeFolders?: string[] },
): Surroundings {
  const { urls = {}, pasted = false, includeFolders } = options;
  const [path, text, workspace] = [source.file, textOf(source), inputs.record(repository)];
  const files = new PageFiles(workspace, path, urls, includeFolders);
  return {
    files,
    saved: new SavedFiles(),
    folder: new WorkingFolder(files),
    pageText: text,
    variables: new Variables(text),
    kubeconfig: new Kubeconfig(),
    links: isManifestFile(path) && !pasted ? [] : linksIn(text),
    pasted,
    unfenced: pasted || (Boolean(options.isNamed) && !isRst(path) && !isAsciiDoc(path) && !/```|~~~/.test(text)),
    workspace,
    inputs,
    chartFolders: () => chartFoldersIn(repository),
    pinned: options.pinned ?? new Map(),
    urls: [],
    charts: [],
    kustomizations: [],
    repositories: repositoriesIn(text),
    asides: [],
  };
}

export function readPage(workspace: Workspace, path: string, pasted = false): string {
  const text = readText(workspace, path, isManifestFile(path) && !pasted ? LIMITS.fileBytes : LIMITS.pageBytes);
  if (text === undefined) throw new InputError('NO_SUCH_PAGE', `${path} does not exist. Check the path.`);
  if (text.length > LIMITS.yamlEntries && entriesIn(text) > LIMITS.yamlEntries) throw overLimit(path, TOO_MANY_ENTRIES);
  return text;
}

/** A page with one example, which says why it has no others. */
export function unreadPage(path: string, message: string): Page {
  const examples = withIds([
    { ...wholeFileExample(wholeFile(path, ''), []), ...skipped('', 'page-unreadable', message) },
  ]);
  return { path, examples, mentions: mentionsIn(''), linked: [], texts: new Map(), inputs: new Inputs(), ranges: [] };
}

function wholeFileExample(source: Snippet, placeholders: string[] | undefined): UnnamedExample {
  const evidence = { patches: new Set<Snippet>(), mutators: [], isPasted: false, placeholders };
  const content = { ...withRoles(readFile(source, { verb: 'show' }), evidence), files: [] };
  return {
    ...content,
    place: placeAt(source, 0),
    heading: '',
    blockLine: 1,
    source,
    directives: { needs: [], expect: [] },
  };
}

function withIds(examples: UnnamedExample[]): Example[] {
  const counts = new Map<number, number>();
  return examples.map((example) => {
    const { file, line } = example.place;
    const count = (counts.get(line) ?? 0) + 1;
    counts.set(line, count);
    return { ...example, id: `${file}:${line}${count > 1 ? `#${count}` : ''}` };
  });
}
