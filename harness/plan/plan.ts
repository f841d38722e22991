// From a page's operations to trials, with no cluster and no page text. page-index.ts turns each example's own
// operations into steps (subjects/), and writes them in the journal. stage.ts then plans one example at a time.

import { orInternalError } from '../model/result/fault.js';
import type { Page } from '../read/reader/example.js';
import { footprintOf } from './footprint.js';
import { withRealNode } from './nodes/real-node.js';
import { sequencesOn } from './order/chains.js';
import { exampleAt, indexPage, type PageIndex } from './page-index.js';
import { withReplacedCrds } from './schema-only.js';
import { planStage } from './stage.js';
import type { Order } from './trial.js';
import { type ClusterSnapshot, type Stage, type Trial, untried } from './trial.js';

/** The trials of a page: one for each example, chain or walkthrough. */
export function planPage(page: Page, snapshot: ClusterSnapshot): Trial[] {
  return orInternalError(
    () => {
      const index = indexPage(page, snapshot);
      return sequencesOn(index).map(({ positions, order }) => ({
        ...planTrial(positions, order, index),
        order,
        alone: order && ((stage: number): Trial => planTrial(positions.slice(stage, stage + 1), undefined, index)),
      }));
    },
    (skip) => page.examples.map((example) => ({ stages: [untried(example, skip)] })),
  );
}

function planTrial(positions: number[], order: Order | undefined, page: PageIndex): Trial {
  const stages: Stage[] = [];
  for (const [index, position] of positions.entries()) {
    const steps = stages
      .flatMap((each) => each.steps)
      .filter(({ mode, role }) => mode !== 'dry-run' && role !== 'probe');
    const stage = orInternalError(
      () => planStage(position, { order, positions: positions.slice(0, index), steps }, page),
      (skip) => untried(exampleAt(position, page), skip),
    );
    stages.push(afterUnrun(stage, stages));
  }
  const trial = withReplacedCrds({ stages, footprint: footprintOf(stages, page) }, page.snapshot);
  return withRealNode(trial, page.snapshot);
}

/** What a page expects of its pods may rest on an earlier stage that this environment could not run. */
function afterUnrun(stage: Stage, earlier: Stage[]): Stage {
  const unrun = earlier.find(
    ({ skip, steps }) => skip?.code === 'not-in-environment' && steps.some(({ skip }) => skip),
  );
  if (!unrun || stage.skip || stage.example.directives.expect.length === 0) return stage;
  const message = `it comes after line ${unrun.example.place.line}, which this environment cannot run`;
  return { ...stage, skip: { code: 'prerequisite', message, needs: unrun.example.id } };
}
