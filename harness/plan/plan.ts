// From a page's examples to trials, with no cluster. For each example, in this order:
//   subjects/       its own objects and commands become steps
//   prerequisites/  what they refer to is taken from the page, or stubbed
//   lint.ts         what no program would report is looked for
//   probes.ts       add-ons say what to send to learn whether it works
//   nodes/          the nodes that its pods need are added
//   modes.ts        each step becomes a dry run, is stored, or is observed
// stage.ts joins those.

import { orInternalError } from '../model/result/fault.js';
import { type Example, type Page, trialsIn } from '../read/reader/example.js';
import { footprintOf } from './footprint.js';
import { indexPage, type PageIndex } from './page-index.js';
import { withReplacedCrds } from './schema-only.js';
import { planStage } from './stage.js';
import { type ClusterSnapshot, type Stage, type Trial, untried } from './trial.js';

/** The trials of a page: one for each example, or for each walkthrough. */
export function planPage(page: Page, snapshot: ClusterSnapshot): Trial[] {
  const trials = trialsIn(page.examples);
  return orInternalError(
    () => {
      const index = indexPage(page, snapshot);
      const positions = new Map(page.examples.map((example, position) => [example, position]));
      return trials.map((examples) => planTrial(examples, positions, index));
    },
    (skip) => trials.map((examples) => ({ stages: examples.map((example) => untried(example, skip)) })),
  );
}

function planTrial(examples: Example[], positions: Map<Example, number>, page: PageIndex): Trial {
  const stages: Stage[] = [];
  for (const example of examples) {
    const earlier = stages
      .flatMap(({ steps }) => steps)
      .filter(({ mode, role }) => mode !== 'dry-run' && role !== 'probe');
    stages.push(
      orInternalError(
        () => planStage(positions.get(example) ?? 0, earlier, page),
        (skip) => untried(example, skip),
      ),
    );
  }
  return withReplacedCrds({ stages, footprint: footprintOf(stages, page) }, page.snapshot);
}
