import type { Example, Page } from '../extract/example.js';
import type { Manifest } from '../extract/yaml/manifest.js';
import { groupBy } from '../group.js';
import { type Fields, isFields } from '../json.js';
import { findKind, isCrd, type Kind, withCrds } from '../kube/catalog.js';
import { apiVersionOf, groupOf, type Identity, kindOf, nameOf } from '../kube/objects.js';
import type { Hints } from './hosts.js';
import { manifestPart, subjectsOf } from './subjects.js';
import { isWrite, keyOfStep, type Setting, type Stage, type Step } from './trial.js';
import { unlessUnreadable, untried } from './unreadable.js';

/** A step of the page that another example could build on. */
export interface Provider {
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

/** A page with its examples turned into steps, ready for looking up who defines what. */
export interface PageIndex {
  /** With the page's own CRDs in its catalog. */
  setting: Setting;
  /** One for each example, holding only its own steps. */
  stages: Stage[];
  providers: Provider[];
  byKey: Map<string, Provider[]>;
  byKind: Map<string, Provider[]>;
}

const manifestsOf = (example: Example): Manifest[] =>
  example.actions.flatMap((action) => (action.target ? [] : [action.manifest]));

/** Every object that the page shows, applies or links to, whether or not it can be tried. */
export const shownOn = (page: Page): Fields[] =>
  [...page.examples.flatMap(manifestsOf), ...page.linked].map(({ value }) => value).filter(isFields);

export function indexPage(page: Page, base: Setting): PageIndex {
  const catalog = withCrds(base.catalog, shownOn(page).filter(isCrd), 'page');
  const setting = { ...base, catalog };
  const hintsAt = hintsOf(page, setting);
  const stages = page.examples.map((example) =>
    unlessUnreadable(
      () => subjectsOf(example, setting, () => hintsAt(example.place.line)),
      (skip) => untried(example, skip),
    ),
  );

  const linked = new Map<string, Step[]>();
  for (const manifest of page.linked.filter(({ value }) => apiVersionOf(value) && kindOf(value))) {
    const { steps = [] } = manifestPart({ verb: 'show', manifest }, setting, () => hintsAt(0));
    linked.set(manifest.snippet.file, [...(linked.get(manifest.snippet.file) ?? []), ...steps]);
  }
  const groups: { steps: Step[]; where: string; exampleId?: string }[] = [
    ...stages.map(({ steps, example }) => ({ steps, where: `line ${example.place.line}`, exampleId: example.id })),
    ...[...linked].map(([where, steps]) => ({ steps, where })),
  ];
  const providers = groups.flatMap(({ steps, ...place }, position) =>
    steps.map((step) => ({ step, siblings: steps, position, ...place })),
  );
  return {
    setting,
    stages,
    providers,
    byKey: groupBy(providers, ({ step }) => (isWrite(step.call) ? keyOfStep(step) : undefined)),
    byKind: groupBy(providers, ({ step: { call, config } }) =>
      config ? 'config' : 'resource' in call ? call.resource.kind : undefined,
    ),
  };
}

/** The nearest earlier provider, else the nearest later one. One that can really be sent goes before a sketch. */
export function nearestOf(providers: Provider[], position: number): Provider | undefined {
  const pick = (among: Provider[]): Provider | undefined =>
    among.findLast((each) => each.position < position) ?? among.find((each) => each.position > position);
  return pick(providers.filter(({ step }) => !step.skip && !step.origin?.isExcerpt)) ?? pick(providers);
}

/** The example that defines the object but sends nothing, as when it is skipped, garbled or not served. */
export function untriedDefinition({ group, kind, name }: Identity, { stages }: PageIndex): Example | undefined {
  const defines = ({ example, faults }: Stage): boolean => {
    const namesakes = manifestsOf(example).filter(({ value }) => kindOf(value) === kind && nameOf(value) === name);
    // Another group means another project's kind, unless it is the very mistake that fails the example.
    const isMeant = ({ value }: Manifest): boolean => groupOf(apiVersionOf(value)) === group || faults.length > 0;
    return example.actions.length > 0 ? namesakes.some(isMeant) : seemsToDefine(example, kind, name);
  };
  return stages.find((stage) => stage.steps.length === 0 && defines(stage))?.example;
}

/** Of YAML that does not parse, there are only the lines to go by. */
function seemsToDefine({ text, faults, skip }: Example, kind: string, name: string): boolean {
  if (faults.length === 0 && skip?.code !== 'sketch') return false;
  const settings = new Set(
    [...text.matchAll(/\b(kind|name):\s+["']?([\w.-]+)/g)].map(([, key, value]) => `${key} ${value}`),
  );
  return settings.has(`kind ${kind}`) && settings.has(`name ${name}`);
}

function hintsOf(page: Page, { catalog }: Setting): (line: number) => Hints {
  const shown = page.examples.flatMap((example) =>
    manifestsOf(example)
      .filter(({ value }) => apiVersionOf(value) && kindOf(value))
      .map(({ value }) => ({ line: example.place.line, kind: findKind(catalog, apiVersionOf(value), kindOf(value)) })),
  );
  const text = page.texts.get(page.path) ?? '';
  const words = new Set(text.match(/\b[A-Z]\w+/g));
  const types = new Set([...text.matchAll(/kubectl \w+ (\w+)/g)].map(([, type]) => type));
  const mentioned = catalog.kinds.filter(
    ({ crd, kind, names }) => crd && (words.has(kind) || names.some((name) => types.has(name))),
  );
  const hasStrangers = shown.some(({ kind }) => !kind);
  return (line) => {
    const ordered = [
      ...shown.filter((each) => each.line <= line).reverse(),
      ...shown.filter((each) => each.line > line),
    ];
    return { onPage: [...new Set<Kind>([...ordered.flatMap(({ kind }) => kind ?? []), ...mentioned])], hasStrangers };
  };
}
