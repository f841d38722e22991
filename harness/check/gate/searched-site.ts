// Extracting every page of a large site takes minutes, so those that cannot read a file are ruled out by their text.
import { posix } from 'node:path';
import type { Page } from '../../extract/example.js';
import { InputError } from '../../runtime/errors.js';
import { isDocsPage, isManifestFile } from '../../workspace/file-types.js';
import { ancestorsOf, typeAt } from '../../workspace/workspace.js';
import type { Project } from '../project.js';
import { attempt, Site } from '../site.js';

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

  /** `links` are the symbolic links that either side has. */
  constructor(
    project: Project,
    private readonly links: string[],
  ) {
    super(project);
  }

  /** The docs pages whose inputs may include one of these real paths, other than as a docs page. */
  pagesThatMayRead(paths: string[]): Page[] {
    const { workspace } = this.project;
    const files = new Set(paths.filter((path) => !isDocsPage(path)));
    if (files.size === 0) return [];
    const rendering = [...this.pagesMatching(USES_KUSTOMIZE), ...this.chartUsers([...files])];
    // Any file may lie behind a link to a folder.
    if (this.links.some((link) => files.has(link))) return [...this.pagesThatNameFiles(), ...rendering];
    const real = new Set(paths);
    const aliases = this.links.filter((link) => typeAt(workspace, link) && real.has(workspace.resolve(link).real));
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
    const beside = [...this.listing.pages]
      .filter((path) => isDocsPage(path) && charts.includes(posix.dirname(path)))
      .map((path) => attempt(() => this.page(path)));
    return [...this.pagesMatching(USES_CHART), ...beside.flatMap((page) => (page instanceof InputError ? [] : [page]))];
  }

  private pagesMatching(pattern: RegExp): Page[] {
    const pages = this.matching.get(pattern) ?? this.pagesWhere((text) => pattern.test(text));
    this.matching.set(pattern, pages);
    return pages;
  }
}
