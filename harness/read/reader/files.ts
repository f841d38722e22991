import { posix } from 'node:path';
import { isTypo } from '../../base/typos.js';
import { LIMITS } from '../../model/source/limits.js';
import { type Snippet, wholeFile } from '../../model/source/snippet.js';
import type { Include } from '../page/dialects/dialect.js';
import { isManifestFile, isYaml } from '../workspace/file-types.js';
import { globMatcher } from '../workspace/patterns.js';
import {
  ancestorsOf,
  type FolderEntry,
  inside,
  readText,
  typeAt,
  Unreadable,
  type Workspace,
} from '../workspace/workspace.js';
import type { Page } from './example.js';
import { entriesIn, TOO_MANY_ENTRIES } from './yaml/entries.js';

export const isUrl = (reference: string): boolean => /^[a-z][a-z+]*:\/\//i.test(reference);

/** Finds and reads the files that one page names. */
export class PageFiles {
  readonly texts = new Map<string, string>();
  readonly ranges: Page['ranges'] = [];
  /** A page may name thousands of missing files in one large folder. */
  private readonly listings = new Map<string, FolderEntry[]>();
  private readonly lookalikes = new Map<string, string | undefined>();
  private reads = 0;
  private characters = 0;
  private entries = 0;

  /** `urls` maps the start of a URL to the folder that it is published from. */
  constructor(
    private readonly workspace: Workspace,
    private readonly page: string,
    private readonly urls: Record<string, string>,
    private readonly includeFolders: string[] = [],
  ) {}

  /** Where a command's or link's path may lead: beside the page, then from the root. */
  candidates(reference: string): string[] {
    if (isUrl(reference)) {
      const prefixes = Object.keys(this.urls).filter((prefix) => isUnder(reference, prefix));
      const [prefix] = prefixes.sort((a, b) => b.length - a.length);
      const rest = unescaped(reference.slice(prefix?.length).replace(/[?#].*/, ''));
      return prefix === undefined ? this.servedAs(reference) : confined([posix.join(this.urls[prefix] ?? '', rest)]);
    }
    if (/^([/~]|[A-Za-z]:)/.test(reference)) return [];
    return confined([posix.join(posix.dirname(this.page), reference), reference]);
  }

  /** Hugo and Docusaurus serve `static/` as it is. A file's name alone, with no folder, could be any site's. */
  private servedAs(url: string): string[] {
    const path = unescaped(/^[^/]*\/\/[^/]*\/([^?#]*)/.exec(url)?.[1] ?? '');
    if (!path.includes('/') || path.includes('..') || !isManifestFile(path)) return [];
    const files = confined(ancestorsOf(this.page).map((folder) => posix.join(folder, 'static', path)));
    return files.filter((file) => typeAt(this.workspace, file) === 'file');
  }

  /** A site's tool knows its own root and we do not, so each ancestor of the page is tried. */
  includeCandidates({ path, folders }: Include): string[] {
    if (isUrl(path)) return this.candidates(path);
    const all = [...this.includeFolders, ...folders];
    return confined(
      ancestorsOf(this.page).flatMap((ancestor) => all.map((folder) => posix.join(ancestor, folder, path))),
    );
  }

  /** The first candidate that is a file. Throws `Unreadable`. */
  open(candidates: string[]): Snippet | undefined {
    for (const path of candidates) {
      const text = this.texts.get(path) ?? readText(this.workspace, path, LIMITS.fileBytes);
      if (text === undefined) continue;
      this.charge(text);
      this.texts.set(path, text);
      return wholeFile(path, text);
    }
    return undefined;
  }

  /** Notes that the page shows only some lines of a file, which an edit to that file must not shift. */
  noteRange(include: Include): void {
    const { select } = include;
    if (select) this.ranges.push(...this.includeCandidates(include).map((file) => ({ file, select })));
  }

  /** Counts a reading against the page's limits. Throws `Unreadable` past them, and a smaller file may still fit. */
  charge(text: string): void {
    const refuse = (what: string): never => {
      throw new Unreadable('TOO_LARGE', `the page is over a limit: it reads ${what}. Split it.`);
    };
    if (++this.reads > LIMITS.filesPerPage) refuse(`more than ${LIMITS.filesPerPage} files`);
    const characters = this.characters + text.length;
    if (characters > LIMITS.fileBytesPerPage) refuse(`more than ${LIMITS.fileBytesPerPage / 2 ** 20} MB of files`);
    const entries = this.entries + entriesIn(text);
    if (entries > LIMITS.yamlEntries) refuse(`files with ${TOO_MANY_ENTRIES}`);
    [this.characters, this.entries] = [characters, entries];
  }

  /** The manifest files of the first candidate that is a folder. */
  filesIn(candidates: string[], recursive: boolean): string[] | undefined {
    const folder = candidates.find((path) => this.workspace.list(path));
    if (folder === undefined) return undefined;
    return this.entriesOf(folder)
      .flatMap(({ name, type }) => {
        const path = posix.join(folder, name);
        if (type === 'folder') return recursive ? (this.filesIn([path], true) ?? []) : [];
        return isManifestFile(name) ? [path] : [];
      })
      .sort();
  }

  /** The file that a missing one's name is a typo of. */
  lookalike(candidates: string[]): string | undefined {
    return candidates.map((path) => this.lookalikeOf(path)).find(Boolean);
  }

  /** Whether the folder in which the site's own settings have it look for includes is under the root. */
  hasIncludeFolder(): boolean {
    const folders = ancestorsOf(this.page).flatMap((ancestor) =>
      this.includeFolders.map((each) => posix.join(ancestor, each)),
    );
    return confined(folders).some((path) => this.isFolder(path));
  }

  isFolder(path: string): boolean {
    return typeAt(this.workspace, path) === 'folder';
  }

  /** The names that a shell's pattern with `*` matches, in the first candidate that is a folder. */
  matching(candidates: string[], pattern: string): string[] {
    const folder = candidates.find((path) => this.isFolder(path));
    // With a few stars, no pattern can spin.
    if (folder === undefined || !/^[\w.-]*(?:\*[\w.-]*){1,3}$/.test(pattern)) return [];
    const isMatch = globMatcher([pattern]);
    return this.entriesOf(folder)
      .map(({ name }) => name)
      .filter((name) => !name.startsWith('.') && isMatch(name))
      .sort();
  }

  isBeside(name: string): boolean {
    return typeAt(this.workspace, posix.join(posix.dirname(this.page), name)) === 'file';
  }

  hasManifests(folder: string): boolean {
    return this.entriesOf(folder).some(({ name }) => isYaml(name));
  }

  private lookalikeOf(path: string): string | undefined {
    if (this.lookalikes.has(path)) return this.lookalikes.get(path);
    const names = this.entriesOf(posix.dirname(path)).map(({ name }) => name);
    const found = names.find((name) => isManifestFile(name) && isTypo(posix.basename(path), name));
    this.lookalikes.set(path, found);
    return found;
  }

  private entriesOf(folder: string): FolderEntry[] {
    const entries = this.listings.get(folder) ?? this.workspace.list(folder) ?? [];
    this.listings.set(folder, entries);
    return entries;
  }
}

const confined = (paths: string[]): string[] => [...new Set(paths.flatMap((path) => inside(path) ?? []))];

const isUnder = (url: string, prefix: string): boolean =>
  url.startsWith(prefix) && (prefix.endsWith('/') || /^(?:[/?#]|$)/.test(url.slice(prefix.length)));

/** A URL's path, with its %-escapes read if they are sound. */
export function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
