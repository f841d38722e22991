// npm run record [-- SUITE]: tries the fixture pages on a real cluster, and keeps its answers for the replay tests.

import { ADDON_NAMES } from '../harness/addons/names.js';
import { fixturesFor } from '../harness/commands/check/fixtures.js';
import { withRunner } from '../harness/commands/check/runner.js';
import { renderPages } from '../harness/read/render/render.js';
import { invocationKey } from '../harness/run/programs/ask.js';
import { openPage, pagesIn, SUITES } from '../test/support/fixture-pages.js';
import { writeRecordings } from '../test/support/recordings.js';

const task = { signal: new AbortController().signal, progress() {}, notice: console.error };

/** @param {import('../test/support/fixture-pages.js').Suite} suite */
const record = (suite) =>
  withRunner(task, async (runner) => {
    const { folders, addons } = SUITES[suite];
    const opened = await Promise.all(
      folders.flatMap((folder) => pagesIn(folder).map((path) => openPage(folder, path))),
    );
    const config = { addons: Object.fromEntries(ADDON_NAMES.map((name) => [name, addons.includes(name)])) };
    const project = { ...opened[0].project, config };
    const pages = opened.map(({ page }) => page);
    const session = await runner.sessionFor(project);
    const { snapshot } = await session.prepare(await fixturesFor(project));
    const [ask, outputs] = [runner.askerFor(session), {}];
    await renderPages(pages, async (invocation) => {
      const output = await ask(invocation);
      outputs[invocationKey(invocation)] = output;
      return output;
    });
    const { observations } = await runner.try(project, pages);
    const broken = [...observations.values()].find((each) => each.broken)?.broken;
    if (broken) throw new Error(`Nothing was written, since a cluster failed: ${broken.message}`);
    writeRecordings(suite, snapshot, [...observations], outputs);
    console.log(`Recorded ${observations.size} trials with ${suite}.`);
  });

for (const suite of /** @type {const} */ (['kai', 'kueue']))
  if ((process.argv[2] ?? suite) === suite) await record(suite);
