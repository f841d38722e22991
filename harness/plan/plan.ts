import { type Example, type Page, trialsIn } from '../extract/example.js';
import { footprintOf } from './footprint.js';
import { indexPage, type PageIndex } from './page-index.js';
import { withReplacedCrds } from './replaced-crds.js';
import { planStage } from './stage.js';
import type { Setting, Stage, Trial } from './trial.js';
import { unlessUnreadable, untried } from './unreadable.js';

/** The trials of a page: one for each example, or for each walkthrough. */
export function planPage(page: Page, setting: Setting): Trial[] {
  const trials = trialsIn(page.examples);
  return unlessUnreadable(
    () => {
      const index = indexPage(page, setting);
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
      unlessUnreadable(
        () => planStage(positions.get(example) ?? 0, earlier, page),
        (skip) => untried(example, skip),
      ),
    );
  }
  return withReplacedCrds({ stages, footprint: footprintOf(stages, page) }, page.setting);
}
