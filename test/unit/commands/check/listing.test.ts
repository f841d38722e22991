import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openSite } from '../../../../harness/commands/check/check.js';
import { openProject } from '../../../../harness/commands/check/project.js';
import { Site } from '../../../../harness/commands/check/site.js';
import { folderWith } from '../../../support/folder.js';
import { shell } from '../../../support/pages.js';
import { config, type Edits, edit, sound } from '../../../support/pull-request.js';

async function siteOf(files: Edits, ...paths: string[]) {
  const root = folderWith();
  edit(root, files);
  return new Site(
    await openProject(
      paths.map((path) => join(root, path)),
      { root },
    ),
  );
}

const pagesOf = (site: Site) => [...site.pages()].map(({ path }) => path);
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));

it.each([
  [[], ['a.md', '문서/b.MDX']],
  [['x'], ['x/c.yaml']],
  [['**/*.yaml'], ['x/c.yaml']],
  [['.hidden'], ['.hidden/d.md']],
])('the paths %j stand for %j', async (paths, pages) => {
  const files = empty('a.md', '._a.md', '문서/b.MDX', 'x/c.yaml', '.hidden/d.md', 'node_modules/e.md');
  expect(pagesOf(await siteOf(files, ...paths))).toEqual(pages);
});

it.each([
  [{ exclude: ['old'] }, ['a.md', 'docs/[v1]/a.md', 'docs/a.md']],
  [{ exclude: ['/a.md', 'docs/[v1]', 'docs/old/*', '!keep.md'] }, ['docs/a.md', 'docs/old/keep.md']],
  [{ pages: ['docs/*', '!docs/old', '.github'] }, ['.github/a.md', 'docs/[v1]/a.md', 'docs/a.md']],
  [{ pages: ['docs/old/@(a|keep).md'] }, ['docs/old/a.md', 'docs/old/keep.md']],
  [{ pages: ['keep.md', './a.md'] }, ['a.md', 'docs/old/keep.md']],
])('the config %j leaves %j', async (settings, pages) => {
  const files = empty('a.md', 'docs/a.md', 'docs/[v1]/a.md', 'docs/old/a.md', 'docs/old/keep.md', '.github/a.md');
  const site = await siteOf({ ...files, ...config(settings) });
  expect([pagesOf(site), site.listing.warnings]).toEqual([pages, []]);
});

it('tries the whole manifests of a named folder that no page applies', async () => {
  const manifests = ['applied', 'loose', 'testdata/input', 'crds/own'].map((name) => [`ex/${name}.yaml`, sound('a')]);
  const files = { ...Object.fromEntries(manifests), 'ex/values.yaml': 'a: 1', ...config({ crds: ['ex/crds'] }) };
  const withPage = { ...files, 'ex/README.md': shell('kubectl apply -f applied.yaml') };
  expect(pagesOf(await siteOf(withPage, 'ex'))).toEqual(['ex/README.md', 'ex/loose.yaml']);
  expect(pagesOf(await siteOf(withPage))).toEqual(['ex/README.md']);
});

it('follows a link to a folder once, and never in a circle', async () => {
  const links = {
    'docs/shared': { link: '../shared' },
    'docs/again': { link: '../shared' },
    'docs/up': { link: '..' },
  };
  expect(pagesOf(await siteOf({ ...empty('shared/a.md', 'docs/b.md'), ...links }, 'docs'))).toHaveLength(2);
});

it('warns of what it cannot read, and of what has no effect', async () => {
  const settings = { exclude: ['old', '!old/keep.md', 'dosc'] };
  const site = await siteOf({ ...empty('old/keep.md', 'docprobe.yml'), 'gone.md': { link: 'x' }, ...config(settings) });
  const { root } = site.project;
  writeFileSync(Buffer.from(join(root, 'caf\xe9.md'), 'latin1'), '');
  expect(openSite(await openProject([], { root })).listing.warnings).toEqual(
    ['its name is not UTF-8', 'a link to nothing', 'has no effect', 'matches no', 'docprobe.yml is ignored'].map(
      (words) => expect.stringContaining(words),
    ),
  );
});
