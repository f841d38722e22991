import { describe, expect, it } from 'vitest';
import { readSavedReport } from '../../../../harness/commands/check/saved.js';
import { parseReport } from '../../../../harness/model/result/read.js';
import { compare } from '../../../../harness/report/compare/compare.js';
import { folderWith } from '../../../support/folder.js';
import { runOf } from './results.js';

const run = runOf([{}]);

describe('parseReport', () => {
  it('reads saved runs and comparisons, after a byte order mark too', async () => {
    for (const report of [run, compare(run, run)]) {
      const folder = folderWith({ 'run.json': `\uFEFF${JSON.stringify(report)}` });
      expect(await readSavedReport(`${folder}/run.json`)).toEqual(report);
    }
  });

  it('keeps fields that it does not know', () => {
    const later = { ...run, cost: 1, examples: [{ ...run.examples[0], tags: ['a'] }] };
    expect(parseReport(JSON.stringify(later), 'run.json')).toEqual(later);
  });

  it.each([
    ['is empty', ''],
    ['is not JSON', '# A page\n'],
    ['is not a docprobe report', 'null'],
    ['is not a docprobe report', '{"name":"a"}'],
    ['Upgrade docprobe', '{"schemaVersion":2}'],
    ['examples.0.line', JSON.stringify(runOf([{ line: 0 }]))],
    ['versions.a?b', JSON.stringify({ ...run, environment: { ...run.environment, versions: { 'a\nb': 1 } } })],
  ])('says "%s" in one line', (message, text) => {
    const read = () => parseReport(text, 'run.json');
    expect(read).toThrow(message);
    expect(read).toThrow(expect.objectContaining({ exitCode: 2, message: expect.stringMatching(/^run\.json .*\.$/) }));
  });
});
