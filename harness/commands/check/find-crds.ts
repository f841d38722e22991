// Where a repository keeps the CRDs that its examples need.
import { posix } from 'node:path';
import { groupBy } from '../../base/group.js';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../base/json.js';
import { isCrd } from '../../model/kube/discovery.js';
import { apiVersionOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import { filesAt, manifestsAt } from '../../read/config/manifests.js';
import { isYaml } from '../../read/workspace/file-types.js';
import { readText, type Workspace } from '../../read/workspace/workspace.js';
import { attempt } from '../check/site.js';

export interface FoundCrds {
  /** The entries of `crds`. */
  paths: string[];
  /** The API groups that those serve. */
  groups: Set<string>;
  /** For a group whose CRDs are here but cannot be used as they are, such as a chart's templates, one such file. */
  unusable: Map<string, string>;
}

interface CrdFile {
  path: string;
  groups: string[];
  names: string[];
}

const KIND = 'CustomResourceDefinition';

/** Copies kept for tests, and those of past releases, may be older than the project's own. */
const SECOND_HAND =
  /(?:^|\/)(?:tests?|testdata|e2e|hack|vendor|third[-_]party|examples?|docs?|bundle|v?\d+\.\d[^/]*)\//;

/** The best copy of each CRD of the `wanted` groups. */
export function findCrds(workspace: Workspace, files: string[], wanted: (group: string) => boolean): FoundCrds {
  const candidates = files
    .filter(isYaml)
    .flatMap((path) => crdFileAt(workspace, path) ?? [])
    .filter(({ groups }) => groups.some(wanted))
    .sort((a, b) => rankOf(a.path) - rankOf(b.path));
  const found: FoundCrds = { paths: [], groups: new Set(), unusable: new Map() };
  const served = new Set<string>();
  for (const [folder, inFolder] of groupBy(candidates, ({ path }) => posix.dirname(path))) {
    const taken = inFolder.filter(({ path, groups, names }) => {
      // A second-hand copy may have kinds that the project has since dropped.
      const isCovered = SECOND_HAND.test(path) && groups.filter(wanted).every((group) => found.groups.has(group));
      if (isCovered || names.every((name) => served.has(name))) return false;
      if (!isUsable(workspace, path)) {
        for (const group of groups) found.unusable.set(group, path);
        return false;
      }
      for (const name of names) served.add(name);
      return true;
    });
    for (const group of taken.flatMap(({ groups }) => groups)) found.groups.add(group);
    // Naming the folder takes in the CRDs that are added later.
    const others = filesAt(workspace, { path: folder }).filter((path) => !taken.some((each) => each.path === path));
    const isWhole = taken.length > 0 && folder !== '.' && others.every((path) => /kustomiz/.test(posix.basename(path)));
    found.paths.push(...(isWhole ? [folder] : taken.map(({ path }) => path)));
  }
  return found;
}

/** controller-gen's own output comes first. */
function rankOf(path: string): number {
  if (SECOND_HAND.test(path)) return 3;
  if (/(?:^|\/)config\/(?:.*\/)?crds?\//.test(path)) return 0;
  return /crd/i.test(path) ? 1 : 2;
}

/** CRDs are large and slow to parse, so their text tells which are worth it. */
function crdFileAt(workspace: Workspace, path: string): CrdFile | undefined {
  const text = attempt(() => readText(workspace, path, LIMITS.fileBytes));
  if (typeof text !== 'string' || !new RegExp(`^kind: *["']?${KIND}`, 'm').test(text)) return undefined;
  const valuesOf = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, value = '']) => value);
  const groups = valuesOf(/^ {2,4}group: *["']?([\w.-]+)/gm);
  const names = valuesOf(/^ {2,4}name: *["']?([\w.-]+)/gm);
  return { path, groups, names: names.filter((name) => groups.some((group) => name.endsWith(`.${group}`))) };
}

/** Whether today's API server can take a file's CRDs as they stand. */
function isUsable(workspace: Workspace, path: string): boolean {
  const { objects, problems } = manifestsAt(workspace, [{ path }], KIND);
  const isWhole = (crd: Fields): boolean =>
    apiVersionOf(crd) === 'apiextensions.k8s.io/v1' &&
    listAt(crd, 'spec', 'versions').filter((version) => at(version, 'storage')).length === 1 &&
    listAt(crd, 'spec', 'versions').every((version) => isTyped(at(version, 'schema', 'openAPIV3Schema'))) &&
    // The server wants a sign that Kubernetes has approved a group in its own domains.
    (!/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(stringAt(crd, 'spec', 'group') ?? '') ||
      at(crd, 'metadata', 'annotations', 'api-approved.kubernetes.io') !== undefined) &&
    // A template that stands as a value is read as a placeholder.
    !/\{\{|<x+>/.test(JSON.stringify([at(crd, 'spec', 'group'), crd.metadata]));
  return problems.length === 0 && objects.filter(isCrd).every(isWhole);
}

/** The server refuses a schema with a field of no type. */
function isTyped(schema: unknown): boolean {
  const { type, properties, items, ...rest } = fieldsAt(schema);
  const isOpen = rest['x-kubernetes-preserve-unknown-fields'] || rest['x-kubernetes-int-or-string'];
  return Boolean(type || isOpen) && [...Object.values(fieldsAt(properties)), ...(items ? [items] : [])].every(isTyped);
}
