// Which pages a change can have affected.
import { posix } from 'node:path';
import { InputError } from '../../../base/errors.js';
import type { Page } from '../../../read/reader/example.js';
import { needsCluster } from '../../../read/reader/example.js';
import { isKustomization } from '../../../read/reader/kustomization.js';
import { isDocsPage, isManifestFile } from '../../../read/workspace/file-types.js';
import type { Changes } from '../../../read/workspace/git/changes.js';
import type { Matcher } from '../../../read/workspace/patterns.js';
import { isWithin, typeAt } from '../../../read/workspace/workspace.js';
import { attempt, type Site } from '../site.js';
import type { SearchedSite } from './searched-site.js';

/** A page on one side or both. */
export interface Affected {
  /** Its path in the work tree, or in the base if it is gone. */
  key: string;
  before?: Page;
  after?: Page;
  /** The page under the change's own config, if that differs and has it tried. */
  own?: Page;
}

export interface GateScope {
  before: SearchedSite;
  after: SearchedSite;
  own?: SearchedSite;
  changes: Changes;
  /** Whether to try the unchanged pages too. */
  all: boolean;
  /** Narrows `all` to the unchanged pages that it accepts, where only CRDs and pins have changed. */
  usesCrds?: (page: Page) => boolean;
  willExclude: Matcher;
  warnings: string[];
}

/** A file that says how every page is read, and that no page names. */
const SITE_SETTINGS = /(^|\/)mkdocs\.ya?ml$/;

/** The pages with examples that read differently on the two sides or, with `all`, every page with examples. */
export function affectedPages(scope: GateScope): Affected[] {
  const { before, after, own, changes, all, usesCrds } = scope;
  const listed = (site: Site): string[] => [...site.listing.pages, ...site.listing.manifests];
  const newPathOf = (path: string): string => changes.renames.get(path) ?? path;
  const oldPaths = new Map(listed(before).map((path) => [newPathOf(path), path]));
  const keys = [...new Set([...listed(after), ...(own ? listed(own) : []), ...oldPaths.keys()])].sort();
  const isSiteChanged = [...changes.paths.keys()].some((path) => SITE_SETTINGS.test(path));
  const suspects = all || isSiteChanged ? undefined : suspectsIn(scope, keys);

  const pairs = keys.flatMap((key) => {
    const pair = suspects && !suspects.has(key) ? undefined : readPair(key, oldPaths.get(key), scope);
    return pair && [pair.before, pair.after, pair.own].some((page) => page?.examples.length) ? [pair] : [];
  });
  if (all && !usesCrds) return pairs;
  const affected = pairs.filter(
    ({ before, after }) => (after && usesCrds?.(after)) || readingOf(before) !== readingOf(after),
  );
  // Only a cluster can say that it refuses a changed CRD, and one starts only for a page.
  const needsOne = ({ after }: Affected): boolean => Boolean(after?.examples.some(needsCluster));
  const spare = usesCrds && !affected.some(needsOne) ? pairs.find(needsOne) : undefined;
  return spare ? [...affected, spare] : affected;
}

/** All that a page's verdicts follow from, given the cluster. */
function readingOf(page: Page | undefined): string {
  const outcomes = page?.examples.map(({ text, faults, skip }) => [text, faults.map(({ message }) => message), skip]);
  return JSON.stringify(page && [[...page.texts], outcomes]);
}

/** The paths, as the work tree has them, of the pages whose inputs include a changed file. */
function suspectsIn({ before, after, changes }: GateScope, keys: string[]): Set<string> {
  const changed = [...changes.paths.keys()];
  const suspects = new Set<string>();
  for (const site of [before, after]) {
    const { workspace } = site.project;
    const add = (path: string): unknown => suspects.add((site === before && changes.renames.get(path)) || path);
    const resolved = (path: string): string[] => {
      const found = attempt(() => workspace.resolve(path));
      return found instanceof InputError || !found.type ? [path] : [found.real, ...found.links];
    };
    const edited = [...site.listing.pages, ...site.listing.manifests].filter((path) =>
      resolved(path).some((each) => changes.paths.has(each)),
    );
    for (const path of edited) add(path);

    const isDependent = ({ inputs }: Page): boolean => inputs.includeAny(changed);
    const readers = site.pagesThatMayRead(changed).filter(isDependent);
    // A page lends the objects of the files that it applies, as well as its own.
    const borrowers = site.pagesThatMayBorrow([...changed, ...readers.map(({ path }) => path)]);
    const dependents = [...readers, ...borrowers.filter(isDependent)];
    for (const { path } of dependents) add(path);
    // A file is tried by itself only while no page applies it, so a page that changes can bring it in or take it out.
    const pages = [...dependents, ...edited.filter(isDocsPage).map((path) => attempt(() => site.page(path)))];
    const applied = new Set(
      pages.flatMap((page) =>
        page instanceof InputError ? [] : page.examples.flatMap(({ files }) => files.flatMap(resolved)),
      ),
    );
    // It is also tried with the files beside it, and a kustomization above it can make it a patch.
    const folders = new Set([...changed, ...edited].filter(isManifestFile).map((path) => posix.dirname(path)));
    const kustomized = changed.filter(isKustomization).map((path) => posix.dirname(path));
    for (const path of keys.filter(isManifestFile)) {
      const names = [path, ...resolved(path)];
      const isNear = names.some((name) => folders.has(posix.dirname(name)) || applied.has(name));
      if (isNear || kustomized.some((folder) => isWithin(path, folder))) suspects.add(path);
    }
  }
  // A folder whose last page goes, or whose first one comes, lists its YAML files differently.
  for (const key of keys) if (before.listing.pages.has(key) !== after.listing.pages.has(key)) suspects.add(key);
  return suspects;
}

/** Undefined for a page that cannot be read, and not through any fault of the change. */
function readPair(key: string, oldPath: string | undefined, scope: GateScope): Affected | undefined {
  const { before, after, own, willExclude, warnings } = scope;
  const wasTried = oldPath !== undefined && before.isTried(oldPath);
  const old = wasTried ? attempt(() => before.page(oldPath)) : undefined;
  // A page that leaves the targets, or stops looking like a manifest, is followed: that could hide what else was done.
  const isFollowed =
    wasTried && typeAt(after.project.workspace, key) === 'file' && !(isManifestFile(key) && after.isUsed(key));
  const next = isFollowed || after.isTried(key) ? attempt(() => after.page(key)) : undefined;

  if (next instanceof InputError) {
    const isExcused = old instanceof InputError || (willExclude(key) && !old?.examples.length);
    if (!isExcused) throw next;
    warnings.push(`${key} is not tried: ${next.message}`);
    return undefined;
  }
  // A page that the base could not read counts as new.
  return {
    key,
    before: old instanceof InputError ? undefined : old,
    after: next,
    own: own?.isTried(key) ? own.page(key) : undefined,
  };
}
