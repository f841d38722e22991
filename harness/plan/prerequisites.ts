import type { Fault, Skip } from '../extract/example.js';
import { identityOf, isCrd } from '../kube/catalog.js';
import { keyOf, namespaceOf } from '../kube/objects.js';
import { schedulerNameOf, templateOf } from '../kube/workloads.js';
import { nearest } from '../nearest.js';
import { nearestOf, type PageIndex, type Provider, untriedDefinition } from './page-index.js';
import { type Reference, referencesOf } from './references.js';
import { standInFor, standInStep } from './stand-ins.js';
import { isWrite, keyOfStep, objectsOf, type Step } from './trial.js';

/** What goes before an example's own steps, in order. */
export interface Groundwork {
  steps: Step[];
  faults: Fault[];
  /** Set when the example rests on something that cannot be tried. */
  skip?: Skip;
}

const GOVERNORS = ['LimitRange', 'ResourceQuota'];

export const asPrerequisite = ({ step, where, exampleId }: Provider): Step => ({
  ...step,
  exampleId,
  role: 'prerequisite',
  label: `${step.label} (${where})`,
});

/** The prerequisites and stand-ins of `subjects`, less what the `earlier` steps of the trial have made. */
export function groundworkFor(subjects: Step[], earlier: Step[], position: number, page: PageIndex): Groundwork {
  const { catalog } = page.setting;
  const installed = new Set(catalog.objects.map((object) => keyOf(identityOf(object))));
  const made = [...earlier, ...subjects].filter((step) => isWrite(step.call));
  const present = new Set(made.map(keyOfStep));
  const taken = new Set<Step>();
  const groundwork: Groundwork = { steps: [], faults: [] };

  const lack = (label: string, needs: string | undefined): void => {
    groundwork.skip ??= { code: 'prerequisite', message: `it needs ${label}, which cannot be tried`, needs };
  };

  const take = (provider: Provider): void => {
    if (taken.has(provider.step)) return;
    taken.add(provider.step);
    if (isWrite(provider.step.call)) present.add(keyOfStep(provider.step));
    if (provider.step.mode === 'dry-run' && provider.step.skip) {
      lack(asPrerequisite(provider).label, provider.exampleId);
      return;
    }
    provide(provider.step, provider.position);
    groundwork.steps.push(asPrerequisite(provider));
  };

  const resolve = (reference: Reference, all: Reference[], from: number): void => {
    const key = keyOf(reference);
    if (present.has(key)) return;
    const providers = (page.byKey.get(key) ?? []).filter(
      (each) => each.position !== position && !isYetToCome(each, position, page),
    );
    // What is installed needs no provider, unless the page has already replaced it.
    const provider = nearestOf(installed.has(key) ? providers.filter((each) => each.position < from) : providers, from);
    const standIn = installed.has(key) ? undefined : standInFor(reference, all);
    if (provider && !(standIn && provider.step.skip)) {
      take(provider);
      // The reader applies the whole block, but its workloads would only take the subject's room.
      for (const step of provider.siblings.filter(isSetUp))
        if (!present.has(keyOfStep(step))) take({ ...provider, step });
    } else if (standIn) {
      present.add(key);
      groundwork.steps.push(...standInStep(standIn, catalog));
    } else if (!installed.has(key)) {
      const definition = untriedDefinition(reference, page);
      if (definition) lack(`${reference.kind} ${reference.name} (line ${definition.place.line})`, definition.id);
    }
  };

  function provide(step: Step, from: number): void {
    const references = referencesOf(step, catalog);
    for (const reference of references) resolve(reference, references, from);
    for (const provider of [...governorsOf(step, position, page), ...profilesOf(step, earlier, position, page)]) {
      if (!present.has(keyOfStep(provider.step)) || provider.step.config) take(provider);
    }
  }

  for (const provider of needsOf(position, page, groundwork.faults, new Set())) {
    if (!earlier.some(({ call }) => call === provider.step.call)) take(provider);
  }
  for (const step of subjects) provide(step, position);
  return groundwork;
}

/** A walkthrough may show a step failing for want of what a later step makes. */
function isYetToCome(provider: Provider, position: number, { stages }: PageIndex): boolean {
  const [own, other] = [position, provider.position].map((each) => stages[each]?.example.directives);
  const isLater =
    provider.position > position && own?.walkthrough !== undefined && own.walkthrough === other?.walkthrough;
  return isLater && own.expect.some(({ outcome, of }) => !of && (outcome === 'pending' || outcome === 'rejected'));
}

function isSetUp({ call, skip }: Step): boolean {
  return isWrite(call) && !skip && !templateOf(call.object) && call.resource.kind !== 'Binding' && !isCrd(call.object);
}

/** The nearest earlier quota and limit range of a namespace that the page chose for a workload or a claim. */
function governorsOf({ call }: Step, position: number, page: PageIndex): Provider[] {
  if (!isWrite(call) || !(templateOf(call.object) || call.resource.kind === 'PersistentVolumeClaim')) return [];
  // Blocks that name no namespace are often unrelated, unless the page has the reader apply both.
  const isChosen = (at: number): boolean =>
    page.stages[at]?.example.actions.some((action) => action.verb !== 'show' || namespaceOf(action.manifest.value)) ??
    false;
  return GOVERNORS.flatMap((kind) => {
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
