import type { Requirement } from '../../addons/addon.js';
import { type Fields, stringAt } from '../../base/json.js';
import { nearest } from '../../base/nearest.js';
import { isCrd, refOf } from '../../model/kube/discovery.js';
import { keyOf, namespaceOf } from '../../model/kube/objects.js';
import { schedulerNameOf, templateOf } from '../../model/kube/workloads.js';
import type { Fault, Skip } from '../../model/result/fault.js';
import { suspicionsAt } from '../links/links.js';
import type { Suspected } from '../links/page-objects.js';
import { nearestOf, type PageIndex, type Provider, untriedDefinition } from '../page-index.js';
import { isWorkloadStep, isWrite, keyOfStep, objectsOf, partsOf, type Step } from '../trial.js';
import { type Reference, referencesOf } from './references.js';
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

export const asPrerequisite = ({ step, where, exampleId }: Provider): Step => ({
  ...step,
  exampleId,
  role: 'prerequisite',
  label: `${step.label} (${where})`,
});

/** The prerequisites and stubs of `subjects`, less what the `earlier` steps of the trial have made. */
export function prerequisitesFor(subjects: Step[], earlier: Step[], position: number, page: PageIndex): Prerequisites {
  const resolver = new Resolver(subjects, earlier, position, page);
  for (const provider of needsOf(position, page, resolver.faults, new Set())) {
    if (!earlier.some(({ call }) => call === provider.step.call)) resolver.take(provider);
  }
  for (const step of subjects) resolver.provideFor(step, position);
  for (const { provider } of resolver.suspicions.flatMap(({ needs = [] }) => needs)) resolver.takeIfAbsent(provider);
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
    for (const provider of [
      ...namespacePoliciesOf(step, position, page),
      ...profilesOf(step, earlier, position, page),
    ]) {
      if (!this.present.has(keyOfStep(provider.step)) || provider.step.config) this.take(provider);
    }
  }

  takeIfAbsent(provider: Provider): void {
    if (!this.present.has(keyOfStep(provider.step))) this.take(provider);
  }

  take(provider: Provider): void {
    const { step, position, exampleId } = provider;
    if (this.taken.has(step)) return;
    this.taken.add(step);
    if (isWrite(step.call)) this.present.add(keyOfStep(step));
    if (step.mode === 'dry-run' && step.skip) {
      this.lack(asPrerequisite(provider).label, exampleId);
      return;
    }
    this.provideFor(step, position);
    this.steps.push({ ...asPrerequisite(provider), patchedAt: this.patchOf(provider)?.where });
  }

  /** A command between an add-on's object and the example that patches the object. */
  private patchOf({ step, position: madeAt }: Provider): Provider | undefined {
    const { page, position } = this;
    if (!isWrite(step.call) || !page.snapshot.addons.owns(step.call.resource)) return undefined;
    return page.byKind
      .get(step.call.resource.kind)
      ?.find(
        ({ step: other, position: at }) =>
          at > madeAt && at < position && other.command?.verb === 'patch' && keyOfStep(other) === keyOfStep(step),
      );
  }

  private resolve(reference: Reference, all: Reference[], from: number): void {
    const key = keyOf(reference);
    // A stub would hide that the name is wrong.
    if (this.present.has(key) || this.suspicions.some(({ missing }) => missing && keyOf(missing) === key)) return;
    const provider = this.providerOf(key, from);
    const stub = this.installed.has(key) ? undefined : (stubFor(reference, all) ?? this.takenForGranted(reference));
    if (provider && !(stub && provider.step.skip)) {
      this.take(provider);
      // The reader applies the whole block, but its workloads would only take the subject's room.
      for (const step of provider.siblings.filter(isSetUp)) this.takeIfAbsent({ ...provider, step });
    } else if (stub) {
      this.present.add(key);
      this.steps.push(...stubStep(stub, this.page.snapshot.discovery));
    } else if (!this.installed.has(key)) {
      const definition = untriedDefinition(reference, this.page);
      if (definition) this.lack(`${reference.kind} ${reference.name} (line ${definition.place.line})`, definition.id);
    }
  }

  private requirementsOf(step: Step): Requirement[] {
    const { planning } = this.page.snapshot.addons;
    return (step.skip ? [] : partsOf(step)).flatMap((object) =>
      planning.flatMap((each) => each.requirements?.(object, this.page.objects) ?? []),
    );
  }

  private require({ isMetBy, stub }: Requirement, from: number): void {
    const { snapshot, providers } = this.page;
    if ([...snapshot.objects, ...objectsOf([...this.earlier, ...this.steps, ...this.subjects])].some(isMetBy)) return;
    const provider = nearestOf(
      providers.filter(({ step }) => !step.skip && objectsOf([step]).some(isMetBy)),
      from,
    );
    if (provider) this.take(provider);
    else if (stub) this.steps.push(...stubStep(stub, snapshot.discovery));
  }

  private takenForGranted(reference: Reference): Fields | undefined {
    const { isPasted, snapshot } = this.page;
    return isPasted ? snapshot.addons.planning.map((each) => each.stubFor?.(reference)).find(Boolean) : undefined;
  }

  private providerOf(key: string, from: number): Provider | undefined {
    const { page, position } = this;
    const providers = (page.byKey.get(key) ?? []).filter(
      (each) => each.position !== position && !isYetToCome(each, position, page) && !restrictsLater(each, position),
    );
    // What is installed needs no provider, unless the page has already replaced it.
    return nearestOf(this.installed.has(key) ? providers.filter((each) => each.position < from) : providers, from);
  }

  private lack(label: string, needs: string | undefined): void {
    this.skip ??= { code: 'prerequisite', message: `it needs ${label}, which cannot be tried`, needs };
  }
}

