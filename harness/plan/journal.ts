// What the reader has done by each example of a page. Whether an object exists at some line is asked only here.

import { groupBy } from '../base/group.js';
import { isFields, walk } from '../base/json.js';
import { type Discovery, findType } from '../model/kube/discovery.js';
import { apiVersionOf, groupOf, keyOf, kindOf, nameOf, type ObjectRef } from '../model/kube/objects.js';
import { templateOf } from '../model/kube/workloads.js';
import type { Manifest } from '../model/source/manifest.js';
import type { Example } from '../read/reader/example.js';
import { type Operation, operationsOf } from '../read/reader/operations.js';
import { isWrite, keyOfStep, type Stage, type Step, targetOf } from './trial.js';

/** A step of the page that another example could build on. */
export interface Entry {
  step: Step;
  /** The other steps of its block or file. */
  siblings: Step[];
  /** Its example's position on the page. Linked files come after every example. */
  position: number;
  /** Such as "line 12". */
  where: string;
  /** Absent for a linked file. */
  exampleId?: string;
}

/** A place on the page: before an example or, with an `entry`, before that step of it. */
export interface Point {
  position: number;
  entry?: Entry;
}

export type State =
  | { is: 'made' | 'deleted' | 'later'; by: Entry }
  /** An example defines it, and sends nothing, as when it is skipped, garbled or not served. */
  | { is: 'unknown'; by: Example }
  | { is: 'unmentioned' };

/** An entry that can really be sent, as one with placeholders cannot. */
const isSound = ({ step: { skip, origin } }: Entry): boolean =>
  !skip && !origin?.isExcerpt && origin?.manifest.role !== 'counter-example';

export class Journal {
  private readonly byKey: Map<string, Entry[]>;
  private readonly byKind: Map<string, Entry[]>;
  private readonly deletions: Entry[];
  /** By position. */
  readonly operations: Operation[][];
  private readonly changed = new Set<string>();
  private readonly made = new Set<string>();
  private readonly excerpts = new Set<Manifest>();

  constructor(
    readonly entries: Entry[],
    private readonly stages: Stage[],
    /** Where the page may have the reader put an object that names no namespace. */
    readonly namespaces: string[],
    discovery: Discovery,
  ) {
    this.byKey = groupBy(entries, ({ step }) => keyOfStep(step));
    this.byKind = groupBy(entries, ({ step }) => (step.config ? 'config' : targetOf(step.call)?.kind));
    this.deletions = entries.filter(
      ({ step, position }) => step.call.verb === 'remove' && !stages[position]?.example.kubectl?.isDryRun,
    );
    this.operations = stages.map(({ example }) => operationsOf(example));
    for (const operation of this.operations.flat()) this.noteUnknowns(operation, discovery);
    for (const { step } of entries) if (step.origin?.isExcerpt) this.excerpts.add(step.origin.manifest);
  }

  private noteUnknowns(operation: Operation, discovery: Discovery): void {
    if (operation.is === 'send') {
      const { manifest } = operation;
      const group = groupOf(apiVersionOf(manifest.value));
      if (!kindOf(manifest.value)) this.excerpts.add(manifest);
      // An operator may make what a custom object names, as a Certificate does its Secret.
      else if (!discovery.kinds.some(({ crd, apiVersion }) => !crd && groupOf(apiVersion) === group))
        for (const [, value] of walk(manifest.value)) this.made.add(String(value));
    }
    if (operation.is !== 'unknown' || operation.may === 'mention') return;
    const kinds = operation.targets.map(({ type }) => findType(discovery, type));
    // A label on a ConfigMap reaches no pod.
    const isConfined = kinds.length > 0 && kinds.every((kind) => kind && !kind.crd && !templateOf(kind));
    const words =
      isConfined && operation.may === 'change' ? operation.targets.map(({ name }) => name) : operation.words;
    for (const word of words) (operation.may === 'make' ? this.made : this.changed).add(word);
  }

  ofKind(kind: string): Entry[] {
    return this.byKind.get(kind) ?? [];
  }

