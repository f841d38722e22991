// Extracting every page of a large site takes minutes, so those that cannot read a file are ruled out by their text.
import { posix } from 'node:path';
import type { Page } from '../../../read/reader/example.js';
import { PageFiles } from '../../../read/reader/files.js';
import { linksIn } from '../../../read/reader/links.js';
import { isDocsPage, isManifestFile, isRst } from '../../../read/workspace/file-types.js';
import type { Changes } from '../../../read/workspace/git/changes.js';
import { ancestorsOf, typeAt } from '../../../read/workspace/workspace.js';
import type { Listing } from '../listing.js';
import { fixtureFilesOf, type Project } from '../project.js';
import { Site } from '../site.js';

/** An argument of `-f` that is neither stdin nor a manifest's name, and so may be a folder. */
const FOLDER_ARGUMENT =
  /\b(?:apply|create|replace|delete)\b(?:.|\\\n){0,300}\s(?:-R?f|--filename)[ =]*(?![ =]|-(?:\s|$)|[^\s,]+\.(?:ya?ml|json)["']?(?:\s|$))/;

/** A kustomization can name any file, and a chart holds every file below it. */
const USES_KUSTOMIZE = /\s(?:-k|--kustomize)\b|\bkustomize\b/i;
const USES_CHART = /\s--set\b|\b(?:helm|chart)\b|values(?:\.ya?ml| file)/i;

/** After this many searches for the pages that apply a file, it is quicker to extract them all. */
const MOST_SEARCHES = 200;

/** The site on one side of a change, of which few pages are wanted. */
export class SearchedSite extends Site {
  private searches = 0;
  private readonly matching = new Map<RegExp, Page[]>();

  constructor(
    project: Project,
    private readonly changes: Pick<Changes, 'paths' | 'links'>,
  ) {
    super(project);
  }

  /** A manifest that a page only links to is the reader's too, so it is tried when it or a file beside it changes. */
  protected override list(): Listing {
    const listing = super.list();
    const { workspace, config, isExcluded } = this.project;
    const folders = new Set([...this.changes.paths.keys()].filter(isManifestFile).map((path) => posix.dirname(path)));
    if (folders.size === 0) return listing;
    const fixtures = new Set(fixtureFilesOf(this.project));
    const linked = [...listing.pages].filter(isDocsPage).flatMap((page) => {
      const files = new PageFiles(this.files, page, config.urls ?? {});
      return linksIn(this.textOf(page) ?? '').flatMap(
        (link) => files.candidates(link).find((path) => typeAt(this.files, path) === 'file') ?? [],
      );
    });
    const wanted = new Set(
      linked.filter(
        (path) =>
          [path, workspace.resolve(path).real].some((each) => folders.has(posix.dirname(each))) &&
          !listing.pages.has(path) &&
          !fixtures.has(path) &&
          !isExcluded(path),
      ),
    );
    const manifests = new Set([...listing.manifests, ...wanted].sort());
    return { ...listing, manifests, strays: listing.strays.filter((path) => !wanted.has(path)) };
  }

  /** The docs pages whose inputs may include one of these real paths, other than as a page that they link to. */
  pagesThatMayRead(paths: string[]): Page[] {
    const { workspace } = this.project;
    const files = new Set(paths.filter((path) => !isDocsPage(path) || isRst(path)));
    if (files.size === 0) return [];
    const rendering = [...this.pagesMatching(USES_KUSTOMIZE), ...this.chartUsers([...files])];
    // Any file may lie behind a link to a folder.
    if (this.changes.links.some((link) => files.has(link))) return [...this.pagesThatNameFiles(), ...rendering];
    const real = new Set(paths);
    const aliases = this.changes.links.filter(
      (link) => typeAt(workspace, link) && real.has(workspace.resolve(link).real),
    );
    const wanted = [...files, ...aliases];
    // Of a name with spaces, only the last word is sure to be written as it is.
    const written = wanted.map((path) => posix.basename(path).replace(/.* /, ''));
    const names = [...new Set(written.flatMap((name) => [name, encodeURI(name)]))];
    return [
      ...this.pagesThatNameFiles((text) => names.some((name) => text.includes(name))),
      ...(wanted.some(isManifestFile) ? this.pagesMatching(FOLDER_ARGUMENT) : []),
      ...rendering,
    ];
  }

  protected override isApplied(path: string): boolean {
    if (++this.searches > MOST_SEARCHES) return super.isApplied(path);
    const { workspace } = this.project;
    const { real } = workspace.resolve(path);
    return this.pagesThatMayRead([real]).some(({ examples }) =>
      examples.some(({ files }) => files.some((file) => workspace.resolve(file).real === real)),
    );
  }

  private chartUsers(files: string[]): Page[] {
    const folders = [...new Set(files.flatMap(ancestorsOf))];
    // A Chart.yaml may be on the other side only.
    const charts = folders.filter((folder) => {
      const file = posix.join(folder, 'Chart.yaml');
      return files.includes(file) || typeAt(this.project.workspace, file);
    });
    if (charts.length === 0) return [];
    // The blocks of a chart's own README are values without saying so.
    const beside = this.pagesWhere((_, path) => charts.includes(posix.dirname(path)));
    return [...this.pagesMatching(USES_CHART), ...beside];
  }

  private pagesMatching(pattern: RegExp): Page[] {
    const pages = this.matching.get(pattern) ?? this.pagesWhere((text) => pattern.test(text));
    this.matching.set(pattern, pages);
    return pages;
  }
}
