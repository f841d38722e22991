import { expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { SearchedSite } from '../../../harness/check/gate/searched-site.js';
import { openProject } from '../../../harness/check/project.js';
import { folderWith } from '../../support/folder.js';
import { pod, shell } from '../../support/pages.js';

const FILES = {
  'file.md': shell('kubectl apply -f one/web.yaml'),
  'other.md': shell('kubectl apply -f one/db.yaml'),
  'folder.md': shell('kubectl apply -f two'),
  'overlay.md': shell('kubectl apply -k overlay'),
  'install.md': shell('helm install demo ./demo'),
  'demo/Chart.yaml': 'name: demo',
  ...Object.fromEntries(['one/web', 'one/db', 'one/new', 'two/a'].map((name) => [`${name}.yaml`, stringify(pod('a'))])),
};

async function openSite(): Promise<SearchedSite> {
  const root = folderWith(FILES);
  return new SearchedSite(await openProject([], { root }), []);
}

it.each([
  ['one/web.yaml', ['file.md', 'folder.md', 'overlay.md']],
  ['overlay/settings.env', ['overlay.md']],
  ['demo/templates/_helpers.tpl', ['install.md', 'overlay.md']],
  ['other.md', []],
])('%s may be read by %j', async (path, pages) => {
  const found = (await openSite()).pagesThatMayRead([path]).map((page) => page.path);
  expect([...new Set(found)].sort()).toEqual(pages);
});

it('tells whether a file is applied, and extracts no page that names only other files', async () => {
  const site = await openSite();
  const extract = vi.spyOn(site, 'page');
  expect(['one/web.yaml', 'two/a.yaml', 'one/new.yaml'].map((path) => site.isLoose(path))).toEqual([
    false,
    false,
    true,
  ]);
  expect(extract).not.toHaveBeenCalledWith('other.md');
});
