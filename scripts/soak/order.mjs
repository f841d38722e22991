import { openSite } from '../../harness/commands/check/check.js';
import { openUnpinned } from '../../harness/commands/check/project.js';
import { Runner } from '../../harness/commands/check/runner.js';
import { shuffled } from './shuffle.mjs';

const SHUFFLES = 3;

/** @param {import("../../harness/model/result/schema.js").Result} result */
const verdictOf = ({ status, outcome, reason, findings }) =>
  JSON.stringify([status, outcome, reason?.code, findings.map(({ rule, file, line }) => [rule, file, line])]);

/** Tries the pages under `root` in order, then shuffled. Resolves to how many verdicts changed or were inconclusive. */
export async function soakOrder(runner, { root, seed }) {
  const project = await openUnpinned([root], { root });
  const pages = await runner.read(project, openSite(project).pages());
  const resultsOf = async (order) => {
    // A new runner remembers no trial. It shares the cluster, so that what an earlier order left behind would show.
    const fresh = new Runner(runner.task, { session: await runner.sessionFor(project) });
    return (await fresh.try(project, order)).judged.map(({ result }) => result);
  };
  const placeOf = ({ page, line }) => `${page}:${line}`;
  const first = new Map((await resultsOf(pages)).map((result) => [placeOf(result), verdictOf(result)]));

  let faults = 0;
  for (let round = 1; round <= SHUFFLES; round++) {
    const results = await resultsOf(shuffled(pages, `${seed}/${round}`));
    const bad = results.filter(
      (each) => each.status === 'inconclusive' || verdictOf(each) !== first.get(placeOf(each)),
    );
    console.log(`Shuffle ${round}: ${bad.length} of ${results.length} verdicts changed or were inconclusive.`);
    for (const each of bad) console.error(`${placeOf(each)} was ${first.get(placeOf(each))}, is ${verdictOf(each)}`);
    faults += bad.length;
  }
  return faults;
}
