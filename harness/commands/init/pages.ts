// Which of a repository's pages are its present docs, going by their paths.
import { posix } from 'node:path';
import { groupBy } from '../../base/group.js';
import { PROPOSAL_FOLDERS } from '../../read/config/defaults.js';
import { ancestorsOf, isWithin } from '../../read/workspace/workspace.js';

/** An entry of `exclude`, and the reason for it. */
export interface Exclusion {
  pattern: string;
  why: string;
}

const LANGUAGE =
  '(?:zh|cn|ja|jp|ko|kr|fr|de|es|pt|ru|uk|vi|pl|tr|bn|fa)(?:[-_](?:hans|hant|cn|tw|hk|jp|kr|fr|ca|de|es|mx|br|pt|ru|ua|vn|pl|tr|bd|ir))?';
const LANGUAGE_FOLDER = new RegExp(`^(?:i18n|locales?|translations|${LANGUAGE})$`, 'i');
const LANGUAGE_SUFFIX = new RegExp(String.raw`[-_.]${LANGUAGE}\.\w+$`, 'i');
const VERSION_FOLDER = /^(?:v|version-|release-)?\d+\.[\dx]+(?:\.[\dx]+)?$/;
const CURRENT_FOLDER = /^(?:latest|current|docs|next|main|master)$/;

const BY_NAME: [name: RegExp, why: string][] = [
  [LANGUAGE_FOLDER, 'a translation'],
  [/^(?:\w+_)?versioned_docs$|^archive[ds]?$/, 'old versions'],
  [
    /^(?:_?posts|blogs?|news|change-?logs?|release[-_]?notes)(?:[-_.]v?\d[\w.-]*|\.\w+)?$/i,
    'written for the releases of its day',
  ],
  [/^(?:vendor|third[-_]party|themes)$/, "other projects' files"],
  [/^(?:tests?|testdata|e2e)$/, 'tests'],
  [/^archetypes$|\.(?:go)?te?mpl(?:ate)?\.md$/, 'a template'],
];

const DESIGN_FOLDER = /^(?:design(?:[-_]?docs?)?|adrs?|[a-jl-z]eps|decisions)\/$/i;

/** Folders whose manifest files are examples too. Elsewhere they are the project's own, and only pages are tried. */
const DOCS_FOLDER = /^(?:docs?|documentation|site|website|content|examples?|samples?)$/i;

/** What to leave out of `pages`: translations, old versions, and what is no docs. */
export function exclusionsFor(pages: string[]): Exclusion[] {
  const folders = [...new Set(pages.flatMap(ancestorsOf))];
  const old = oldVersionsAmong(folders);
  const reasonFor = (path: string): string | undefined =>
    old.has(path) ? 'old versions' : BY_NAME.find(([name]) => name.test(posix.basename(path)))?.[1];
  const guides = new Set(folders.filter((folder) => isNoTranslation(folder, pages) || isGuideToTesting(folder)));
  const all = new Set(pages);
  const found = pages.flatMap((page): Exclusion[] => {
    for (const path of [page, ...ancestorsOf(page)].reverse()) {
      const why = guides.has(path) ? undefined : reasonFor(path);
      const [all, newest] = old.get(path) ?? [path];
      if (why)
        return [
          { pattern: `/${all}`, why },
          ...(newest ? [{ pattern: `!/${newest}`, why: 'the newest is kept' }] : []),
        ];
    }
    const suffix = LANGUAGE_SUFFIX.exec(page)?.[0];
    const hasOriginal = suffix && all.has(page.slice(0, -suffix.length) + posix.extname(page));
    return hasOriginal ? [{ pattern: `*${suffix}`, why: 'a translation' }] : [];
  });
  return [...new Map(found.map((each) => [each.pattern, each])).values()];
}

/** `es` may be Elasticsearch, so a language's folder is a translation only if one of its pages has a namesake beside it. */
function isNoTranslation(folder: string, pages: string[]): boolean {
  if (!LANGUAGE_FOLDER.test(posix.basename(folder))) return false;
  const siblings = pages.filter((page) => isWithin(page, posix.dirname(folder)));
  // Any folder has an index, so that counts only where it is the folder's one page.
  const hasMore = siblings.filter((page) => isWithin(page, folder)).length > 1;
  const near = siblings.filter((page) => !hasMore || !/^(?:_?index|readme)\./i.test(posix.basename(page)));
  const originals = new Set(near.filter((page) => !isWithin(page, folder)).map((page) => posix.basename(page)));
  return !near.some((page) => isWithin(page, folder) && originals.has(posix.basename(page)));
}

/** Within the docs, a folder named `test` holds guides. */
const isGuideToTesting = (folder: string): boolean =>
  /\/(?:tests?|e2e)$/.test(folder) && /^(?:docs?|documentation|site|website|content)\//.test(folder);

/** Of folders that are named as versions and stand side by side, all but the present one, each with a pattern and its exception. */
function oldVersionsAmong(folders: string[]): Map<string, [pattern: string, newest?: string]> {
  const old = [...groupBy(folders, (folder) => posix.dirname(folder)).values()].flatMap((siblings) => {
    const named = (name: RegExp): string[] => siblings.filter((folder) => name.test(posix.basename(folder)));
    const numberOf = (folder: string): string => posix.basename(folder).replace(/^\D+/, '');
    const versions = named(VERSION_FOLDER).sort((a, b) =>
      numberOf(a).localeCompare(numberOf(b), 'en', { numeric: true }),
    );
    const newest = named(CURRENT_FOLDER).length === 0 ? versions.pop() : undefined;
    return versions.map((folder): [string, [string, string?]] => [
      folder,
      [folder.replace(/\d+\.[\dx.]+$/, '[0-9]*.[0-9x]*/'), newest],
    ]);
  });
  return new Map(old);
}

/** The entries of `pages` that cover these pages, and the examples among the `manifests` that stand apart from any. */
export function entriesFor(pages: string[], manifests: string[]): string[] {
  const examples = manifests.filter((path) => /^(?:examples?|samples?)\//.test(path));
  const entries = [...pages, ...examples].map((page) => {
    const [top = '', below] = page.split('/');
    return below === undefined || DOCS_FOLDER.test(top) ? `/${top}` : `/${top}/**/*${posix.extname(page)}`;
  });
  return [...new Set(entries)];
}

/** The entries of `proposals`, if these pages have designs in a folder that the default does not cover. */
export function proposalsAmong(pages: string[]): string[] {
  const folders = new Set(pages.flatMap((page) => page.split('/').slice(0, -1)));
  const found = [...folders].map((name) => `${name}/`);
  const others = found.filter((folder) => DESIGN_FOLDER.test(folder));
  return others.length > 0
    ? [
        ...others,
        ...found.filter((folder) => PROPOSAL_FOLDERS.some((each) => each.replace(/^\//, '') === folder.toLowerCase())),
      ]
    : [];
}
