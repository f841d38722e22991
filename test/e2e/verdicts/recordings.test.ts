// The fixture pages on a real cluster: their verdicts are right there, and the recordings give the same.
import { expect, it } from 'vitest';
import type { Result } from '../../../harness/model/result/schema.js';
import { NO_FIXTURES } from '../../../harness/plan/fixtures.js';
import type { ClusterSnapshot } from '../../../harness/plan/trial.js';
import { useCluster } from '../../support/cluster.js';
import { fixtureText, openPage, pagesIn, SUITES } from '../../support/fixture-pages.js';
import { CASES, expectLabelsToHold, expectRowToHold } from '../../support/labels.js';
import { recordedSnapshot, replayer } from '../../support/recordings.js';

const { newRunner, clusters, session } = useCluster();
const replay = replayer();
const STALE = 'the recordings are stale. Run: npm run record';

/** Without messages, which hold generated names. */
const essenceOf = ({ id, status, outcome, reason, findings }: Result) => [
  id,
  status,
  outcome,
  reason?.code,
  findings.map(({ rule, file, line }) => [rule, file, line]),
];

it('serves the kinds, with the schemas, and holds the objects that are recorded', async () => {
  const servedBy = ({ discovery, objects }: ClusterSnapshot) => ({
    kinds: Object.fromEntries(discovery.kinds.map((each) => [`${each.apiVersion} ${each.kind}`, each])),
    objects: objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort(),
  });
  expect(servedBy((await session.prepare(NO_FIXTURES)).snapshot), STALE).toEqual(servedBy(recordedSnapshot()));
});

it.each(SUITES.kai.folders.flatMap((folder) => pagesIn(folder).map((path) => [folder, path])))(
  '%s/%s',
  async (folder, path) => {
    const { project, page } = await openPage(folder, path);
    const { judged } = await newRunner().try(project, [page]);
    const results = judged.map(({ result }) => result).sort((a, b) => a.line - b.line);
    if (folder === 'verdicts') expectLabelsToHold(fixtureText(folder, path), results);
    else for (const row of CASES.filter((each) => each.page === path)) expectRowToHold(row, results);
    expect(results.map(essenceOf), STALE).toEqual((await replay(folder, path)).map(essenceOf));
    expect(clusters, 'no page costs the cluster').toHaveLength(1);
  },
);
