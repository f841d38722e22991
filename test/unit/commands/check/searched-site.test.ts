import { expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { affectedPages } from '../../../../harness/commands/check/gate/affected.js';
import { SearchedSite } from '../../../../harness/commands/check/gate/searched-site.js';
import { openProject } from '../../../../harness/commands/check/project.js';
import { type Files, folderWith } from '../../../support/folder.js';
import { block, pod, shell } from '../../../support/pages.js';

const FILES = {
  'file.md': shell('kubectl apply -f one/web.yaml'),
  'other.md': shell('kubectl apply -f one/db.yaml'),
  'folder.md': shell('kubectl apply -f two'),
  'overlay.md': shell('kubectl apply -k overlay'),
  'install.md': shell('helm install demo ./demo'),
  'demo/README.md': '# Demo',
  'demo/Chart.yaml': 'name: demo',
  ...Object.fromEntries(['one/web', 'one/db', 'one/new', 'two/a'].map((name) => [`${name}.yaml`, stringify(pod('a'))])),
};

async function openSite(): Promise<SearchedSite> {
  const root = folderWith(FILES);
  return new SearchedSite(await openProject([], { root }), { paths: new Map(), links: [] });
}

it.each([
  ['one/web.yaml', ['file.md', 'folder.md', 'overlay.md']],
  ['overlay/settings.env', ['overlay.md']],
  ['demo/templates/_helpers.tpl', ['demo/README.md', 'install.md', 'overlay.md']],
  ['other.md', []],
])('%s may be read by %j', async (path, pages) => {
  const found = (await openSite()).pagesThatMayRead([path]).map((page) => page.path);
  expect([...new Set(found)].sort()).toEqual(pages);
});

const CLASS = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'urgent' } };
const mkdocs = (folder: string) =>
  stringify({ markdown_extensions: [{ 'pymdownx.snippets': { base_path: [folder] } }] });

it.each([
  [
    'a file that another page lends',
    {
      'setup.md': shell('kubectl apply -f class.yaml'),
      'class.yaml': stringify({ ...CLASS, value: 1 }),
      'job.md': `See [the set-up](setup.md).\n\n${block(pod('job', { priorityClassName: 'urgent' }))}`,
    },
    { 'class.yaml': stringify({ ...CLASS, value: 2 }) },
    ['job.md', 'setup.md'],
  ],
  [
    "the site's settings",
    {
      'mkdocs.yml': mkdocs('old'),
      'old/pod.yaml': stringify(pod('old')),
      'new/pod.yaml': stringify(pod('new')),
      'docs/included.md': block('--8<-- "pod.yaml"'),
      'docs/plain.md': block(pod('plain')),
    },
    { 'mkdocs.yml': mkdocs('new') },
    ['docs/included.md'],
  ],
])('a change to %s affects the pages that rest on it', async (_, files, edits, pages) => {
  const open = async (own: Files) =>
    new SearchedSite(await openProject([], { root: folderWith(own) }), { paths: new Map(), links: [] });
  const paths = new Map(Object.keys(edits).map((path) => [path, undefined]));
  const affected = affectedPages({
    before: await open(files),
    after: await open({ ...files, ...edits }),
    changes: { paths, renames: new Map(), links: [], unknown: [] },
    all: false,
    willExclude: () => false,
    warnings: [],
  });
  expect(affected.map(({ key }) => key)).toEqual(pages);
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
