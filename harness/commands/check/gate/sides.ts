// The versions of the project that the gate compares.

import { isDeepStrictEqual } from 'node:util';
import type { Task } from '../../../base/task.js';
import { LOCK_FILE, PROPOSAL_FOLDERS } from '../../../read/config/defaults.js';
import { filesAt } from '../../../read/config/manifests.js';
import { remoteCrdsOf } from '../../../read/config/remote-crds.js';
import type { Config } from '../../../read/config/schema.js';
import { diskTree } from '../../../read/workspace/disk.js';
import { isDocsPage } from '../../../read/workspace/file-types.js';
import { type Changes, changesSince } from '../../../read/workspace/git/changes.js';
import type { Membership } from '../../../read/workspace/git/repository-files.js';
import type { Base } from '../../../read/workspace/git/revisions.js';
import { treeBefore } from '../../../read/workspace/git/tree-before.js';
import type { Location } from '../../../read/workspace/location.js';
import { listMatcher, type Matcher } from '../../../read/workspace/patterns.js';
import { type Tree, workspaceOf } from '../../../read/workspace/tree.js';
import { ancestorsOf, typeAt, type Workspace } from '../../../read/workspace/workspace.js';
import { listProject } from '../listing.js';
import { type Project, type Unconfigured, withConfig } from '../project.js';
import { withBaseAddons } from './base-addons.js';
import type { Configs } from './configs.js';
import { differingKeys, mergedConfig, readConfigs, withMovedPaths, withRaisedVersions } from './configs.js';

export interface Sides {
  before: Project;
  /** The work tree under the base's config. */
  after: Project;
  /** The work tree under its own config, and the keys in which that differs. Absent if none does. */
  own?: { project: Project; keys: string[] };
  /** What the work tree's own config leaves out. */
  willExclude: Matcher;
  warnings: string[];
}

/** `scratch` is an empty folder that lasts as long as the sides are used. */
export async function readSides(
  project: Unconfigured,
  base: Base,
  changes: Changes,
  scratch: string,
  task: Task,
): Promise<Sides> {
  const { root } = project;
  const disk = readingPagesOnce(diskTree(root));
  const head = { ...project, workspace: workspaceOf(disk) };
  const workspaceAt = (since: Changes): Workspace => workspaceOf(treeBefore(disk, since));
  const old = workspaceAt(changes);
  const tip = base.tip === base.mergeBase ? old : workspaceAt(changesSince(root, base.tip));
  const warnings: string[] = [];
  const configs = await readConfigs(project, { tip, old, head: head.workspace }, warnings);
  if (!isDeepStrictEqual(configs.head.charts, configs.old.charts))
    warnings.push(
      'The change edits `charts` in the config. A chart runs with privileges, so that counts once it is merged.',
    );

  const ownConfig = withMovedPaths(mergedConfig(configs), configs.head, head.workspace);
  const baseConfig = withMovedPaths(withRaisedVersions(configs.tip, ownConfig), ownConfig, head.workspace);
  const options = await withBaseAddons(head, old, changes, scratch);
  const pins =
    [old, head.workspace].some((each) => typeAt(each, LOCK_FILE)) || remoteCrdsOf(configs.head).length > 0
      ? await (await import('../../lock/gate-pins.js')).gatePins(
          { tip, old, head: head.workspace },
          configs,
          Boolean(options.offline),
          warnings,
          task,
        )
      : undefined;
  const oldFolders = new Set([...changes.paths.keys()].flatMap(ancestorsOf));
  const isInRepository: Membership = (real) =>
    changes.paths.has(real) || oldFolders.has(real) || head.isInRepository(real);
  const oldConfig = withMovedPaths(configs.tip, configs.old, old);
  // A page that git ignores has no old version, so it counts as new.
  const before = {
    ...withConfig({ ...head, workspace: old, isInRepository, options }, oldConfig),
    pinned: pins?.old,
    readable: { includes: isInRepository, whyNot: 'git ignores it' },
  };
  const after = withMovedFolders({ ...withConfig(head, baseConfig), pinned: pins?.head }, before, ownConfig, changes);
  const checked = (side: Project): Project =>
    withFixtures(side, (location) => isRequired(location, before, side, configs, warnings));
  const keys = differingKeys(baseConfig, ownConfig);
  // A stranger's config does not get to name a file that git ignores.
  const own = { ...withConfig(head, ownConfig), readable: after.readable, pinned: pins?.head };
  return {
    before: withFixtures(before, (location) => hasFiles(before, location)),
    after: checked(after),
    own: keys.length > 0 ? { project: checked(own), keys } : undefined,
    willExclude: own.isExcluded,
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

/** A page that the base tried, and that git saw move, is judged as it was at its old place. A folder that moves may take its entry along. */
function withMovedFolders(after: Project, before: Project, own: Config, { renames }: Changes): Project {
  const oldPathOf = oldPaths(renames);
  if (renames.size === 0) return after;
  const { pages, manifests } = listProject(before);
  const moved = new Set([...renames].flatMap(([from, to]) => (pages.has(from) || manifests.has(from) ? [to] : [])));
  const followed =
    (isListed: Matcher, isStillListed: Matcher): Matcher =>
    (path) =>
      (isListed(path) && !moved.has(path)) || ((isListed(path) || isStillListed(path)) && isListed(oldPathOf(path)));
  return {
    ...after,
    isExcluded: followed(after.isExcluded, listMatcher(own.exclude ?? [], after.workspace)),
    isProposal: followed(after.isProposal, listMatcher(own.proposals ?? PROPOSAL_FOLDERS, after.workspace, true)),
  };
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
