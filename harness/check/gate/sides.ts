// The two versions of the project that the gate compares, and the config that each is judged by.
import { isDeepStrictEqual } from 'node:util';
import { PROPOSAL_FOLDERS } from '../../config/defaults.js';
import { filesAt } from '../../config/manifests.js';
import { configLocation, configTextAt, readConfig } from '../../config/read.js';
import type { Config } from '../../config/schema.js';
import { InputError } from '../../runtime/errors.js';
import { diskTree } from '../../workspace/disk.js';
import { isDocsPage } from '../../workspace/file-types.js';
import { type Changes, changesSince } from '../../workspace/git/changes.js';
import type { Base } from '../../workspace/git/revisions.js';
import { treeBefore } from '../../workspace/git/tree-before.js';
import type { Location } from '../../workspace/location.js';
import { listMatcher, type Matcher } from '../../workspace/patterns.js';
import { type Tree, workspaceOf } from '../../workspace/tree.js';
import { ancestorsOf, typeAt, type Workspace } from '../../workspace/workspace.js';
import { type Project, type Unconfigured, withConfig } from '../project.js';
import { attempt } from '../site.js';

export interface Sides {
  before: Project;
  after: Project;
  /** What the work tree's own config leaves out. */
  willExclude: Matcher;
  warnings: string[];
}

/** The config as three revisions have it. */
interface Configs {
  /** The tip of the base. It says what is checked, so that a change cannot switch off its own check. */
  tip: Config;
  /** The merge base. Where the work tree differs from it, the change has edited the config. */
  old: Config;
  head: Config;
}

export async function readSides(project: Unconfigured, base: Base, changes: Changes): Promise<Sides> {
  const { root } = project;
  const disk = readingPagesOnce(diskTree(root));
  const head = { ...project, workspace: workspaceOf(disk) };
  const workspaceAt = (since: Changes): Workspace => workspaceOf(treeBefore(disk, since));
  const workspace = workspaceAt(changes);
  const tipWorkspace = base.tip === base.mergeBase ? workspace : workspaceAt(changesSince(root, base.tip));
  const warnings: string[] = [];
  const configs = await readConfigs(head, workspace, tipWorkspace, warnings);

  warnings.push(...unusedEdits(configs));

  const before = withConfig({ ...head, workspace }, configFor(workspace, configs.old, configs));
  const after = withConfig(head, configFor(head.workspace, configs.head, configs));
  const oldPathOf = oldPaths(changes.renames);
  /** What the base's list matches, and the same folders at their new place if the work tree's list follows them. */
  const followed = (isListed: Matcher, own: string[], ignoreCase = false): Matcher => {
    const isStillListed = listMatcher(own, head.workspace, ignoreCase);
    return (path) => isListed(path) || (isStillListed(path) && isListed(oldPathOf(path)));
  };
  const moved = {
    isExcluded: followed(after.isExcluded, configs.head.exclude ?? []),
    isProposal: followed(after.isProposal, configs.head.proposals ?? PROPOSAL_FOLDERS, true),
  };
  return {
    before: withFixtures(before, (location) => hasFiles(before, location)),
    after: withFixtures({ ...after, ...moved }, (location) => isRequired(location, before, after, configs, warnings)),
    willExclude: listMatcher(configs.head.exclude ?? [], head.workspace),
    warnings,
  };
}

/** Each side searches the text of every page, and most pages are the same on both. */
function readingPagesOnce(tree: Tree): Tree {
  const pages = new Map<string, Uint8Array>();
  return {
    ...tree,
    read(file, maxBytes) {
      const bytes = pages.get(file) ?? tree.read(file, maxBytes);
      if (bytes && isDocsPage(file)) pages.set(file, bytes);
      return bytes && bytes.length <= maxBytes ? bytes : undefined;
    },
  };
}

