import type { Requirement } from '../../addons/addon.js';
import { type Fields, stringAt } from '../../base/json.js';
import { didYouMean, nearest } from '../../base/typos.js';
import { isCrd, refOf } from '../../model/kube/discovery.js';
import { keyOf, namespaceOf } from '../../model/kube/objects.js';
import { schedulerNameOf, templateOf } from '../../model/kube/workloads.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import type { Entry } from '../journal.js';
import { suspicionsAt } from '../links/links.js';
import type { Suspected } from '../links/page-objects.js';
import type { PageIndex } from '../page-index.js';
import { type Reference, referencesOf } from '../references.js';
import { isWorkloadStep, isWrite, keyOfStep, objectsOf, partsOf, type Step } from '../trial.js';
import { stubFor, stubStep } from './stubs.js';

// Finds what an example refers to: elsewhere on its page, in the cluster, or else as a stub.

/** What goes before an example's own steps, in order. */
export interface Prerequisites {
  steps: Step[];
  faults: Fault[];
  /** Set when the example rests on something that cannot be tried. */
  skip?: Skip;
  /** What may be wrong between the example's objects and others. The steps hold what it takes to ask. */
  suspicions?: Suspected[];
}

const NAMESPACE_POLICIES = ['LimitRange', 'ResourceQuota'];

export const asPrerequisite = ({ step, where, exampleId }: Entry): Step => ({
  ...step,
  exampleId,
  role: 'prerequisite',
  label: `${step.label} (${where})`,
});

/** The prerequisites and stubs of `subjects`, less what the `earlier` steps of the trial have made. */
export function prerequisitesFor(subjects: Step[], earlier: Step[], position: number, page: PageIndex): Prerequisites {
  const resolver = new Resolver(subjects, earlier, position, page);
  for (const entry of needsOf(position, page, resolver.faults, new Set())) {
    if (!earlier.some(({ call }) => call === entry.step.call)) resolver.take(entry);
  }
  for (const step of subjects) resolver.provideFor(step, position);
  for (const { entry } of resolver.suspicions.flatMap(({ needs = [] }) => needs)) resolver.takeIfAbsent(entry);
  // The labels that commands have put on its namespaces, such as a Pod Security level.
  const steps = [...resolver.steps, ...subjects];
  const namespaces = steps.flatMap(({ call }) => (isWrite(call) ? [call.namespace] : []));
  for (const entry of page.journal.history({ position }, 'Namespace')) {
    const { call } = entry.step;
    const isTaken = [...earlier, ...steps].some((each) => each.call === call);
    if (call.verb === 'patch' && namespaces.includes(call.name) && !isTaken) resolver.steps.push(asPrerequisite(entry));
  }
  return resolver;
}

/** Gathers the prerequisites of the example at `position`, each after its own. */
class Resolver implements Prerequisites {
  readonly steps: Step[] = [];
  readonly faults: Fault[] = [];
  readonly suspicions: Suspected[];
  skip?: Skip;
  private readonly installed: Set<string>;
  /** The keys of the objects that the trial makes. */
  private readonly present: Set<string | undefined>;
  private readonly taken = new Set<Step>();

  constructor(
    private readonly subjects: Step[],
    private readonly earlier: Step[],
    private readonly position: number,
    private readonly page: PageIndex,
  ) {
    this.installed = new Set(page.snapshot.objects.map((object) => keyOf(refOf(object))));
    this.present = new Set([...earlier, ...subjects].filter(({ call }) => isWrite(call)).map(keyOfStep));
    this.suspicions = suspicionsAt(position, page);
  }

  /** Adds all that `step` needs. It stands at the position `from`, and the nearest definition counts. */
  provideFor(step: Step, from: number): void {
    const { page, earlier, position } = this;
    const references = referencesOf(step, page.snapshot);
    for (const reference of references) this.resolve(reference, references, from);
    for (const requirement of this.requirementsOf(step)) this.require(requirement, from);
    for (const entry of [...namespacePoliciesOf(step, position, page), ...profilesOf(step, earlier, position, page)]) {
      if (!this.present.has(keyOfStep(entry.step)) || entry.step.config) this.take(entry);
    }
  }

