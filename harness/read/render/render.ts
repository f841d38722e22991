// Has the reader's programs render what only they can: generators, kustomizations, charts, and YAML that we cannot parse.
import { isClusterFailure } from '../../cluster/programs/program-error.js';
import type { Ask } from '../../model/source/invocation.js';
import { type Content, type Example, needsCluster, type Page } from '../reader/example.js';
import { renderChart } from './chart.js';
import { withPrinted } from './printed.js';

/** The pages with each example's actions complete, and with the verdict on each chart. */
export async function renderPages(pages: Page[], ask: Ask): Promise<Page[]> {
  const rendered: Page[] = [];
  for (const page of pages) {
    const examples: Example[] = [];
    for (const example of page.examples)
      examples.push(needsCluster(example) ? { ...example, ...(await render(example, ask)) } : example);
    rendered.push({ ...page, examples });
  }
  return rendered;
}

async function render(example: Example, ask: Ask): Promise<Partial<Content>> {
  const { helm, printings = [], place } = example;
  try {
    if (helm?.chart) {
      const { faults, skip, rendered } = await renderChart(helm, helm.chart, place, ask);
      return { faults, skip: example.skip ?? skip, helm: { ...helm, rendered } };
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
