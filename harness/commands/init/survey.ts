// Looks at a repository, with no cluster, for all that its config should say.
import { basename, posix } from 'node:path';
import type { Addons } from '../../addons/addons.js';
import { builtInAddons } from '../../addons/built-in.js';
import { ADDON_NAMES, DEFAULT_ADDONS } from '../../addons/names.js';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import { addonSpec, builtIn } from '../../cluster/addon-spec.js';
import { needsCrds } from '../../model/kube/groups.js';
import { apiVersionOf, groupKindOf, groupOf } from '../../model/kube/objects.js';
import { manifestsOf, type Page } from '../../read/reader/example.js';
import { extractPage, readPage } from '../../read/reader/extract.js';
import { isDocsPage, isManifestFile, isUnreadPage, isYaml } from '../../read/workspace/file-types.js';
import { filesUnder } from '../../read/workspace/find-files.js';
import { listMatcher } from '../../read/workspace/patterns.js';
import { restricted } from '../../read/workspace/restricted.js';
import { customObjectsOf } from '../check/custom-objects.js';
import { findCrds } from '../check/find-crds.js';
import { type Unconfigured, withConfig } from '../check/project.js';
import { attempt } from '../check/site.js';
import { type Exclusion, entriesFor, exclusionsFor, proposalsAmong } from './pages.js';
import { findCodeRepository, findUrls } from './urls.js';

export interface Survey {
  exampleCount: number;
  pageCount: number;
  pages: string[];
  exclude: Exclusion[];
  proposals: string[];
  crds: string[];
  /** The API groups that examples use and nothing here serves, the most used first. */
  missing: MissingGroup[];
  /** The repository that most likely has the CRDs of the first of those. */
  codeRepository?: string;
  /** The version of each add-on that is on, and `false` for one that is on by default and not needed. */
  addons: Record<string, string | false>;
  urls: Record<string, string>;
  charts: string[];
  /** The pages in a format that is not read. */
  unread: string[];
}

export interface MissingGroup {
  group: string;
  examples: number;
  /** A file of the repository that has its CRDs, in a form that cannot be applied. */
  unusable?: string;
}

/** `remotes` is the text of the repository's remote URLs. */
export function survey(project: Unconfigured, remotes: string): Survey {
  const { root, workspace } = project;
  const readable = restricted(workspace, withConfig(project, {}).readable);
  const files = filesUnder(readable, '.');
  const exclude = exclusionsFor(files.filter(isDocsPage));
  const isExcluded = listMatcher(
    exclude.map(({ pattern }) => pattern),
    workspace,
  );
  const current = files.filter((file) => !isExcluded(file));
  const docs = current.filter(isDocsPage);
  const texts = docs.map((path) => attempt(() => readPage(readable, path))).filter((text) => typeof text === 'string');
  const isOwn = (name: string): boolean => name === basename(root) || remotes.split(/\.git\b|[/\s]/).includes(name);
  const urls = findUrls(texts, current.filter(isManifestFile), (name) => name !== '' && isOwn(name));

  // With the URLs mapped, the files behind them count too.
  const addons = builtInAddons([...ADDON_NAMES]);
  const pages = docs.flatMap((path) => {
    const page = attempt(() => extractPage(readable, path, { urls }));
    if (page instanceof InputError) exclude.push({ pattern: `/${path}`, why: 'docprobe cannot read it' });
    return page instanceof InputError || page.examples.length === 0 ? [] : [{ path, examples: usesOn(page, addons) }];
  });
  const examples = pages.flatMap((page) => page.examples);
  const uses = groupBy(
    examples.flatMap(({ customGroups }) => customGroups),
    (group) => group,
  );
  const allText = examples.map(({ text }) => text).join('\n');
  const crds = findCrds(workspace, files, (group) => needsCrds(group) && allText.includes(`${group}/v`));
  const missing = [...uses]
    .filter(([group]) => !crds.groups.has(group))
    .map(([group, { length }]) => ({ group, examples: length, unusable: crds.unusable.get(group) }))
    .sort((a, b) => b.examples - a.examples);
  return {
    exampleCount: examples.length,
    pageCount: pages.length,
    pages: entriesFor(
      pages.map(({ path }) => path),
      current.filter(isYaml),
    ),
    exclude,
    proposals: proposalsAmong(pages.map(({ path }) => path)),
    crds: crds.paths,
    missing,
    codeRepository: missing[0] && findCodeRepository(texts, missing[0].group),
    addons: addonsFor(addons, new Set(examples.flatMap(({ kinds }) => kinds)), allText),
    urls,
    charts: current.filter((file) => posix.basename(file) === 'Chart.yaml').map((file) => posix.dirname(file)),
    unread: current.filter(isUnreadPage),
  };
}

/** What each example uses. Only this is kept of a page, since a large site's parsed pages fill the heap. */
const usesOn = (page: Page, addons: Addons): { text: string; kinds: string[]; customGroups: string[] }[] =>
  page.examples.map((example) => ({
    text: example.text,
    kinds: manifestsOf(example).map(({ value }) => groupKindOf(value)),
    customGroups: [...new Set(customObjectsOf(example, page, addons).map((object) => groupOf(apiVersionOf(object))))],
  }));

/** An add-on is needed for one of its kinds, for a label in one of its groups, or for its scheduler. */
function addonsFor(addons: Addons, used: Set<string>, text: string): Survey['addons'] {
  const choices = addons.all.flatMap(({ name, kinds, scheduler }): [string, string | false][] => {
    if (!ADDON_NAMES.some((each) => each === name)) return [];
    const hasLabel = kinds.some((kind) =>
      new RegExp(String.raw`\s["']?${groupOf(kind).replaceAll('.', '\\.')}/[\w-]+["']?:`).test(text),
    );
    const isNeeded =
      hasLabel || kinds.some((kind) => used.has(kind)) || (scheduler !== undefined && text.includes(scheduler.name));
    return isNeeded || DEFAULT_ADDONS.includes(name) ? [[name, isNeeded && addonSpec(builtIn(name)).version]] : [];
  });
  return Object.fromEntries(choices);
}
