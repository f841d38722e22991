import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../../../harness/base/package.js';
import { LIMITS } from '../../../../harness/model/source/limits.js';
import { examplesIn, fence, found, yaml } from './read.js';

const POD = fence('yaml', yaml());

it('docs/limits.md states each limit', () => {
  const rows = readFileSync(packagePath('docs/limits.md'), 'utf8').matchAll(/^\| `(\w+)` +\| +([\d,]+) ?(KB|MB)? \|/gm);
  const units = { KB: 2 ** 10, MB: 2 ** 20 };
  const stated = [...rows].map(([, name, count, unit]) => [
    name,
    Number(count.replaceAll(',', '')) * (units[unit] ?? 1),
  ]);
  expect(Object.fromEntries(stated)).toEqual(LIMITS);
});

it.each([
  ['1 MB', 'a'.repeat(LIMITS.pageBytes)],
  ['50000 lines', '- a\n'.repeat(LIMITS.pageLines / 2)],
  ['3000 lines', `> a\n${'b\n'.repeat(LIMITS.containerLines)}`],
  ['32 deep', `${'> '.repeat(33)}a`],
  ['32 deep', Array.from({ length: 34 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n')],
  ['2500 examples', fence('sh', 'kubectl cordon a\n'.repeat(LIMITS.examplesPerPage))],
  ['100000 lines, commas', ','.repeat(LIMITS.yamlEntries)],
])('a page past %s is bad input', (limit, text) => {
  expect(() => examplesIn(POD + text)).toThrow(
    expect.objectContaining({ exitCode: 2, message: expect.stringContaining(limit) }),
  );
});

const BOMB = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join('\n');

it.each([
  ['256 KB', fence('yaml', `a: ${'b'.repeat(LIMITS.blockCharacters)}`)],
  ['16 KB', fence('sh', `kubectl cordon ${'a'.repeat(LIMITS.commandCharacters)}`)],
  ['2048 characters', `<!-- docprobe: id ${'a'.repeat(LIMITS.directiveCharacters)} -->\n${POD}`],
  ['100 deep', fence('yaml', `a: ${'['.repeat(200)}`)],
  ['200 aliases', fence('yaml', `a: &a 1\nb: [${'*a, '.repeat(201)}]`)],
  ['ten times its size', fence('yaml', `a0: &a0 [x]\n${BOMB}`)],
  ['200 documents', fence('yaml', 'a: 1\n---\n'.repeat(201))],
  ['200 files', `Save as a.yaml:\n${POD}${fence('sh', 'kubectl apply -f a.yaml\n'.repeat(201))}`],
])('an example past %s is refused, and the next is still read', (limit, text) => {
  const [over, next] = examplesIn(text + POD).slice(-2);
  expect((over?.faults[0] ?? over?.skip)?.message).toContain(limit);
  expect(next).toMatchObject({ faults: [], actions: [{ verb: 'show' }] });
});

it('stops at a long run of scalars, which would each cost an error object', () => {
  const file = `kind: ConfigMap\ndata: ${'"" '.repeat(1_000_000)}`;
  expect(found(fence('sh', 'kubectl apply -f a.yaml'), { 'a.yaml': file })).toEqual(['2 yaml-syntax at 2:10']);
});
