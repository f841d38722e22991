// From planned trials to a verdict for each example, in the order of the pages.

import { groupBy } from '../../base/group.js';
import { needsTryingAlone, withBothTries } from '../../judge/alone.js';
import type { Judged } from '../../judge/result.js';
import type { Trial } from '../../plan/trial.js';
import type { Page } from '../../read/reader/example.js';
import type { Observation } from '../../run/observation.js';

export interface Planned {
  page: Page;
  trial: Trial;
}

export interface Trying {
  /** Gives one observation for each trial. */
  observe(trials: Trial[]): Promise<Observation[]>;
  judge(planned: Planned, observation: Observation): Judged[];
}

export async function verdictsOf(
  planned: Planned[],
  trying: Trying,
): Promise<{ judged: Judged[]; observations: Map<Trial, Observation> }> {
  const observations = new Map<Trial, Observation>();
  /** For each trial, a verdict or none for each stage. */
  const tryAll = async (some: Planned[]): Promise<(Judged | undefined)[][]> => {
    const trials = some.map(({ trial }) => trial).filter(({ stages }) => stages.some(({ steps }) => steps.length > 0));
    const seen = trials.length > 0 ? await trying.observe(trials) : [];
    for (const [index, trial] of trials.entries()) observations.set(trial, seen[index] ?? { stages: [] });
    return some.map((each) => {
      const judged = trying.judge(each, observations.get(each.trial) ?? { stages: [] });
      const byId = new Map(judged.map((one) => [one.result.id, one]));
      return each.trial.stages.map(({ example }) => byId.get(example.id));
    });
  };

  const first = await tryAll(planned);
  const stages = planned.flatMap(({ page, trial }, at) =>
    trial.stages.map(({ example }, index) => ({ page, trial, example, index, judged: first[at] ?? [] })),
  );
  const doubted = stages.filter(({ trial, index, judged, page }) => needsTryingAlone(trial, index, judged, page));
  const second = await tryAll(
    doubted.map(({ page, trial, index }) => ({ page, trial: trial.alone?.(index) ?? trial })),
  );
  const alone = new Map(doubted.map((each, at) => [each, second[at]?.[0]]));

  // `vary` tries several versions of one page.
  const pages = new Map(planned.map(({ page }, index) => [page, index]));
  const judged = [...groupBy(stages, ({ page }) => String(pages.get(page))).values()].flatMap((onPage) =>
    onPage
      .sort(
        (a, b) =>
          a.example.place.line - b.example.place.line ||
          a.example.id.localeCompare(b.example.id, 'en', { numeric: true }),
      )
      .flatMap((stage) => {
        const byItself = alone.get(stage);
        if (byItself) return withBothTries(stage.trial, stage.index, stage.judged, byItself);
        return alone.has(stage) ? [] : (stage.judged[stage.index] ?? []);
      }),
  );
  return { judged, observations };
}
