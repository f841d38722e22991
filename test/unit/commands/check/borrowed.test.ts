import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openProject } from '../../../../harness/commands/check/project.js';
import { Site } from '../../../../harness/commands/check/site.js';
import { nameOf } from '../../../../harness/model/kube/objects.js';
import { type Files, folderWith } from '../../../support/folder.js';
import { fence, yaml } from '../../read/reader/read.js';

const priorityClass = (name: string) =>
  fence('yaml', `apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: ${name}\nvalue: 1`);
const POD = fence('yaml', `${yaml()}\nspec:\n  priorityClassName: low\n  containers: [{name: a, image: b}]`);
const CLASSES = { 'docs/setup/classes.md': priorityClass('low') + priorityClass('high') };
const PAGE = 'docs/tasks/run.md';

async function siteOf(files: Files, ...paths: string[]): Promise<Site> {
  const root = folderWith(files);
  return new Site(
    await openProject(
      paths.map((path) => join(root, path)),
      { root },
    ),
  );
}

const borrowed = async (files: Files) =>
  (await siteOf(files, PAGE)).page(PAGE).linked.map(({ value }) => nameOf(value));

it.each([
  '../setup/classes.md#low',
  '../setup/classes',
  '../../setup/classes/',
  '/setup/classes',
  '{{< ref "/docs/setup/classes" >}}',
])('takes what it mentions, and no more, from the page at %s', async (link) =>
  expect(await borrowed({ ...CLASSES, [PAGE]: `[a](${link})\n${POD}` })).toEqual(['low']),
);

it('takes what a borrowed object names, even if that stands after it', async () => {
  const naming = (name: string, next: string) => priorityClass(name).replace('value:', `description: ${next}\nvalue:`);
  const lender = naming('low', 'next') + priorityClass('next');
  const names = await borrowed({ 'docs/setup/classes.md': lender, [PAGE]: `[a](/setup/classes)\n${POD}` });
  expect(names).toEqual(['low', 'next']);
});

it('prefers its own definition', async () => {
  expect(await borrowed({ ...CLASSES, [PAGE]: `[a](/setup/classes)\n${POD}${priorityClass('low')}` })).toEqual([]);
});

it('takes a class from a page that it does not link to only if another page takes it for granted too', async () => {
  expect(await borrowed({ ...CLASSES, [PAGE]: POD })).toEqual([]);
  expect(await borrowed({ ...CLASSES, [PAGE]: POD, 'docs/other.md': POD })).toEqual(['low']);
});

it('depends on the page that it borrows from', async () => {
  const site = await siteOf({ ...CLASSES, [PAGE]: `[a](../setup/classes.md)\n${POD}` });
  const pages = site.pagesThatMayBorrow(Object.keys(CLASSES));
  expect(pages.map(({ path, inputs }) => [path, inputs.includeAny(Object.keys(CLASSES))])).toEqual([[PAGE, true]]);
});

it('counts and names the pages of a format that is not read', async () => {
  const { listing } = await siteOf({ 'a.rst': '', 'b.org': '', 'c.ipynb': '' });
  expect([...listing.pages]).toEqual(['a.rst']);
  expect(listing.warnings).toEqual([expect.stringContaining('2 pages: b.org, c.ipynb')]);
});

it('depends on the other pages that take its class for granted', async () => {
  const site = await siteOf({ ...CLASSES, [PAGE]: POD, 'docs/other.md': POD });
  const pages = site.pagesThatMayBorrow(['docs/other.md']).filter(({ inputs }) => inputs.includeAny(['docs/other.md']));
  expect(pages.map(({ path }) => path)).toContain(PAGE);
});
