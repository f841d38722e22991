import { describe, expect, it } from 'vitest';
import { fixtureText, pagesIn } from '../support/fixture-pages.js';
import { CASES, expectLabelsToHold, expectRowToHold } from '../support/labels.js';
import { recordedSnapshot, replayer } from '../support/recordings.js';

const replay = replayer();

describe('cases', () => {
  it.each(CASES.map((row) => [`${row.page}:${row.line} is ${row.status}`, row] as const))('%s', async (_, row) => {
    expectRowToHold(row, await replay('cases', row.page));
  });
});

describe('labelled pages', () => {
  it.each(pagesIn('verdicts'))('%s', async (page) => {
    expectLabelsToHold(fixtureText('verdicts', page), await replay('verdicts', page));
  });
});

describe('labelled pages with Kueue', () => {
  const withKueue = replayer('kueue');
  it.each(pagesIn('kueue'))('%s', async (page) => {
    expectLabelsToHold(fixtureText('kueue', page), await withKueue('kueue', page));
  });
});

it('calls an example inconclusive, and no skip, when planning it throws', async () => {
  const snapshot = recordedSnapshot();
  snapshot.addons.planning.push({
    probes() {
      throw new TypeError('a slip of ours');
    },
  });
  const results = await replayer('kai', snapshot)('cases', 'queue-omits-memory.md');
  expect(results[0]).toMatchObject({
    status: 'inconclusive',
    reason: { message: expect.stringContaining('a slip of ours') },
  });
});
