import { basename, relative, resolve } from 'node:path';
import { ADDON_NAMES, DEFAULT_ADDONS, isAddonFile } from '../../addons/names.js';
import type { Fields } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import type { ClusterOptions } from '../../cluster/cluster.js';
import { LOCK_FILE, PROPOSAL_FOLDERS } from '../../read/config/defaults.js';
import { filesAt } from '../../read/config/manifests.js';
import { CONFIG_FILES, configLocation, readConfig } from '../../read/config/read.js';
import { remoteCrdsOf } from '../../read/config/remote-crds.js';
import type { Config } from '../../read/config/schema.js';
import { isUrl } from '../../read/reader/files.js';
import { diskWorkspace } from '../../read/workspace/disk.js';
import { type Membership, unignoredIn } from '../../read/workspace/git/repository-files.js';
import { Inputs } from '../../read/workspace/inputs.js';
import { type Location, locationOf } from '../../read/workspace/location.js';
import { listMatcher, type Matcher } from '../../read/workspace/patterns.js';
import type { Readable } from '../../read/workspace/restricted.js';
import { findRoot, workspacePath, workTreeOf } from '../../read/workspace/root.js';
import { readStdin, STDIN } from '../../read/workspace/stdin.js';
import { overlay, typeAt, type Workspace } from '../../read/workspace/workspace.js';
import type { Pinned } from '../lock/pinned.js';
import { requireEffect } from './idle-options.js';
import { addonFilesOf, readAddonFiles } from './own-addons.js';
import { readableFor } from './readable.js';

/** What a caller chooses. It outranks the config. */
export interface Options extends Partial<ClusterOptions> {
  root?: string;
  /** The config file's path. */
  config?: string;
  crds?: string[];
  /** The most clusters to run at once. By default it follows the cores, the memory and the work. */
  jobs?: number;
  /** The files that `addons` named, which `ownAddons` were read from. */
  addonFiles?: string[];
}

/** One version of a repository, and what to try in it. */
export interface Project {
  root: string;
  workspace: Workspace;
  /** Tests whether git tracks a path of the workspace, or would. */
  isInRepository: Membership;
  /** The part of the workspace that pages are read from. */
  readable: Readable;
  options: Options;
  /** The files, folders and globs that the command names, from the root. With none, the config's `pages` apply. */
  targets: string[];
  config: Config;
  configFile: Location;
  crds: Location[];
  setup: Location[];
  /** What the lock pins, if there is one. */
  pinned?: Pinned;
  /** A reporter's cluster, which takes the place of the installed nodes. */
  cluster?: Fields[];
  isExcluded: Matcher;
  isProposal: Matcher;
  /** Whether to go on, with a warning, despite a CRD or set-up manifest that has this problem. By default, no. */
  tolerates?(problem: string): boolean;
}

export type Unconfigured = Pick<
  Project,
  'root' | 'workspace' | 'isInRepository' | 'options' | 'targets' | 'configFile'
>;

/** The project on disk that holds `paths`. With none, it is the current folder's. */
export async function openProject(paths: string[], options: Options, task: Task): Promise<Project> {
  const project = await openUnpinned(paths, options);
  const { workspace, config } = project;
  if (!typeAt(workspace, LOCK_FILE) && remoteCrdsOf(config).length === 0) return project;
  // Most projects have no lock, and need not load the downloader.
  const { pinnedFor } = await import('../lock/pinned.js');
  return { ...project, pinned: await pinnedFor(workspace, config, Boolean(options.offline), task) };
}

export async function openUnpinned(paths: string[], options: Options): Promise<Project> {
  const found = await findProject(paths, options);
  const project = withConfig(found, await readConfig(found.workspace, found.configFile, options.config !== undefined));
  requireEffect(project.options, clusterOptionsOf(project));
  return project;
}

export async function findProject(paths: string[], given: Options): Promise<Unconfigured> {
  const addonFiles = given.addons?.filter(isAddonFile) ?? [];
  const addons = given.addons?.filter((name) => !isAddonFile(name));
  const options = { ...given, addons, addonFiles, ownAddons: await readAddonFiles(addonFiles, given.binDir) };
  const piped = paths.includes(STDIN) ? await readStdin() : undefined;
  const located = paths.map((path) => (piped && path === STDIN ? piped.name : path));
  const root = findRoot(located, options.root);
  const targets = located.map((path) => workspacePath(root, path));
  const extra = new Map(piped ? [[workspacePath(root, piped.name), piped.bytes]] : []);
  const workspace = overlay(diskWorkspace(root), extra);
  const configFile = configLocation(root, workspace, options.config);
  return { root, workspace, isInRepository: unignoredIn(root), options, targets, configFile };
}

export function withConfig(project: Unconfigured, config: Config): Project {
  const { root, workspace, options } = project;
  const isProposal = listMatcher(config.proposals ?? PROPOSAL_FOLDERS, workspace, true);
  // Outside git the root is merely the pages' own folder, which may be the folder of proposals.
  const prefix = options.root === undefined && !workTreeOf(root) ? `${basename(root)}/` : '';
  return {
    ...project,
    config,
    readable: readableFor(project, config),
    crds: [
      ...(config.crds ?? []).filter((path) => !isUrl(path)).map((path) => ({ path })),
      ...(options.crds ?? []).map((path) => locationOf(root, path)),
    ],
    setup: (config.setup ?? []).map((path) => ({ path })),
    isExcluded: listMatcher(config.exclude ?? [], workspace),
    isProposal: (page) => isProposal(page) || isProposal(prefix + page),
  };
}

/** A path of the root as the user would give it, from the current folder. */
export const asTyped = (root: string, path: string): string => relative('.', resolve(root, path)) || 'this folder';

/** The files of the CRDs and the set-up that are under the root. */
export function fixtureFilesOf({ workspace, crds, setup }: Project): string[] {
  return [...crds, ...setup].flatMap((location) => (location.outside ? [] : filesAt(workspace, location)));
}

/** What any verdict may rest on: the config, the lock, the CRDs, the set-up manifests and the user's own add-ons. */
export function sharedInputsOf(project: Project): Inputs {
  const { configFile, options } = project;
  const inputs = new Inputs();
  const workspace = inputs.record(project.workspace);
  const configs = [configFile, ...(options.config === undefined ? CONFIG_FILES.map((path) => ({ path })) : [])];
  inputs.paths.add(LOCK_FILE);
  const addons = addonFilesOf(project.root, options);
  for (const path of fixtureFilesOf({ ...project, workspace, setup: [...project.setup, ...configs, ...addons] })) {
    filesAt(workspace, { path });
  }
  return inputs;
}

export function clusterOptionsOf({ root, config, options }: Project): ClusterOptions {
  const charts = Object.entries(config.charts ?? {}).map(([name, path]) => [name, resolve(root, path)]);
  const { source, offline, binDir, runImages, ownAddons } = options;
  const isOn = (name: string): boolean =>
    Boolean(options.addons?.includes(name)) || (config.addons?.[name] ?? DEFAULT_ADDONS.includes(name));
  return {
    addons: ADDON_NAMES.filter(isOn),
    ownAddons,
    env: options.env ?? config.env ?? (process.platform === 'linux' ? 'local' : 'k3s'),
    versions: { ...config.versions, ...options.versions },
    charts: { ...Object.fromEntries(charts), ...options.charts },
    source,
    offline,
    binDir,
    runImages,
  };
}

/** The entries of `crds` that only a lock can give. */
