// A page's examples as steps, and the journal of them.

import type { Fields } from '../base/json.js';
import { isCrd, withCrds } from '../model/kube/discovery.js';
import { apiVersionOf, groupOf, kindOf } from '../model/kube/objects.js';
import { orInternalError } from '../model/result/fault.js';
import type { Mentions } from '../read/page/hints.js';
import type { Example } from '../read/reader/example.js';
import { type Page, shownOn } from '../read/reader/example.js';
import { namespacesChosenOn } from '../read/reader/operations.js';
import { Journal } from './journal.js';
import { pageKindsOf } from './subjects/page-kinds.js';
import { manifestPart, subjectsOf } from './subjects/subjects.js';
import { type ClusterSnapshot, objectsOf, type Stage, type Step, untried } from './trial.js';

export interface PageIndex {
  /** With the kinds of the page's own CRDs. */
  snapshot: ClusterSnapshot;
  /** One for each example, holding only its own steps. */
  stages: Stage[];
  /** Whether the page is a bug report. */
  isPasted: boolean;
  /** The line from which it has its reader on a new cluster, if it says so. */
  emptySince?: number;
  mentions: Mentions;
  journal: Journal;
  /** What the journal's entries would send. */
  objects: Fields[];
}

export const exampleAt = (position: number, { stages }: PageIndex): Example => (stages[position] as Stage).example;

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
  const entries = blocks.flatMap(({ steps, ...place }, position) =>
    steps.map((step) => ({ step, siblings: steps, position, ...place })),
  );
  return {
    snapshot,
    stages,
    isPasted: Boolean(page.isPasted),
    emptySince: page.emptySince,
    mentions: page.mentions,
    journal: new Journal(entries, stages, namespacesChosenOn(page), discovery),
    objects: objectsOf(entries.map(({ step }) => step)),
  };
}
