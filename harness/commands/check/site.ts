import { posix } from 'node:path';
import { InputError } from '../../base/errors.js';
import { requireFiles } from '../../read/config/manifests.js';
import type { Page } from '../../read/reader/example.js';
import { extractPage, readPage, unreadPage } from '../../read/reader/extract.js';
import { withInstalled } from '../../read/reader/installed.js';
import { KUSTOMIZATION_FILES, patchFilesOf } from '../../read/reader/kustomization.js';
import { Neighbours } from '../../read/reader/neighbours.js';
import { hasObject } from '../../read/reader/yaml/shape.js';
import { isDocsPage, isManifestFile } from '../../read/workspace/file-types.js';
import { restricted } from '../../read/workspace/restricted.js';
import { ancestorsOf, typeAt, type Workspace } from '../../read/workspace/workspace.js';
import { borrowerTest, type OtherPages, withBorrowed } from './borrowed.js';
import { type Listing, listProject } from './listing.js';
import type { Project } from './project.js';

/** A page reads another file only through a command's flag, a redirect, or the name of a manifest. */
const NAMES_A_FILE =
  /\.(?:ya?ml|json)\b|\s-[Rfk]|--(?:filename|patch-file|from-|set)|\b(?:helm|kustomize|chart)\b|\$\((?:cat|<)|\bcat\s|include::|\s<\s*[\w.]/i;

/** The pages of one version of a project. Each is extracted when it is first asked for, and only once. */
export class Site {
  private listed: Listing | undefined;
  private readonly extracted = new Map<string, Page>();
  /** Each page by itself, before it gets what other files define. */
  private readonly alone = new Map<string, Page>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly patches = new Map<string, string[]>();
  /** The workspace as pages see it. */
  protected readonly files: Workspace;
  private readonly neighbours: Neighbours;
  private applied: Set<string> | undefined;
  private docsPages: string[] | undefined;
  private readonly others: OtherPages = {
    all: () => {
      const { project } = this;
      this.docsPages ??= [
        ...(project.targets.length > 0 ? listProject({ ...project, targets: [] }) : this.listing).pages,
      ].filter(isDocsPage);
      return this.docsPages;
    },
    text: (path) => this.textOf(path),
    page: (path) => unlessRefused(() => this.pageAlone(path)),
  };

  constructor(readonly project: Project) {
    this.files = restricted(project.workspace, project.readable);
    this.neighbours = new Neighbours(this.files);
  }

  get listing(): Listing {
    this.listed ??= this.list();
    return this.listed;
  }

  protected list(): Listing {
    return listProject(this.project);
  }

  /** Throws for a page or a fixture that cannot be read, before any cluster is started for the rest. */
  validate(): this {
    const { workspace, crds, setup } = this.project;
    for (const path of this.listing.pages) this.unlessOverLimit(path, () => readPage(this.files, path));
    for (const location of [...crds, ...setup]) requireFiles(workspace, location);
    return this;
  }

  /** Every page, and then each manifest file that is tried by itself. */
  *pages(): Generator<Page> {
    for (const path of this.listing.pages) yield this.unlessOverLimit(path, () => this.page(path));
    for (const path of this.listing.manifests) if (this.isLoose(path)) yield this.page(path);
  }

  /** One page of a site that is past a limit gets a row, and does not end the run. */
  private unlessOverLimit<T>(path: string, read: () => T): T | Page {
    const result = attempt(read);
    if (!(result instanceof InputError)) return result;
    const isOneOfMany = !this.project.targets.includes(path) && this.listing.pages.size > 1;
    if (isOneOfMany && ['TOO_LARGE', 'TOO_DEEP'].includes(result.code)) return unreadPage(path, result.message);
    throw result;
  }

  page(path: string): Page {
    const known = this.extracted.get(path);
    if (known) return known;
    const alone = this.pageAlone(path);
    const page = isManifestFile(path)
      ? this.neighbours.addTo(alone)
      : withInstalled(withBorrowed(alone, this.others), this.project.pinned?.files);
    this.extracted.set(path, page);
    return page;
  }

  private pageAlone(path: string): Page {
    const { config, targets, pinned } = this.project;
    const page =
      this.alone.get(path) ??
      extractPage(this.files, path, { ...config, pinned: pinned?.files, isNamed: targets.includes(path) });
    this.alone.set(path, page);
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
  protected isApplied(path: string): boolean {
    const { workspace } = this.project;
    this.applied ??= new Set(
      this.pagesThatNameFiles()
        .flatMap(({ examples }) => examples.flatMap(({ files }) => files))
        .map((file) => workspace.resolve(file).real),
    );
    return this.applied.has(workspace.resolve(path).real);
  }

  /** The docs pages that could depend on another file. */
  pagesThatNameFiles(mentions: (text: string) => boolean = () => true): Page[] {
    return this.pagesWhere((text) => mentions(text) && NAMES_A_FILE.test(text));
  }

  /** The docs pages that could take an object from one of these pages. */
  pagesThatMayBorrow(lenders: string[]): Page[] {
    const isBorrower = borrowerTest(lenders.filter(isDocsPage), this.others);
    return isBorrower ? this.pagesWhere(isBorrower) : [];
  }

  /** The docs pages whose text `isWanted`. Those that cannot be read are left out. */
  pagesWhere(isWanted: (text: string, path: string) => boolean): Page[] {
    return [...this.listing.pages]
      .filter((path) => isDocsPage(path) && isWanted(this.textOf(path) ?? '', path))
      .flatMap((path) => unlessRefused(() => this.page(path)) ?? []);
  }

  /** Undefined for a file that cannot be read. */
  protected textOf(path: string): string | undefined {
    if (!this.texts.has(path))
      this.texts.set(
        path,
        unlessRefused(() => readPage(this.files, path)),
      );
    return this.texts.get(path);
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

function unlessRefused<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof InputError ? undefined : result;
}
