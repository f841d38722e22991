import { mkdirSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { openSite } from '../../harness/commands/check/check.js';
import { openUnpinned } from '../../harness/commands/check/project.js';
import { ADDONS, examplesOf, isRight } from './examples.mjs';
import { shuffled } from './shuffle.mjs';
import { usageUnder } from './usage.mjs';

const STRETCHES = 8;
const COLUMNS = [
  'Trials',
  'Wrong',
  'Inconclusive',
  'ms a trial',
  'CPU ms a trial',
  'Cluster MB',
  'docprobe MB',
  'Load',
];

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** Runs `count` mixed trials on one cluster, with a row for each stretch. Resolves to how many went wrong. */
export async function soakTrials(runner, { count, seed, folder }) {
  const examples = shuffled(examplesOf(count), seed);
  const root = join(folder, 'pages');
  mkdirSync(root);
  for (const { page, text } of examples) writeFileSync(join(root, page), text);
  const project = await openUnpinned([root], { root, addons: ADDONS, jobs: 1 });
  const site = openSite(project);
  const pagesOf = (some) => some.map(({ page }) => site.page(page));
  // The cluster's start belongs to no stretch.
  await runner.try(project, pagesOf(examples.slice(0, 1)), () => false);

  printRow(COLUMNS);
  printRow(COLUMNS.map(() => '---'));
  const size = Math.ceil(count / STRETCHES);
  let faults = 0;
  for (let first = 0; first < count; first += size) {
    const stretch = examples.slice(first, first + size);
    const before = usageUnder(folder);
    const { judged } = await runner.try(project, pagesOf(stretch));
    const after = usageUnder(folder);
    const results = new Map(judged.map(({ result }) => [result.page, result]));
    const bad = stretch.flatMap(({ page, verdict }) => (isRight(results.get(page), verdict) ? [] : results.get(page)));
    const inconclusive = bad.filter(({ status }) => status === 'inconclusive').length;
    const perTrial = (key) => (after[key] - before[key]) / stretch.length;
    const figures = [perTrial('wallMs'), perTrial('cpuMs'), after.clusterMb, after.ownMb].map(Math.round);
    const range = `${first + 1}–${first + stretch.length}`;
    printRow([range, bad.length - inconclusive, inconclusive, ...figures, loadavg()[0].toFixed(1)]);
    for (const { page, status, outcome, reason, findings } of bad)
      console.error(page, status, outcome, reason?.message ?? findings[0]?.quote);
    faults += bad.length;
  }
  return faults;
}
