// A page's examples as steps, indexed by the objects that they define.

import { groupBy } from '../base/group.js';
import type { Fields } from '../base/json.js';
import { isCrd, withCrds } from '../model/kube/discovery.js';
import { apiVersionOf, groupOf, kindOf, nameOf, type ObjectRef } from '../model/kube/objects.js';
import { orInternalError } from '../model/result/fault.js';
import type { Manifest } from '../model/source/manifest.js';
import { type Example, manifestsOf, type Page, shownOn } from '../read/reader/example.js';
import { pageKindsOf } from './subjects/page-kinds.js';
import { manifestPart, subjectsOf } from './subjects/subjects.js';
import { type ClusterSnapshot, isWrite, keyOfStep, objectsOf, type Stage, type Step, untried } from './trial.js';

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
  /** With the kinds of the page's own CRDs. */
  snapshot: ClusterSnapshot;
  /** One for each example, holding only its own steps. */
  stages: Stage[];
  /** Whether the page is a bug report. */
  isPasted: boolean;
  /** The page as it is written. */
  text: string;
  providers: Provider[];
  /** What the providers would send. */
  objects: Fields[];
  byKey: Map<string, Provider[]>;
  byKind: Map<string, Provider[]>;
}

export function indexPage(page: Page, base: ClusterSnapshot): PageIndex {
  const shown = shownOn(page);
  const groups = shown.map((object) => groupOf(apiVersionOf(object)));
  const discovery = { ...withCrds(base.discovery, shown.filter(isCrd), 'page'), preferredGroups: groups };
  const snapshot = { ...base, discovery };
  const pageKindsAt = pageKindsOf(page, snapshot);
  const stages = page.examples.map((example) =>
    orInternalError(
      () => subjectsOf(example, snapshot, () => pageKindsAt(example.place.line)),
      (skip) => untried(example, skip),
    ),
  );

  const linked = new Map<string, Step[]>();
  for (const manifest of page.linked.filter(({ value }) => apiVersionOf(value) && kindOf(value))) {
    const { steps = [] } = manifestPart({ verb: 'show', manifest }, snapshot, () => pageKindsAt(0));
    linked.set(manifest.snippet.file, [...(linked.get(manifest.snippet.file) ?? []), ...steps]);
  }
  const blocks: { steps: Step[]; where: string; exampleId?: string }[] = [
    ...stages.map(({ steps, example }) => ({ steps, where: `line ${example.place.line}`, exampleId: example.id })),
    ...[...linked].map(([where, steps]) => ({ steps, where })),
  ];
  const providers = blocks.flatMap(({ steps, ...place }, position) =>
    steps.map((step) => ({ step, siblings: steps, position, ...place })),
  );
  return {
    snapshot,
    stages,
    isPasted: Boolean(page.isPasted),
    text: page.texts.get(page.path) ?? '',
    providers,
    objects: objectsOf(providers.map(({ step }) => step)),
    byKey: groupBy(providers, ({ step }) => (isWrite(step.call) ? keyOfStep(step) : undefined)),
    byKind: groupBy(providers, ({ step: { call, config } }) =>
      config ? 'config' : 'resource' in call ? call.resource.kind : undefined,
    ),
  };
}

/** The nearest earlier provider, else the nearest later one. One that can really be sent goes before one with placeholders. */
export function nearestOf(providers: Provider[], position: number): Provider | undefined {
  const pick = (among: Provider[]): Provider | undefined =>
    among.findLast((each) => each.position < position) ?? among.find((each) => each.position > position);
  const isSound = ({ step: { skip, origin } }: Provider): boolean =>
    !skip && !origin?.isExcerpt && origin?.manifest.role !== 'counter-example';
  return pick(providers.filter(isSound)) ?? pick(providers);
}

/** The example that defines the object but sends nothing, as when it is skipped, garbled or not served. */
export function untriedDefinition({ group, kind, name }: ObjectRef, { stages }: PageIndex): Example | undefined {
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
