// Has the reader's programs render what only they can: generators, kustomizations, charts, and YAML that we cannot parse.

import { withValue } from '../../base/json.js';
import { isClusterFailure } from '../../cluster/programs/program-error.js';
import { nameOf, namespaceOf } from '../../model/kube/objects.js';
import type { Ask } from '../../model/source/invocation.js';
import type { Manifest } from '../../model/source/manifest.js';
import { type Content, type Example, needsCluster, type Page } from '../reader/example.js';
import { atRest, namesChangedOn } from '../reader/installed.js';
import { renderChart, unknownFlagIn } from './chart.js';
import { withPrinted } from './printed.js';

/** The pages with each example's actions complete, and with the verdict on each chart. */
export async function renderPages(pages: Page[], ask: Ask): Promise<Page[]> {
  const renderOne = async (example: Example): Promise<Example> =>
    needsCluster(example) ? { ...example, ...(await render(example, ask)) } : example;
  const renderPage = async (page: Page): Promise<Page> => {
    const examples = await Promise.all(page.examples.map(renderOne));
    return { ...page, examples, linked: [...page.linked, ...changedObjectsOfCharts({ ...page, examples })] };
  };
  return Promise.all(pages.map(renderPage));
}

function changedObjectsOfCharts(page: Page): Manifest[] {
  const installs = page.examples.filter(({ helm }) => helm?.installed);
  const names = installs.length > 0 ? namesChangedOn(page) : new Set();
  return installs.flatMap(({ helm, source: snippet }) =>
    (helm?.installed ?? [])
      .filter((object) => names.has(nameOf(object)))
      .map((object) => withValue(object, ['metadata', 'namespace'], namespaceOf(object) || helm?.namespace))
      .flatMap((value) => atRest({ snippet, value, elided: false }) ?? []),
  );
}

async function render(example: Example, ask: Ask): Promise<Partial<Content>> {
  const { helm, printings = [], place } = example;
  try {
    const refusal = helm && (await unknownFlagIn(helm, place, ask));
    if (refusal) return { faults: [refusal] };
    if (helm?.chart) {
      const { faults, skip, ...objects } = await renderChart(helm, helm.chart, place, ask);
      return { faults, skip: example.skip ?? skip, helm: { ...helm, ...objects } };
    }
    let content: Content = example;
    for (const printing of printings) content = await withPrinted(content, printing, ask);
    return { ...content, printings: [] };
  } catch (error) {
    if (!isClusterFailure(error)) throw error;
    const skip = { code: 'cluster-failed', message: error.message, clusterDown: true } as const;
    return { actions: [], faults: [], printings: [], kubectl: undefined, skip };
  }
}