  takeIfAbsent(entry: Entry): void {
    if (!this.present.has(keyOfStep(entry.step))) this.take(entry);
  }

  take(entry: Entry): void {
    const { step, position, exampleId } = entry;
    if (this.taken.has(step)) return;
    this.taken.add(step);
    if (isWrite(step.call)) this.present.add(keyOfStep(step));
    if (step.mode === 'dry-run' && step.skip) {
      this.lack(asPrerequisite(entry).label, exampleId);
      return;
    }
    this.provideFor(step, position);
    this.steps.push({ ...asPrerequisite(entry), patchedAt: this.patchOf(entry)?.where });
  }

  /** A command between an add-on's object and the example that patches the object. */
  private patchOf({ step, position: madeAt }: Entry): Entry | undefined {
    const { page, position } = this;
    if (!isWrite(step.call) || !page.snapshot.addons.owns(step.call.resource)) return undefined;
    const since = page.journal.history({ position }, step.call.resource.kind).filter((each) => each.position > madeAt);
    return since.find(({ step: other }) => other.command?.verb === 'patch' && keyOfStep(other) === keyOfStep(step));
  }

  private resolve(reference: Reference, all: Reference[], from: number): void {
    const key = keyOf(reference);
    // A stub would hide that the name is wrong.
    if (this.present.has(key) || this.suspicions.some(({ missing }) => missing && keyOf(missing) === key)) return;
    const { page, position } = this;
    const isInstalled = this.installed.has(key);
    const state = page.journal.stateOf(
      reference,
      from,
      (each) => each.position !== position && !restrictsLater(each, position),
    );
    // A lone example may borrow what comes later. A walkthrough may not, and an installed object needs nothing.
    if (state.is === 'later' && (isInstalled || isYetToCome(state.by, position, page))) return;
    const stub = isInstalled ? undefined : (stubFor(reference, all) ?? this.takenForGranted(reference));
    if (state.is !== 'unknown' && state.is !== 'unmentioned' && !(stub && state.by.step.skip)) {
      this.take(state.by);
      // The reader applies the whole block, but its workloads would only take the subject's room.
      for (const step of state.by.siblings.filter(isSetUp)) this.takeIfAbsent({ ...state.by, step });
    } else if (stub) {
      this.present.add(key);
      this.steps.push(...stubStep(stub, page.snapshot.discovery));
    } else if (state.is === 'unknown' && !isInstalled) {
      this.lack(`${reference.kind} ${reference.name} (line ${state.by.place.line})`, state.by.id);
    }
  }

  private requirementsOf(step: Step): Requirement[] {
    const { planning } = this.page.snapshot.addons;
    return (step.skip ? [] : partsOf(step)).flatMap((object) =>
      planning.flatMap((each) => each.requirements?.(object, this.page.objects) ?? []),
    );
  }

  private require({ isMetBy, stub }: Requirement, from: number): void {
    const { snapshot, journal } = this.page;
    if ([...snapshot.objects, ...objectsOf([...this.earlier, ...this.steps, ...this.subjects])].some(isMetBy)) return;
    const entry = journal.nearest(
      journal.entries.filter(({ step }) => !step.skip && objectsOf([step]).some(isMetBy)),
      from,
    );
    if (entry) this.take(entry);
    else if (stub) this.steps.push(...stubStep(stub, snapshot.discovery));
  }

  private takenForGranted(reference: Reference): Fields | undefined {
    const { isPasted, snapshot } = this.page;
    return isPasted ? snapshot.addons.planning.map((each) => each.stubFor?.(reference)).find(Boolean) : undefined;
  }

  private lack(label: string, needs: string | undefined): void {
    this.skip ??= { code: 'prerequisite', message: `it needs ${label}, which cannot be tried`, needs };
  }
}