/** If a step of a walkthrough expects to fail, its dependency is not pulled in from a later step. */
function isYetToCome(provider: Provider, position: number, { stages }: PageIndex): boolean {
  const [own, other] = [position, provider.position].map((each) => stages[each]?.example.directives);
  const isLater =
    provider.position > position && own?.walkthrough !== undefined && own.walkthrough === other?.walkthrough;
  return isLater && own.expect.some(({ outcome, of }) => !of && (outcome === 'pending' || outcome === 'rejected'));
}

/** A Namespace's Pod Security level holds only for the examples after it. */
function restrictsLater({ step, position: at }: Provider, position: number): boolean {
  const level = stringAt(objectsOf([step])[0], 'metadata', 'labels', 'pod-security.kubernetes.io/enforce');
  return at > position && level !== undefined;
}

function isSetUp(step: Step): boolean {
  const { call, skip } = step;
  return isWrite(call) && !skip && !isWorkloadStep(step) && call.resource.kind !== 'Binding' && !isCrd(call.object);
}

/** The nearest earlier quota and limit range of a namespace that the page chose for a workload or a PersistentVolumeClaim. */
function namespacePoliciesOf({ call }: Step, position: number, page: PageIndex): Provider[] {
  if (!isWrite(call) || !(templateOf(call.object) || call.resource.kind === 'PersistentVolumeClaim')) return [];
  // Blocks that name no namespace are often unrelated, unless the page has the reader apply both.
  const isChosen = (at: number): boolean =>
    page.stages[at]?.example.actions.some((action) => action.verb !== 'show' || namespaceOf(action.manifest.value)) ??
    false;
  return NAMESPACE_POLICIES.flatMap((kind) => {
    const candidates = (page.byKind.get(kind) ?? []).filter(
      ({ step, position: at }) =>
        at < position &&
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
function profilesOf(step: Step, earlier: Step[], position: number, page: PageIndex): Provider[] {
  const names = objectsOf([step]).flatMap((object) =>
    templateOf(object) ? [schedulerNameOf(templateOf(object)?.spec)] : [],
  );
  return names.flatMap((name) => {
    if (earlier.some(({ call, config }) => call.verb === 'serve' && config?.names.includes(name))) return [];
    const candidates = (page.byKind.get('config') ?? []).filter((each) => each.step.config?.names.includes(name));
    const provider = candidates.find((each) => each.position === position) ?? nearestOf(candidates, position);
    return provider ? [{ ...provider, step: serving(provider.step) }] : [];
  });
}

const servingSteps = new WeakMap<Step, Step>();

function serving(step: Step): Step {
  const served = servingSteps.get(step) ?? { ...step, call: { verb: 'serve', config: step.config?.serve ?? '' } };
  servingSteps.set(step, served);
  return served;
}

/** The steps of the blocks that `needs` directives name, and of those that they need in turn. */
function needsOf(position: number, page: PageIndex, faults: Fault[], seen: Set<number>): Provider[] {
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
        message: `no block on the page has the id \`${id}\`${guess ? `; did you mean \`${guess}\`?` : ''}`,
        place,
      });
    }
    if (last < 0 || seen.has(last)) return [];
    const block = page.stages[last]?.example.blockLine;
    const own = page.providers.filter((each) => page.stages[each.position]?.example.blockLine === block);
    return [...needsOf(last, page, faults, seen), ...own];
  });
}
