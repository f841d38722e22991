// npm run record: tries the fixture pages on a real cluster, and keeps its answers for the replay tests.
import { fixturesFor, withRunner } from '../harness/check/runner.js';
import { FOLDERS, openPage, pagesIn } from '../test/support/fixture-pages.js';
import { writeRecordings } from '../test/support/recordings.js';

const task = { signal: new AbortController().signal, progress() {}, notice: console.error };

await withRunner(task, async (runner) => {
  const opened = await Promise.all(FOLDERS.flatMap((folder) => pagesIn(folder).map((path) => openPage(folder, path))));
  const [{ project }] = opened;
  const { snapshot } = await (await runner.sessionFor(project)).prepare(fixturesFor(project));
  const { observations } = await runner.try(
    project,
    opened.map(({ page }) => page),
  );
  const broken = [...observations.values()].find((each) => each.broken)?.broken;
  if (broken) throw new Error(`Nothing was written, since a cluster failed: ${broken.message}`);
  writeRecordings(snapshot, [...observations]);
  console.log(`Recorded ${observations.size} trials.`);
});
