import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPackageFile } from '../../../harness/base/package.js';
import * as library from '../../../harness/commands/index.js';
import * as adapter from '../../../harness/commands/vitest.js';
import { folderWith } from '../../support/folder.js';
import { block, directive, queue } from '../../support/pages.js';

const { check, compare, render } = library;
const SKIPPED = `# Later\n\n${directive('skip reason="needs a licence"')}${block(queue('later'))}`;

describe('the library', () => {
  it('exports these and no more', () => {
    expect(Object.keys(JSON.parse(readPackageFile('package.json')).exports)).toEqual(['.', './vitest']);
    expect(Object.keys(library).sort()).toEqual(['check', 'compare', 'render']);
    expect(Object.keys(adapter)).toEqual(['testDocs']);
  });

  it('resolves for a page with nothing to try, with no cluster', async () => {
    const run = await check(join(folderWith({ 'page.md': SKIPPED }), 'page.md'));
    expect(run).toMatchObject({ environment: { name: 'none' }, examples: [{ page: 'page.md', status: 'skipped' }] });
    expect(compare(run, run).rows).toMatchObject([{ heading: 'Later', change: 'unchanged', blocking: false }]);
    expect(JSON.parse(render(run, 'json'))).toEqual(run);
  });

  it("takes the config's pages when given none", async () => {
    const root = folderWith({ 'a.md': SKIPPED, 'b.md': SKIPPED, 'other.yaml': 'pages: [b.md]' });
    expect((await check([], { root, config: join(root, 'other.yaml') })).examples).toMatchObject([{ page: 'b.md' }]);
  });

  it('rejects bad input with a code, and the exit code that the command would have', async () => {
    await expect(check(join(folderWith(), 'absent.md'))).rejects.toMatchObject({ code: 'NO_SUCH_PAGE', exitCode: 2 });
  });

  it("rejects with the signal's reason", async () => {
    const signal = AbortSignal.abort(new Error('enough'));
    await expect(check(folderWith({ 'page.md': SKIPPED }), { signal })).rejects.toThrow('enough');
  });

  it('names the formats when given another', async () => {
    const run = await check(folderWith({ 'page.md': SKIPPED }));
    expect(() => render(run, 'pdf' as never)).toThrow(/no format "pdf".*markdown/);
  });
});
