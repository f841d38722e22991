// The shape of harness/ that docs/architecture.md describes. Biome checks that no file imports in a circle.
import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath, readPackageFile } from '../../../harness/base/package.js';

/** A folder may import only from those before it. */
const LAYERS = ['base', 'model', 'cluster', 'addons', 'read', 'plan', 'run', 'judge', 'report', 'commands'];

const FILES = readdirSync(packagePath('harness'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, text: readPackageFile(`harness/${path}`) }));

const folderOf = (path: string): string => path.split(/[/.]/)[0];
const layerOf = (path: string): number => LAYERS.indexOf(folderOf(path));

const IMPORTS = FILES.flatMap(({ path, text }) =>
  [...text.matchAll(/(import type [^;]*? from |from |import\()'(\.[^']*)'/g)].map(([, head, target]) => ({
    from: path,
    to: posix.join(posix.dirname(path), target),
    isTypeOnly: head.startsWith('import type'),
  })),
);

it('has every folder in a layer', () => {
  expect(FILES.map(({ path }) => path).filter((path) => layerOf(path) < 0)).toEqual([]);
});

it('imports only from lower layers', () => {
  expect(IMPORTS.length).toBeGreaterThan(FILES.length);
  expect(IMPORTS.filter(({ from, to }) => folderOf(from) !== folderOf(to) && layerOf(to) >= layerOf(from))).toEqual([]);
});

it('plans and judges with no means to reach a cluster', () => {
  const ofPure = IMPORTS.filter(({ from, isTypeOnly }) => /^(plan|judge)\//.test(from) && !isTypeOnly);
  // An observation is plain data.
  expect(ofPure.filter(({ to }) => /^(run\/(?!observation)|cluster\/|model\/kube\/api)/.test(to))).toEqual([]);
});

it('names KAI outside addons/ only for the released flags and config keys', () => {
  const naming = FILES.filter(({ path, text }) => folderOf(path) !== 'addons' && /kai|run\.ai/i.test(text));
  expect(naming.map(({ path }) => path).sort()).toEqual([
    'commands/cli/command-line.ts',
    'commands/cli/flags.ts',
    'commands/cli/program.ts',
    'commands/index.ts',
    'read/config/schema.ts',
  ]);
});

it('plans from operations, and never from the text of a page', () => {
  const PAGE_TEXT =
    /\.texts\b|\.lines\b|\btextOf\(|example\??\.(text|source)\b|\{[^{}]*\b(text|source)\b[^{}]*\} *(= *example|: *Example)/;
  expect(
    FILES.filter(({ path, text }) => folderOf(path) === 'plan' && PAGE_TEXT.test(text)).map(({ path }) => path),
  ).toEqual([]);
});