  /** The state of an object at an example, going by the definitions that `counts` takes. */
  stateOf(ref: ObjectRef, position: number, counts: (entry: Entry) => boolean = () => true): State {
    const definitions = (this.byKey.get(keyOf(ref)) ?? []).filter((each) => isWrite(each.step.call) && counts(each));
    const by = this.nearest(definitions, position);
    if (by) return { is: by.position > position ? 'later' : this.isDeleted(by, { position }) ? 'deleted' : 'made', by };
    const untried = this.stages.find(
      (stage, at) => stage.steps.length === 0 && this.operations[at]?.some((each) => defines(each, ref, stage)),
    );
    return untried ? { is: 'unknown', by: untried.example } : { is: 'unmentioned' };
  }

  /** The nearest earlier of the entries, else the nearest later one. A sound one goes first. */
  nearest(entries: Entry[], position: number): Entry | undefined {
    const pick = (among: Entry[]): Entry | undefined =>
      among.findLast((each) => each.position < position) ?? among.find((each) => each.position > position);
    return pick(entries.filter(isSound)) ?? pick(entries);
  }

  /** What has made and changed the objects of these kinds by `point`, less what has since been deleted. */
  history(point: Point, ...kinds: string[]): Entry[] {
    const entries = kinds.length > 0 ? kinds.flatMap((kind) => this.ofKind(kind)) : this.entries;
    return entries.filter(
      (each) => each.step.call.verb !== 'remove' && this.isBefore(each, point) && !this.isDeleted(each, point),
    );
  }

  /** The latest definition of each object of these kinds that exists at `point`. */
  standing(point: Point, ...kinds: string[]): Entry[] {
    const definitions = this.history(point, ...kinds).filter(({ step }) => isWrite(step.call));
    return [...new Map(definitions.map((each) => [keyOfStep(each.step) ?? each, each])).values()];
  }

  isDeleted(entry: Entry, point: Point): boolean {
    return this.deletionOf(entry, point) !== undefined;
  }

  /** What deletes the entry's object between it and `point`: by name, by selector, or with its namespace. */
  deletionOf(entry: Entry, point: Point): Entry | undefined {
    const own = targetOf(entry.step.call);
    return this.deletions.find((deletion) => {
      const { kind, namespace, name } = targetOf(deletion.step.call) as ObjectRef;
      const isOwn = kind === own?.kind && namespace === own.namespace && [own.name, ''].includes(name);
      const isHit = isOwn || (kind === 'Namespace' && name !== '' && name === own?.namespace);
      return isHit && deletion.position > entry.position && this.isBefore(deletion, point);
    });
  }

  private isBefore({ position, step, siblings }: Entry, point: Point): boolean {
    if (position !== point.position || !point.entry) return position < point.position;
    return siblings.indexOf(step) < siblings.indexOf(point.entry.step);
  }

  /** Whether a command, or YAML that cannot be read, may change the object or the label of this name. */
  mayChange(name: string): boolean {
    return this.changed.has(name);
  }

  mayMake(name: string): boolean {
    return this.changed.has(name) || this.made.has(name);
  }

  /** Whether an excerpt other than `own` has this entry, which the reader may be meant to add to a whole object. */
  mayAdd(own: Manifest, key: string, value?: unknown): boolean {
    const hasEntry = (each: unknown): boolean =>
      isFields(each) && Object.hasOwn(each, key) && (value === undefined || each[key] === value);
    return [...this.excerpts].some((each) => each !== own && [...walk(each.value)].some(([, map]) => hasEntry(map)));
  }
}

function defines(operation: Operation, { group, kind, name }: ObjectRef, { faults, skip }: Stage): boolean {
  if (operation.is === 'unknown') {
    const isGarbled = operation.may === 'define' && (faults.length > 0 || skip?.code === 'sketch');
    return (
      isGarbled && [`kind ${kind} `, `name ${name} `].every((pair) => `${operation.words.join(' ')} `.includes(pair))
    );
  }
  const value = operation.is === 'send' && operation.manifest.value;
  // Another group means another project's kind, unless it is the very mistake that fails the example.
  return (
    kindOf(value) === kind && nameOf(value) === name && (groupOf(apiVersionOf(value)) === group || faults.length > 0)
  );
}
