// npm run record: tries the fixture pages on a real cluster, and keeps its answers for the replay tests.
import { fixturesFor } from '../harness/check/fixtures.js';
import { withRunner } from '../harness/check/runner.js';
import { renderPages } from '../harness/render/render.js';
import { askerOf, invocationKey } from '../harness/run/programs/ask.js';
import { FOLDERS, openPage, pagesIn } from '../test/support/fixture-pages.js';
import { writeRecordings } from '../test/support/recordings.js';

const task = { signal: new AbortController().signal, progress() {}, notice: console.error };

await withRunner(task, async (runner) => {
  const opened = await Promise.all(FOLDERS.flatMap((folder) => pagesIn(folder).map((path) => openPage(folder, path))));
  const [{ project }] = opened;
  const pages = opened.map(({ page }) => page);
  const session = await runner.sessionFor(project);
  const { snapshot } = await session.prepare(await fixturesFor(project));
  const [ask, outputs] = [askerOf(session), {}];
  await renderPages(pages, async (invocation) => {
    const output = await ask(invocation);
    outputs[invocationKey(invocation)] = output;
    return output;
  });
  const { observations } = await runner.try(project, pages);
  const broken = [...observations.values()].find((each) => each.broken)?.broken;
  if (broken) throw new Error(`Nothing was written, since a cluster failed: ${broken.message}`);
  writeRecordings(snapshot, [...observations], outputs);
  console.log(`Recorded ${observations.size} trials.`);
});
