import { existsSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { packagePath, readPackageFile } from '../../../harness/base/package.js';
import { createProgram } from '../../../harness/commands/cli/program.js';
import { parseConfig } from '../../../harness/read/config/parse.js';
import { CONFIG_EXAMPLE, referenceFiles } from '../../../scripts/generate/reference.mjs';

const DOCS = readdirSync(packagePath('docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

it.each(Object.entries(referenceFiles()))('%s is current; `npm run generate` renews it', (path, text) => {
  expect(readPackageFile(path)).toBe(text);
});

it("the README's table is the one that docprobe wrote", () => {
  expect(readPackageFile('README.md')).toContain(readPackageFile('reports/queues.txt').split('\n\n')[0]);
});

it("the README's quick start shows the page that is tried, and all that docprobe wrote of it", () => {
  for (const file of ['docs-under-test/quick-start.md', 'reports/quick-start.txt'])
    expect(readPackageFile('README.md')).toContain(readPackageFile(file));
});

it('the guide to tutorials shows the page that is tried, and what docprobe wrote of it', () => {
  const report = readPackageFile('reports/tutorial.txt').split('\n\nEnvironment:')[0];
  for (const text of [readPackageFile('docs-under-test/tutorial.md'), report])
    expect(readPackageFile('docs/how-to/tutorial.md')).toContain(text);
});

const anchorsIn = (page: string) =>
  [...readPackageFile(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it.each(['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...DOCS])(
  '%s links only to files and headings that exist',
  (page) => {
    const prose = readPackageFile(page).replace(/`[^`\n]+`/g, '');
    const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, target, anchor]) => {
      const path = target ? posix.join(posix.dirname(page), target) : page;
      return !existsSync(packagePath(path)) || (anchor && !anchorsIn(path).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);

it('the README links to every page of the manual', () => {
  expect(DOCS.filter((page) => !readPackageFile('README.md').includes(`(${page})`))).toEqual([]);
});

it('the manual mentions every flag', () => {
  const manual = DOCS.map(readPackageFile).join('\n');
  const flags = createProgram().commands.flatMap(({ options }) => options.map(({ long }) => long ?? ''));
  expect(flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(manual))).toEqual([]);
});

describe('the published schemas', () => {
  const validatorOf = (name: string) =>
    new Ajv2020().compile(JSON.parse(readPackageFile(`schemas/${name}.schema.json`)));

  it('take a real report, and refuse an unknown status', () => {
    const [validate, text] = [validatorOf('report'), readPackageFile('reports/queues.json')];
    expect([text, text.replace('"passed"', '"fine"')].map((each) => validate(JSON.parse(each)))).toEqual([true, false]);
  });

  it("take the manual's config, and refuse an unknown key", () => {
    const [validate, config] = [validatorOf('config'), parseConfig(CONFIG_EXAMPLE, 'docprobe.yaml')];
    expect([validate(config), validate({ ...config, exclud: [] })]).toEqual([true, false]);
  });
});
