import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { diskWorkspace } from '../../../../harness/read/workspace/disk.js';
import { findRoot, workspacePath } from '../../../../harness/read/workspace/root.js';
import { folderWith, writeFiles } from '../../../support/folder.js';
import { fence, summaryOf, yaml } from '../reader/read.js';

/** Extracts a page of a repository that has a manifest beside it, and links to that. */
function extractBeside(page: (outer: string) => string) {
  const outer = folderWith({
    'private.yaml': yaml('private'),
    'repo/.git/a.yaml': yaml('private'),
    'repo/own.yaml': yaml(),
  });
  const root = join(outer, 'repo');
  symlinkSync(join(outer, 'private.yaml'), join(root, 'link.yaml'));
  symlinkSync(outer, join(root, 'up'));
  symlinkSync('own.yaml', join(root, 'alias.yaml'));
  writeFiles(root, { 'page.md': page(outer) });
  const { examples, texts, linked } = extractPage(diskWorkspace(root), 'page.md', {
    urls: { 'https://a.example/': '.' },
  });
  expect([...texts.values()].join()).not.toContain('name: private');
  return { found: examples.map(summaryOf), linked };
}

it.each([
  ['-f ../private.yaml', 'skip outside-root'],
  ['-f OUTER/private.yaml', 'skip outside-root'],
  ['-f link.yaml', 'skip outside-root'],
  ['-f up/private.yaml', 'skip outside-root'],
  ['-f up', 'skip outside-root'],
  ['-f .git/a.yaml', 'skip outside-root'],
  ['-f - < ../private.yaml', 'skip outside-root'],
  ['-f https://a.example/%2E%2E/private.yaml', 'skip remote-file'],
  ['-f "$(ls own.yaml)"', 'skip sketch'],
  ['-f alias.yaml', 'apply web'],
])('kubectl apply %s gives %s', (flags, expected) => {
  const { found } = extractBeside((outer) => fence('sh', `kubectl apply ${flags.replace('OUTER', outer)}`));
  expect(found).toEqual([`2 ${expected}`]);
});

it('confines patches, includes and links too', () => {
  const page = `${fence('sh', 'kubectl patch pod a -p "$(cat ../private.yaml)"')}{{< include "link.yaml" >}}\n[a](link.yaml)`;
  expect(extractBeside(() => page)).toEqual({ found: ['2 skip outside-root', '4 skip outside-root'], linked: [] });
});

it('takes the git work tree for the root, and refuses a page outside it', () => {
  const outer = folderWith({ 'repo/.git/HEAD': '', 'repo/docs/a.md': '', 'b.md': '' });
  const root = findRoot([join(outer, 'repo/docs/a.md')], undefined);
  expect(root).toBe(join(outer, 'repo'));
  expect(() => workspacePath(root, join(outer, 'b.md'))).toThrow('outside the root');
});