async function readConfigs(
  { root, options, workspace, configFile }: Unconfigured,
  oldWorkspace: Workspace,
  tipWorkspace: Workspace,
  warnings: string[],
): Promise<Configs> {
  const locate = (where: Workspace): Location => configLocation(root, where, options.config);
  const read = (where: Workspace, isRequired = false): Promise<Config | InputError> =>
    readConfig(where, locate(where), isRequired).catch((error) => {
      if (error instanceof InputError) return error;
      throw error;
    });
  const [tip, old, head] = await Promise.all([
    read(tipWorkspace),
    read(oldWorkspace),
    read(workspace, options.config !== undefined),
  ]);
  const textIn = (where: Workspace): unknown => attempt(() => configTextAt(where, locate(where)));
  const isInherited =
    old instanceof InputError && !configFile.outside && isDeepStrictEqual(textIn(workspace), textIn(oldWorkspace));
  if (head instanceof InputError && !isInherited) throw head;

  const sound = (config: Config | InputError): Config => (config instanceof InputError ? {} : config);
  if (!(tip instanceof InputError)) return { tip, old: sound(old), head: sound(head) };
  // A change that mends the config brings its own account of the cluster. What is checked is still not its to choose.
  warnings.push(`The base's config is broken, so the defaults apply: ${tip.message}`);
  const { versions, setup, nodes, env } = sound(head);
  return { tip: { versions, setup, nodes, env }, old: sound(old), head: sound(head) };
}

/** The config of the side whose files are `workspace`, and whose own config is `own`. */
function configFor(workspace: Workspace, own: Config, { tip, old, head }: Configs): Config {
  const isThere = (path: string): boolean => typeAt(workspace, path) !== undefined;
  const added = (key: 'pages' | 'crds'): string[] => (head[key] ?? []).filter((each) => !old[key]?.includes(each));
  const urls = Object.entries({ ...head.urls, ...tip.urls }).map(([prefix, folder]) => [
    prefix,
    isThere(folder) ? folder : (own.urls?.[prefix] ?? folder),
  ]);
  // More pages and more CRDs only add checks, so both sides get those that the change adds.
  const widensPages = old.pages !== undefined && head.pages === undefined;
  const pages = tip.pages && [...tip.pages, ...added('pages').filter((entry) => !entry.startsWith('!'))];
  const crds = [...(tip.crds ?? []), ...(tip.crds?.every(isThere) === false ? (own.crds ?? []) : []), ...added('crds')];
  return {
    ...tip,
    pages: widensPages && pages ? [...pages, '*.md', '*.mdx', '*.markdown'] : pages,
    crds: [...new Set(crds)],
    setup: tip.setup?.every(isThere) === false ? own.setup : tip.setup,
    urls: Object.fromEntries(urls),
    // An upgrade is tried before it lands.
    versions: isDeepStrictEqual(own.versions, old.versions) ? tip.versions : own.versions,
  };
}

/** Without this, a change that sets up the config would seem to be judged by it. */
function unusedEdits({ tip, old, head }: Configs): string[] {
  const edited = (['exclude', 'addons', 'rules', 'placeholders'] as const).filter((key) =>
    [tip, old].every((other) => !isDeepStrictEqual(head[key], other[key])),
  );
  return edited.map((key) => `The change edits \`${key}\` in the config, which counts only once it is merged.`);
}

const hasFiles = ({ workspace }: Project, location: Location): boolean => filesAt(workspace, location).length > 0;

function withFixtures(side: Project, isKept: (location: Location) => boolean): Project {
  return { ...side, crds: side.crds.filter(isKept), setup: side.setup.filter(isKept) };
}

/** Whether the work tree must have CRDs or set-up at `location`. If it must and has none, the run stops. */
function isRequired(
  location: Location,
  before: Project,
  after: Project,
  configs: Configs,
  warnings: string[],
): boolean {
  if (hasFiles(after, location)) return true;
  const isIn = ({ crds = [], setup = [] }: Config): boolean => [...crds, ...setup].includes(location.path);
  // A flag cannot follow a folder that the change moves or deletes, so only one that is on neither side is a typo.
  if (!isIn(after.config)) return !hasFiles(before, location);
  if (!isIn(configs.head)) return false;
  if (hasFiles(before, location) || !isIn(configs.old)) return true;
  warnings.push(`\`${location.path}\` in the config holds no YAML, in the base too, so it is left out.`);
  return false;
}

/** Where a path would have been, going by the folders that git saw files move between. */
function oldPaths(renames: Changes['renames']): (path: string) => string {
  const moves = new Map<string, string>();
  for (const [from, to] of renames) {
    moves.set(to, from);
    const oldFolders = ancestorsOf(from);
    for (const [depth, folder] of ancestorsOf(to).entries()) {
      const oldFolder = oldFolders[depth];
      if (oldFolder && oldFolder !== folder && folder !== '.') moves.set(folder, oldFolder);
    }
  }
  return (path) => {
    const moved = [path, ...ancestorsOf(path)].find((each) => moves.has(each));
    return moved ? `${moves.get(moved)}${path.slice(moved.length)}`.replace(/^\.\//, '') : path;
  };
}
