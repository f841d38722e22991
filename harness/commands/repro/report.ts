// The files of a bug report as one page, in which every example is a step of one walkthrough.
import { join } from 'node:path';
import type { Addons } from '../../addons/addons.js';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import { type Fields, fieldsAt } from '../../base/json.js';
import { apiVersionOf, labelOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import { LIMITS } from '../../model/source/limits.js';
import { HOSTNAME } from '../../plan/nodes/needs.js';
import { isNode } from '../../plan/nodes/stub-nodes.js';
import { type Example, manifestsOf, needsCluster, type Page, shownOn } from '../../read/reader/example.js';
import { extractPage } from '../../read/reader/extract.js';
import { type PastedNode, pastedNodes } from '../../read/reader/pasted-nodes.js';
import { restricted } from '../../read/workspace/restricted.js';
import { overlay, type Workspace } from '../../read/workspace/workspace.js';
import { asTyped, type Project } from '../check/project.js';
import { readableForReport } from '../check/readable.js';
import { isWholeCluster, mayBeDump, readDump } from './dump.js';
import { blockOf } from './page-text.js';
import { isPod, nodeOf, sceneOf } from './scene.js';

export interface BugReport {
  page: Page;
  /** The reporter's own words. */
  text: string;
  /** What was at rest in the reporter's cluster, if the report has a dump of it. */
  cluster?: Fields[];
  warnings: string[];
}

/** The pods of further gangs wait in the cluster too, with no row of their own. */
const MOST_ROWS = 20;

export function readReport(project: Project, addons: Addons): BugReport {
  const { root, targets, workspace } = project;
  for (const path of targets) {
    const { type } = workspace.resolve(path);
    const problem = type ? "is a folder. Give the report's files, or -." : 'does not exist. Check the path.';
    if (type !== 'file') throw new InputError(type ? 'USAGE' : 'NO_SUCH_PAGE', `${asTyped(root, path)} ${problem}`);
  }
  const found = new Map(
    targets.filter(mayBeDump).map((path) => [path, readDump(join(root, path), asTyped(root, path), addons)]),
  );
  const dumps = [...found.values()].flatMap((dump) => dump ?? []);
  const scene = isWholeCluster(dumps)
    ? sceneOf(
        dumps.flatMap(({ objects }) => objects),
        addons,
      )
    : undefined;
  const { cluster, moving = [] } = scene ? split(scene.objects, addons) : {};

  const files = restricted(workspace, readableForReport(project));
  const told = targets
    .filter((path) => !scene || !found.get(path))
    .map((path) => extractPage(files, path, { ...project.config, pasted: true }));
  const pages = [...(moving.length > 0 ? [pageOf('(the cluster)', moving, files)] : []), ...told];
  requireExample(pages, targets, scene !== undefined);
  const unused = dumps.flatMap((dump) => dump.unused);
  return {
    page: joined(pages),
    text: told.map(({ texts, path }) => texts.get(path)).join('\n'),
    cluster,
    warnings: [
      ...(scene?.warnings ?? []),
      ...(unused.length > 0 ? [`These parts of the snapshot were not used: ${unused.join(', ')}.`] : []),
    ],
  };
}

/** What is loaded at once, and the groups of objects that are then sent and watched: a scheduler's settings, and each gang that waits. */
function split(objects: Fields[], addons: Addons): { cluster: Fields[]; moving: Fields[][] } {
  const isSetting = (object: Fields): boolean => addons.running.some((each) => each.isSetting?.(object));
  const gangOf = (pod: Pod): string => {
    const { schedulerName } = pod.spec;
    return `${pod.metadata.namespace} ${addons.schedulerNamed(schedulerName).gangOf?.(pod) ?? pod.metadata.name}`;
  };
  const gangs = [
    ...groupBy(
      objects.filter((each) => isPod(each) && !nodeOf(each)),
      (pod) => gangOf(pod as Pod),
    ).values(),
  ];
  const watched = gangs.filter(({ length }) => length <= LIMITS.podsPerExample).slice(0, MOST_ROWS);
  const moving = [...objects.filter(isSetting).map((each) => [each]), ...watched];
  const sent = new Set(moving.flat());
  return { cluster: objects.filter((each) => !sent.has(each)), moving };
}

/** A page of docprobe's own making, with a block for each group. */
function pageOf(
  path: string,
  groups: Fields[][],
  files: Workspace,
  title = (group: Fields[]): string => labelOf(group[0] ?? {}),
): Page {
  const text = groups.map((group) => `# ${title(group)}\n\n${blockOf(group)}`).join('\n');
  return extractPage(overlay(files, new Map([[path, Buffer.from(text)]])), path, { pasted: true });
}

function requireExample(pages: Page[], targets: string[], hasCluster: boolean): void {
  const examples = pages.flatMap((page) => page.examples);
  if (examples.some(needsCluster)) return;
  const [fault] = examples.flatMap(({ faults }) => faults);
  const problem = fault
    ? `${fault.place.file}:${fault.place.line}: ${fault.message}. Mend that, and run repro again.`
    : hasCluster
      ? 'no pod of that cluster waits. Give a file with the workload that does not run, beside the dump.'
      : `found no manifest in ${targets.join(', ')}. Paste the report's YAML with its apiVersion and kind.`;
  throw new InputError('NOTHING_TO_TRY', problem);
}

function joined(pages: Page[]): Page {
  const all = pages.flatMap(({ examples }) => examples);
  const hasNode = (example: Example): boolean => manifestsOf(example).some(({ value }) => isNode(value));
  // Nothing can be confirmed on a cluster with no node.
  const examples = [...new Set([...all.filter(hasNode), ...all])].map((example) => ({
    ...example,
    directives: { ...example.directives, walkthrough: 0 },
  }));
  return { ...(pages.at(-1) as Page), examples, texts: new Map(pages.flatMap(({ texts }) => [...texts])) };
}

/** The report with the nodes that it only lists or describes. One of unknown size is like the others, or else like `model`. */
export function withPastedNodes(report: BugReport, model: Fields, files: Workspace): BugReport {
  const shown = shownOn(report.page);
  const pasted =
    report.cluster || shown.some(isNode) ? [] : pastedNodes(report.text, shown).slice(0, LIMITS.objectsPerExample);
  if (pasted.length === 0) return report;
  const known = pasted.find(({ allocatable }) => allocatable)?.allocatable;
  const nodeFor = ({
    name,
    labels,
    taints,
    isCordoned,
    allocatable = known ?? fieldsAt(model, 'status', 'allocatable'),
  }: PastedNode): Fields => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: {
        ...(known ? {} : fieldsAt(model, 'metadata', 'labels')),
        'kubernetes.io/os': 'linux',
        [HOSTNAME]: name,
        ...labels,
      },
    },
    spec: { taints, unschedulable: isCordoned || undefined },
    status: { capacity: allocatable, allocatable },
  });
  const nodes = pageOf('(the nodes)', [pasted.map(nodeFor)], files, () => "The report's nodes");
  const isKindConfig = (example: Example): boolean =>
    manifestsOf(example).some(({ value }) => /^kind\./.test(apiVersionOf(value)));
  const rest = { ...report.page, examples: report.page.examples.filter((example) => !isKindConfig(example)) };
  const guess = known ? [] : ["The report does not say how large its nodes are. Each has the size of docprobe's own."];
  return { ...report, page: joined([nodes, rest]), warnings: [...report.warnings, ...guess] };
}
