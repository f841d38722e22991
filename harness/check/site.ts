import { posix } from 'node:path';
import { requireFiles } from '../config/manifests.js';
import type { Page } from '../extract/example.js';
import { extractPage, readPage } from '../extract/extract.js';
import { KUSTOMIZATION_FILES, patchFilesOf } from '../extract/kustomization.js';
import { Neighbours } from '../extract/neighbours.js';
import { hasObject } from '../extract/yaml/shape.js';
import { InputError } from '../runtime/errors.js';
import { isManifestFile, isMarkdown } from '../workspace/file-types.js';
import { ancestorsOf, typeAt } from '../workspace/workspace.js';
import { type Listing, listProject } from './listing.js';
import type { Project } from './project.js';

/** A page reads another file only through a command's flag, a redirect, or the name of a manifest. */
const NAMES_A_FILE = /\.(?:ya?ml|json)\b|\s-[Rf]|--(?:filename|patch-file)|\$\((?:cat|<)|\bcat\s|\s<\s*[\w.]/i;

/** The pages of one version of a project. Each is extracted when it is first asked for, and only once. */
export class Site {
  private listed: Listing | undefined;
  private readonly extracted = new Map<string, Page>();
  private readonly patches = new Map<string, string[]>();
  private readonly neighbours: Neighbours;
  private applied: Set<string> | undefined;

  constructor(readonly project: Project) {
    this.neighbours = new Neighbours(project.workspace);
  }

  get listing(): Listing {
    this.listed ??= listProject(this.project);
    return this.listed;
  }

  /** Throws for a page or a fixture that cannot be read, before any cluster is started for the rest. */
  validate(): this {
    const { workspace, crds, setup } = this.project;
    for (const path of this.listing.pages) readPage(workspace, path);
    for (const location of [...crds, ...setup]) requireFiles(workspace, location);
    return this;
  }

  /** Every page, and then each manifest file that is tried by itself. */
  *pages(): Generator<Page> {
    for (const path of this.listing.pages) yield this.page(path);
    for (const path of this.listing.manifests) if (this.isLoose(path)) yield this.page(path);
  }

  page(path: string): Page {
    const known = this.extracted.get(path);
    if (known) return known;
    const alone = extractPage(this.project.workspace, path, this.project.config);
    const page = isManifestFile(path) ? this.neighbours.addTo(alone) : alone;
    this.extracted.set(path, page);
    return page;
  }

  /** Whether a file is a whole manifest that nothing else tries. */
  isLoose(path: string): boolean {
    return hasObject(this.textOf(path) ?? '') && !this.isUsed(path);
  }

  /** Whether a manifest file is there for a page or a kustomization to use. */
  isUsed(path: string): boolean {
    return this.isPatch(path) || this.isApplied(path);
  }

  isTried(path: string): boolean {
    return this.listing.pages.has(path) || (this.listing.manifests.has(path) && this.isLoose(path));
  }

  /** Whether a page applies or includes the file, under any of its names. */
  private isApplied(path: string): boolean {
    const { workspace } = this.project;
    this.applied ??= new Set(
      this.pagesThatNameFiles()
        .flatMap(({ examples }) => examples.flatMap(({ files }) => files))
        .map((file) => workspace.resolve(file).real),
    );
    return this.applied.has(workspace.resolve(path).real);
  }

  /** The Markdown pages that could depend on another file. Those that cannot be read are left out. */
  pagesThatNameFiles(mentions: (text: string) => boolean = () => true): Page[] {
    return [...this.listing.pages].filter(isMarkdown).flatMap((path) => {
      const text = this.textOf(path) ?? '';
      const page = NAMES_A_FILE.test(text) && mentions(text) ? attempt(() => this.page(path)) : undefined;
      return page === undefined || page instanceof InputError ? [] : [page];
    });
  }

  /** Undefined for a file that cannot be read. */
  private textOf(path: string): string | undefined {
    const text = attempt(() => readPage(this.project.workspace, path));
    return text instanceof InputError ? undefined : text;
  }

  /** A patch names its kind and its object, yet is no whole manifest. */
  private isPatch(path: string): boolean {
    return ancestorsOf(path).some((folder) => {
      const kustomization = KUSTOMIZATION_FILES.map((name) => posix.join(folder, name)).find((file) =>
        typeAt(this.project.workspace, file),
      );
      if (!kustomization) return false;
      const files = this.patches.get(folder) ?? patchFilesOf(this.textOf(kustomization) ?? '');
      this.patches.set(folder, files);
      return files.some((file) => posix.join(folder, file) === path);
    });
  }
}

/** What `read` gives, or why the input does not allow it. */
export function attempt<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
