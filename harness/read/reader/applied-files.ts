import { posix } from 'node:path';
import { didYouMean } from '../../base/typos.js';
import { kindOf } from '../../model/kube/objects.js';
import { type Place, type Snippet, textOf, wholeFile } from '../../model/source/snippet.js';
import type { Inputs } from '../workspace/inputs.js';
import { Unreadable, type Workspace } from '../workspace/workspace.js';
import { type Content, emptyContent, faulty, joinContents, type Placed, skipped } from './example.js';
import { isUrl, type PageFiles } from './files.js';
import { PLACEHOLDER } from './placeholders.js';
import { installed, isFetchable, type RemoteFile, unpinned } from './remote.js';
import { type Saved, type SavedFiles, UNNAMED_FILE } from './saved.js';
import type { WorkingFolder } from './shell/folder.js';
import type { Kubeconfig } from './shell/kubeconfig.js';
import type { Variables } from './shell/variables.js';
import { type Reading, readYaml } from './yaml/read.js';

/** What a page has shown so far, and what it can read. */
export interface Surroundings {
  files: PageFiles;
  saved: SavedFiles;
  folder: WorkingFolder;
  pageText: string;
  variables: Variables;
  kubeconfig: Kubeconfig;
  /** The targets of the page's links. */
  links: string[];
  /** Whether this is a bug report, where YAML stands among logs and output is meant to be tried. */
  pasted: boolean;
  /** Whether YAML and commands need no fence. */
  unfenced: boolean;
  workspace: Workspace;
  pinned: ReadonlyMap<string, RemoteFile>;
  /** The URLs that the page has applied so far, and that lead out of the repository. */
  urls: string[];
  /** The same for the charts that it has installed. */
  charts: string[];
  kustomizations: string[];
  /** The Helm repositories that the page adds, by the names that it gives them. */
  repositories: ReadonlyMap<string, string>;
  inputs: Inputs;
  /** Where the repository's charts are. */
  chartFolders(): string[];
  /** The commands of the present block that change nothing. They are checked, but the block is not known by them. */
  asides: Placed[];
}

/** Runs `read`, and turns a file that is off limits into a skip or a fault. */
export function guarded(place: Place, read: () => Content): Content {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    if (error.code === 'OUTSIDE_ROOT') return skipped('', 'outside-root', error.message);
    if (error.code === 'WITHHELD') return skipped('', 'ignored-file', error.message);
    if (error.code === 'TOO_LARGE') return skipped('', 'too-large', error.message);
    return faulty('', { rule: 'file-unreadable', message: error.message, place });
  }
}

export function readFile(file: Snippet, reading: Reading): Content {
  return { ...readYaml(file, { ...reading, inFile: true }), files: [file.file] };
}

/** Text that the command at `place` is given: the page's own, or a file's, such as a template that sed has filled in. */
export function readSnippet(snippet: Snippet, reading: Reading, place: Place): Content {
  return snippet.file === place.file ? readYaml(snippet, { ...reading, inFile: false }) : readFile(snippet, reading);
}

/** What `kubectl … -f reference` would read. */
export function readReference(
  written: string,
  reading: Reading & { recursive?: boolean },
  place: Place,
  around: Surroundings,
): Content {
  const { files, saved, links, folder } = around;
  const reference = folder.locate(written);
  return guarded(place, () => {
    const candidates = files.candidates(reference);
    if (candidates.length === 0 && isFetchable(reference) && !PLACEHOLDER.test(reference))
      return readRemote(reference, reading, place, around);
    const known = isUrl(reference) ? undefined : saved.find(reference);
    const afterCd = folder.candidates(written);
    // The reader may be in another folder, from which the path leads to a file that the page links to.
    const isMeant = (link: string): boolean => !known && link.endsWith(`/${posix.normalize(reference)}`);
    const linked = links.filter(isMeant).flatMap((link) => files.candidates(link));
    const file = known?.isCertain ? undefined : files.open([...afterCd, ...linked]);
    const ignored = file && !known && linked.length === 0 && folder.ignoredFor(written, file.file);
    if (ignored) {
      const message = `\`${written}\` does not exist in \`${ignored}\`, where an earlier \`cd\` has led`;
      return faulty('', { rule: 'file-missing', message, place });
    }
    if (file) return readFile(file, reading);
    if (known) return readSaved(known, reference, reading, place, around);
    const inFolder = files.filesIn(afterCd, reading.recursive ?? false) ?? [];
    if (inFolder.length > 0) {
      const readOne = (path: string): Content[] => {
        const name = posix.join(reference, posix.basename(path));
        const edited = saved.find(name);
        if (edited?.isCertain) return [readSaved(edited, name, reading, place, around)];
        return [files.open([path]) ?? []].flat().map((each) => readFile(each, reading));
      };
      return joinContents(inFolder.flatMap(readOne));
    }
    const left = !folder.isElsewhere() && reference !== written && files.open(files.candidates(written));
    if (left) {
      const message = `\`${reference}\` does not exist: the block's \`cd\` has left the folder from which \`${written}\` is found`;
      return faulty('', { rule: 'file-missing', message, place });
    }
    const absent = missing(reference, candidates, place, files, links);
    const isReaders = absent.skip?.code === 'readers-file' || UNNAMED_FILE.test(reference);
    return isReaders ? (meantBy(reference, reading, place, around) ?? absent) : absent;
  });
}