/** Whether the entry is a later step of the same walkthrough. A bug report may give its objects in any order. */
function isYetToCome(entry: Entry, position: number, { stages, isPasted }: PageIndex): boolean {
  const [own, other] = [position, entry.position].map((each) => stages[each]?.example.directives.walkthrough);
  return !isPasted && entry.position > position && own !== undefined && own === other;
}

/** A Namespace's Pod Security level holds only for the examples after it. */
function restrictsLater({ step, position: at }: Entry, position: number): boolean {
  const level = stringAt(objectsOf([step])[0], 'metadata', 'labels', 'pod-security.kubernetes.io/enforce');
  return at > position && level !== undefined;
}

function isSetUp(step: Step): boolean {
  const { call, skip } = step;
  return isWrite(call) && !skip && !isWorkloadStep(step) && call.resource.kind !== 'Binding' && !isCrd(call.object);
}

/** The nearest earlier quota and limit range of a namespace that the page chose for a workload or a PersistentVolumeClaim. */
function namespacePoliciesOf({ call }: Step, position: number, page: PageIndex): Entry[] {
  if (!isWrite(call) || !(templateOf(call.object) || call.resource.kind === 'PersistentVolumeClaim')) return [];
  // Blocks that name no namespace are often unrelated, unless the page has the reader apply both.
  const isChosen = (at: number): boolean =>
    page.journal.operations[at]?.some(
      (each) => each.is === 'send' && (each.verb !== 'show' || namespaceOf(each.manifest.value)),
    ) ?? false;
  return NAMESPACE_POLICIES.flatMap((kind) => {
    const candidates = page.journal
      .history({ position }, kind)
      .filter(
        ({ step, position: at }) =>
          isWrite(step.call) &&
          step.call.namespace === call.namespace &&
          !step.skip &&
          isChosen(at) &&
          isChosen(position),
      );
    return candidates.filter((each) => each.position === candidates.at(-1)?.position);
  });
}

/** The scheduler config whose profile a workload names, as a step that starts it. */
function profilesOf(step: Step, earlier: Step[], position: number, page: PageIndex): Entry[] {
  const names = objectsOf([step]).flatMap((object) =>
    templateOf(object) ? [schedulerNameOf(templateOf(object)?.spec)] : [],
  );
  return names.flatMap((name) => {
    if (earlier.some(({ call, config }) => call.verb === 'serve' && config?.names.includes(name))) return [];
    const candidates = page.journal.ofKind('config').filter((each) => each.step.config?.names.includes(name));
    const entry = candidates.find((each) => each.position === position) ?? page.journal.nearest(candidates, position);
    return entry ? [{ ...entry, step: serving(entry.step) }] : [];
  });
}

const servingSteps = new WeakMap<Step, Step>();

function serving(step: Step): Step {
  const served = servingSteps.get(step) ?? { ...step, call: { verb: 'serve', config: step.config?.serve ?? '' } };
  servingSteps.set(step, served);
  return served;
}

/** The steps of the blocks that `needs` directives name, and of those that they need in turn. */
function needsOf(position: number, page: PageIndex, faults: Fault[], seen: Set<number>): Entry[] {
  seen.add(position);
  return (page.stages[position]?.example.directives.needs ?? []).flatMap(({ id, place }) => {
    const ids = page.stages.map(({ example }) => example.directives.id);
    const last = ids.indexOf(id);
    if (last < 0) {
      const guess = nearest(
        id,
        ids.flatMap((each) => each ?? []),
      );
      faults.push({
        rule: 'bad-directive',
        message: `no block on the page has the id \`${id}\`${didYouMean(guess)}`,
        place,
      });
    }
    if (last < 0 || seen.has(last)) return [];
    const block = page.stages[last]?.example.blockLine;
    const own = page.journal.entries.filter((each) => page.stages[each.position]?.example.blockLine === block);
    return [...needsOf(last, page, faults, seen), ...own];
  });
}
