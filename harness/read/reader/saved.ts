// The files that a reader has made by following the page. Nothing is written: commands find them here by name.
import { posix } from 'node:path';
import { type Snippet, textOf } from '../../model/source/snippet.js';
import { says } from '../page/hints.js';
import { hasObject } from './yaml/shape.js';

export interface Saved {
  /** Absent when a program makes the file. */
  snippet?: Snippet;
  /** The paths that the page gives it. */
  names: string[];
  /** Whether the page surely makes this file, which then hides any of that name in the repository. */
  isCertain: boolean;
  /** Whether a command sends it as a patch. */
  isPatch?: boolean;
}

/** A file that the reader names as they like, such as `<filename>.yaml`. */
export const UNNAMED_FILE = /^<[\w -]+>\.ya?ml$/;

const fileNamesIn = (text: string): string[] =>
  text.match(/(?<![\p{L}\p{M}\p{N}_.-])[\p{L}\p{M}\p{N}_.-]+\.(?:ya?ml|json)\b/giu) ?? [];

/** Chinese and Japanese put no space between a word and a file's name. */
const endsWithName = (written: string, name: string): boolean =>
  written.endsWith(name) && /(?:^|[/\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])$/u.test(written.slice(0, -name.length));

export class SavedFiles {
  private readonly files: Saved[] = [];
  /** The sentences before the present block that name a file for it. */
  private naming: string[] = [];
  /** How many files there were before the previous block, and before the present one. */
  private counts = [0, 0];
  private isReadersOwn = false;

  /** Reads the prose before a block. "Save the above as x.yaml" is about the block before that. */
  noteProse(prose: string, isBeforeYaml: boolean): void {
    const sentences = prose.split(/(?<=[.!?])\s|[。！]|(?<=:)\n/).filter((each) => fileNamesIn(each).length > 0);
    const previous = this.files.at(-1);
    this.counts = [this.counts[1] ?? 0, this.files.length];
    this.isReadersOwn = says('readersOwn', prose);
    const isAboutPrevious = (sentence: string, index: number): boolean =>
      (says('saves', sentence) || says('maySave', sentence)) &&
      !says('looksAhead', sentence) &&
      (says('looksBack', sentence) ||
        (previous?.names.length === 0 &&
          (!isBeforeYaml || index < sentences.length - 1) &&
          !sentence.includes(' own ')));
    const back = sentences.filter(isAboutPrevious);
    previous?.names.push(...back.flatMap(fileNamesIn));
    // An unlabelled block may be YAML too, so only a plain look back is kept from it.
    this.naming = sentences.filter((each) => !back.includes(each) || !(isBeforeYaml || says('looksBack', each)));
  }

  /** A block of YAML, named by `titles` (its fence's, or its first comments) or by the prose before it. */
  addShown(snippet: Snippet, titles: string[]): void {
    const saving = this.naming.findLast((sentence) => says('saves', sentence));
    const titled = titles.flatMap((title) => fileNamesIn(title.slice(0, 500)));
    const names = [...titled, ...(saving ? [saving] : this.naming).flatMap(fileNamesIn)];
    this.files.push({ snippet, names, isCertain: saving !== undefined && new Set(names).size === 1 });
  }

  add(path: string, snippet: Snippet | undefined, isCertain: boolean): void {
    this.files.push({ snippet, names: [posix.normalize(path)], isCertain });
  }

  /** The latest file of this path or, since a page is loose about folders, of this name. */
  find(reference: string): Saved | undefined {
    const [path, name] = [posix.normalize(reference), posix.basename(reference)];
    const named = this.files.filter(({ names }) => names.some((each) => endsWithName(each, name)));
    const exact = named.findLast(({ names }) => names.includes(path) || !names.some((each) => each.includes('/')));
    const found = exact ?? named.at(-1);
    // `examples/pod.yaml` may well be the repository's, though the reader has a pod.yaml too.
    if (found?.isCertain && path.includes('/') && !found.names.includes(path)) return { ...found, isCertain: false };
    return found;
  }

  /** The name under which the page has the reader save this file, if only its letter case differs. */
  otherCaseOf(reference: string): string | undefined {
    const name = posix.basename(reference).toLowerCase();
    return this.files.flatMap(({ names }) => names).findLast((each) => posix.basename(each).toLowerCase() === name);
  }

  /**
   * The last manifest that the page showed, for a command that names a file found nowhere else. It must have no name yet,
   * and stand just above the command or have an object that the file is named after.
   */
  tieToLast(reference: string): Saved | undefined {
    const last = this.files.at(-1);
    const text = last?.snippet && last.names.length === 0 ? textOf(last.snippet) : '';
    if (!last || !hasObject(text) || !/\.(?:ya?ml|json)$/.test(reference)) return undefined;
    const plain = (word: string): string => word.toLowerCase().replace(/[-_.]/g, '');
    const stem = plain(posix.parse(reference).name);
    const words = [...text.matchAll(/^(?:kind| {1,4}name): *["']?([\w.-]+)/gm)].map(([, word = '']) => plain(word));
    const isJustAbove = this.files.length > (this.counts[0] ?? 0) && !this.isReadersOwn;
    if (!isJustAbove && !words.includes(stem)) return undefined;
    // The page uses such a name again for other files.
    if (!UNNAMED_FILE.test(reference)) last.names.push(posix.normalize(reference));
    return last;
  }

  staticPods(): Set<Snippet> {
    const isForKubelet = (name: string): boolean => /\/(?:kubernetes\/|pod-)manifests\/[^/]+$/.test(name);
    return new Set(this.files.flatMap(({ snippet, names }) => (snippet && names.some(isForKubelet) ? [snippet] : [])));
  }

  patches(): Set<Snippet> {
    return new Set(this.files.flatMap(({ snippet, isPatch }) => (isPatch && snippet ? [snippet] : [])));
  }
}