function readRemote(url: string, reading: Reading, place: Place, { pinned, urls, files }: Surroundings): Content {
  urls.push(url);
  const file = pinned.get(url);
  switch (file?.is) {
    case undefined:
    case 'chart':
    case 'folder':
      return { ...emptyContent(''), skip: unpinned(url) };
    case 'absent':
      return faulty('', { rule: 'file-missing', message: `${url} gave "not found" when the lock was written`, place });
    case 'install':
      return installed(url);
    case 'text':
      files.charge(file.text);
      files.texts.set(url, file.text);
      return { ...readFile(wholeFile(url, file.text), reading), files: [] };
  }
}

function readSaved(saved: Saved, reference: string, reading: Reading, place: Place, { files }: Surroundings): Content {
  const { snippet, isCertain } = saved;
  if (!snippet) return skipped('', 'unsupported-command', `a program writes ${reference}, and no shell is run`);
  files.charge(textOf(snippet));
  saved.isPatch ||= reading.verb === 'show';
  const content = readSnippet(snippet, reading, place);
  const isPiece = content.actions.some((action) => !kindOf(action.manifest.value));
  // "Add this to pod.yaml" names the file, and shows only a piece of it.
  return isPiece && !isCertain && reading.verb !== 'show'
    ? skipped('', 'excerpt', `the page shows only a piece of ${reference}`)
    : content;
}

/** For a file that is nowhere under its name: the one that the page saved in another letter case, or the block above. */
function meantBy(reference: string, reading: Reading, place: Place, around: Surroundings): Content | undefined {
  const name = around.saved.otherCaseOf(reference);
  const message = `\`${reference}\` does not exist: the page saved \`${name}\`, and on Linux letter case counts`;
  if (name) return faulty('', { rule: 'file-missing', message, place });
  const above = around.saved.tieToLast(reference);
  return above && { ...readSaved(above, reference, reading, place, around), isFileGuessed: true };
}

/** A missing file is the page's fault only with a sign that the repository was meant to have it. */
function missing(reference: string, candidates: string[], place: Place, files: PageFiles, links: string[]): Content {
  if (PLACEHOLDER.test(reference)) return skipped('', 'sketch', `${reference} has a placeholder`);
  if (/[*?]|\{.*,/.test(reference) && !isUrl(reference))
    return skipped('', 'unsupported-command', `${reference} is a pattern for the shell`);
  if (candidates.length === 0) {
    if (isUrl(reference)) return { ...emptyContent(''), skip: unpinned(reference) };
    return skipped('', 'outside-root', `${reference} is outside the root, so it is not read`);
  }
  const lookalike = files.lookalike(candidates);
  const isLinked = links.some((link) => files.candidates(link)[0] === candidates[0]);
  const inKnownFolder =
    posix.dirname(posix.normalize(reference)) !== '.' &&
    candidates.some((path) => files.hasManifests(posix.dirname(path)));
  if (!lookalike && !isLinked && !inKnownFolder && !isUrl(reference)) {
    return skipped('', 'readers-file', `${reference} is not in the repository, and may be the reader's own file`);
  }
  const path = candidates.find((each) => files.hasManifests(posix.dirname(each))) ?? candidates[0];
  const message = `\`${path}\` does not exist${didYouMean(lookalike)}`;
  return faulty('', { rule: 'file-missing', message, place });
}
