// Every object that a page shows, for telling a fault between two of them from a reference to something elsewhere.
import { groupBy } from '../../base/group.js';
import { type Fields, isFields, type Path, startsWith } from '../../base/json.js';
import { kindOf, labelOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';
import type { RuleId } from '../../model/result/rules.js';
import { locate } from '../../model/source/manifest.js';
import { manifestsOf } from '../../read/reader/example.js';
import { isManifestFile } from '../../read/workspace/file-types.js';
import type { Entry, Journal, Point } from '../journal.js';
import type { PageIndex } from '../page-index.js';
import { isWrite, type Origin } from '../trial.js';
import type { Submission, Suspicion } from './suspicion.js';

/** An object that can satisfy a reference. */
export interface Known {
  object: Fields;
  kind: string;
  name: string;
  /** Each that it may land in. Undefined where it could be any, or it has none. */
  namespaces?: string[];
  /** Its example's position on the page. What is installed comes before every example. */
  position: number;
}

/** An object that the page has the reader make. Only these can be blamed, or show what was meant. */
export interface Made extends Known, Submission {
  entry: Entry;
  origin: Origin;
}

export interface Suspected extends Suspicion {
  /** What must be in the cluster for the answer to mean something. */
  needs?: Made[];
}

export const isMade = (known: Known): known is Made => 'entry' in known;

export const isLinked = ({ entry }: Made): boolean => entry.exampleId === undefined;

const byIndex = new WeakMap<PageIndex, PageObjects>();

export function objectsOn(index: PageIndex): PageObjects {
  const page = byIndex.get(index) ?? new PageObjects(index);
  byIndex.set(index, page);
  return page;
}

export class PageObjects {
  readonly all: Known[];
  readonly journal: Journal;
  private readonly byKind: Map<string, Known[]>;
  private readonly byName: Map<string, Known[]>;

  constructor(readonly index: PageIndex) {
    const { journal, stages, snapshot } = index;
    const { entries } = journal;
    this.journal = journal;
    const sent = entries.flatMap((entry) => knownOf(entry, this.journal.namespaces, index));
    const sentManifests = new Set(entries.map(({ step }) => step.origin?.manifest));
    const unsent = stages.flatMap(({ example }, position) =>
      manifestsOf(example).flatMap((each) =>
        sentManifests.has(each) || !isFields(each.value) ? [] : [known(each.value, position)],
      ),
    );
    const installed = snapshot.objects.map((object) => known(object, -1, namespaceOf(object)));
    this.all = [...installed, ...sent, ...unsent];
    this.byKind = groupBy(this.all, ({ kind }) => kind);
    this.byName = groupBy(this.all, ({ name }) => name);
  }

  madeAt(position: number): Made[] {
    return this.all.filter((each) => each.position === position).filter(isMade);
  }

  ofKind(...kinds: string[]): Known[] {
    return kinds.flatMap((kind) => this.byKind.get(kind) ?? []);
  }

  /** The page's objects of these kinds that the journal says exist at `point`. */
  standing(point: Point, ...kinds: string[]): Made[] {
    const standing = this.journal.standing(point, ...kinds);
    return this.ofKind(...kinds)
      .filter(isMade)
      .filter(({ entry }) => standing.includes(entry));
  }

  /** Of an object's definitions, those that its user at `point` may mean: its own block's, else the standing one and all later ones. */
  inForce<T extends Known>(definitions: T[], point: Point): T[] {
    const beside = definitions.filter(({ position }) => position === point.position);
    const kept = definitions.filter((each) => !(isMade(each) && this.journal.isDeleted(each.entry, point)));
    const last = kept.findLast((each) => each.position < point.position && isWhole(each));
    return beside.length > 0 ? beside : kept.filter(({ position }) => position >= (last?.position ?? -1));
  }

  /** The objects that a reference from `from` to this name could reach. */
  named(kind: string, name: string, from: Pick<Known, 'namespaces'>): Known[] {
    return (this.byName.get(name) ?? []).filter((each) => each.kind === kind && mayShareNamespace(each, from));
  }
}

function known(object: Fields, position: number, namespace?: string): Known {
  return {
    object,
    kind: kindOf(object),
    name: nameOf(object),
    namespaces: namespace ? [namespace] : undefined,
    position,
  };
}

function knownOf(entry: Entry, chosen: string[], { stages }: PageIndex): (Known | Made)[] {
  const { call, origin } = entry.step;
  // A CronJob stands for the Job that is tried with it.
  if (!isWrite(call) || origin?.within.length) return [];
  const { resource, namespace, object } = call;
  const isUnwritten = !namespaceOf(origin?.manifest.value) && namespace === 'default';
  const isOpen = !namespace || (isUnwritten && origin?.isExcerpt) || hasPlaceholder(origin, ['metadata', 'namespace']);
  const namespaces = isOpen ? undefined : [namespace, ...(isUnwritten ? chosen : [])];
  const base = { ...known(object, entry.position), namespaces };
  const stage = stages[entry.position];
  // What another page defines may be for another purpose, and no reader makes a counter-example.
  const isOwn =
    origin &&
    origin.manifest.role !== 'counter-example' &&
    (stage ? stage.faults.length === 0 : isManifestFile(origin.manifest.snippet.file));
  return [isOwn ? { ...base, resource, namespace, entry, origin } : base];
}

export function mayShareNamespace(a: Pick<Known, 'namespaces'>, b: Pick<Known, 'namespaces'>): boolean {
  return !a.namespaces || !b.namespaces || a.namespaces.some((each) => b.namespaces?.includes(each));
}

/** Whether the field at `path` is a placeholder, is inside one, or holds one. */
export function hasPlaceholder(origin: Origin | undefined, path: Path): boolean {
  return origin?.placeholders.some((each) => startsWith(path, each) || startsWith(each, path)) ?? false;
}

/** Whether the page shows all of the object, and has no placeholder at any of the `paths`. */
export function isWhole(each: Known, ...paths: Path[]): each is Made {
  return isMade(each) && !each.origin.isExcerpt && !paths.some((path) => hasPlaceholder(each.origin, path));
}

export const submissionOf = ({ resource, namespace, object }: Made): Submission => ({ resource, namespace, object });

/** Such as "Deployment web (line 12)". */
export const describe = ({ object, entry }: Made): string => `${labelOf(object)} (${entry.where})`;

export function faultAt({ origin }: Made, path: Path, rule: RuleId, message: string): Fault {
  return { rule, message, place: locate(origin.manifest, path.slice(origin.base.length)) };
}
