// Every object that a page shows, for telling a fault between two of them from a reference to something elsewhere.
import { groupBy } from '../../base/group.js';
import { type Fields, isFields, type Path, startsWith } from '../../base/json.js';
import { kindOf, labelOf, nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { Fault } from '../../model/result/fault.js';
import type { RuleId } from '../../model/result/rules.js';
import { locate } from '../../model/source/manifest.js';
import { manifestsOf } from '../../read/reader/example.js';
import { isManifestFile } from '../../read/workspace/file-types.js';
import type { PageIndex, Provider } from '../page-index.js';
import { isWrite, type Origin } from '../trial.js';
import type { Submission, Suspicion } from './suspicion.js';
import { Unfollowed } from './unfollowed.js';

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
  provider: Provider;
  origin: Origin;
}

export interface Suspected extends Suspicion {
  /** What must be in the cluster for the answer to mean something. */
  needs?: Made[];
}

export const isMade = (known: Known): known is Made => 'provider' in known;

export const isLinked = ({ provider }: Made): boolean => provider.exampleId === undefined;

const byIndex = new WeakMap<PageIndex, PageObjects>();

export function objectsOn(index: PageIndex): PageObjects {
  const page = byIndex.get(index) ?? new PageObjects(index);
  byIndex.set(index, page);
  return page;
}

export class PageObjects {
  readonly all: Known[];
  readonly unfollowed: Unfollowed;
  private readonly byKind: Map<string, Known[]>;
  private readonly byName: Map<string, Known[]>;

  constructor(readonly index: PageIndex) {
    const { providers, stages, snapshot } = index;
    this.unfollowed = new Unfollowed(index);
    const sent = providers.flatMap((provider) => knownOf(provider, this.unfollowed.namespaces, index));
    const sentManifests = new Set(providers.map(({ step }) => step.origin?.manifest));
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

  /** The latest definition of each object of the kinds that comes before `point`, unless the page has since deleted it. */
  standingBefore(point: { position: number; provider?: Provider }, ...kinds: string[]): Made[] {
    const { providers, stages } = this.index;
    const isEarlier = ({ position, provider }: Made): boolean =>
      point.provider && position === point.position
        ? providers.indexOf(provider) < providers.indexOf(point.provider)
        : position < point.position;
    const earlier = this.ofKind(...kinds)
      .filter(isMade)
      .filter(isEarlier);
    const latest = new Map(earlier.map((each) => [`${each.kind}/${each.namespace}/${each.name}`, each]));
    const isDeleted = ({ name, position }: Made): boolean =>
      stages
        .slice(position + 1, point.position)
        .some(({ example: { text } }) => /kubectl.{0,80} delete /.test(text) && text.includes(name));
    return [...latest.values()].filter((each) => !isDeleted(each));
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

function knownOf(provider: Provider, chosen: string[], { stages }: PageIndex): (Known | Made)[] {
  const { call, origin } = provider.step;
  // A CronJob stands for the Job that is tried with it.
  if (!isWrite(call) || origin?.within.length) return [];
  const { resource, namespace, object } = call;
  const isUnwritten = !namespaceOf(origin?.manifest.value) && namespace === 'default';
  const isOpen = !namespace || (isUnwritten && origin?.isExcerpt) || hasPlaceholder(origin, ['metadata', 'namespace']);
  const namespaces = isOpen ? undefined : [namespace, ...(isUnwritten ? chosen : [])];
  const base = { ...known(object, provider.position), namespaces };
  const stage = stages[provider.position];
  // What another page defines may be for another purpose, and no reader makes a counter-example.
  const isOwn =
    origin &&
    origin.manifest.role !== 'counter-example' &&
    (stage ? stage.faults.length === 0 : isManifestFile(origin.manifest.snippet.file));
  return [isOwn ? { ...base, resource, namespace, provider, origin } : base];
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

/**
 * The definitions of one object that may be in force when `from` uses it: those in its own block or, failing that,
 * the nearest earlier whole one and all that follow.
 */
export function inForce<T extends Known>(definitions: T[], from: Pick<Known, 'position'>): T[] {
  const beside = definitions.filter(({ position }) => position === from.position);
  if (beside.length > 0) return beside;
  const last = definitions.findLast((each) => each.position < from.position && isMade(each) && !each.origin.isExcerpt);
  return definitions.filter(({ position }) => position >= (last?.position ?? -1));
}

export const submissionOf = ({ resource, namespace, object }: Made): Submission => ({ resource, namespace, object });

/** Such as "Deployment web (line 12)". */
export const describe = ({ object, provider }: Made): string => `${labelOf(object)} (${provider.where})`;

export function faultAt({ origin }: Made, path: Path, rule: RuleId, message: string): Fault {
  return { rule, message, place: locate(origin.manifest, path.slice(origin.base.length)) };
}
