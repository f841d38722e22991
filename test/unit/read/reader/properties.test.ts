import fc from 'fast-check';
import { remark } from 'remark';
import { visit } from 'unist-util-visit';
import { expect, it } from 'vitest';
import { locate } from '../../../../harness/model/source/manifest.js';
import { MARKS } from '../../../support/marks.mjs';
import { examplesIn, fence, indent, manifestOf, yaml } from './read.js';

const SEEDED = { seed: 1 };

const BLOCKS = [
  fence('yaml', yaml()),
  fence('', yaml()),
  `~~~yml\n# note\n${yaml()}\n~~~\n`,
  fence('sh', `kubectl apply -f - <<EOF\n${yaml()}\nEOF`),
];
const WRAPS = [
  (text: string) => text.replace(/^(?!$)|^(?=\n)/gm, '> '),
  (text: string) => `- Item\n\n${indent('  ', text)}`,
  (text: string) => `1. Step\n${indent('   ', text)}`,
  (text: string) => `<details>\n\n${text}\n</details>\n`,
];
const PROSE = ['# 标题\n', 'Title\n---\n', '<!-- note -->\n', 'words\n'.repeat(150), '* item\n'.repeat(70)];

const section = fc
  .tuple(fc.constantFrom(...PROSE), fc.constantFrom(...BLOCKS), fc.array(fc.constantFrom(...WRAPS), { maxLength: 3 }))
  .map(([prose, block, wraps]) => `${prose}\n${wraps.reduce((text, wrap) => wrap(text), block)}`);
const pages = fc.array(section, { minLength: 1, maxLength: 6 }).map((sections) => sections.join('\n'));

it('finds each fence that plain remark finds, and places its fields truly', () => {
  const property = fc.property(pages, fc.constantFrom('\n', '\r\n'), (page, lineEnd) => {
    const fences: unknown[] = [];
    visit(remark.parse(page), 'code', ({ position }) => void fences.push(position?.start.line));
    const examples = examplesIn(page.replaceAll('\n', lineEnd));
    expect(examples.map(({ blockLine }) => blockLine)).toEqual(fences);
    for (const example of examples) {
      const { line, column } = locate(manifestOf(example), ['metadata', 'name']);
      expect(page.split('\n')[line - 1]?.slice(column - 1)).toBe('name: web');
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 20 });
});

const edit = fc.tuple(
  fc.nat(),
  fc.nat(4),
  fc.oneof(fc.constantFrom(...MARKS), fc.string({ unit: 'grapheme', maxLength: 3 })),
);
const damaged = fc
  .tuple(fc.constantFrom(...BLOCKS), fc.constantFrom(...WRAPS), fc.array(edit, { maxLength: 6 }))
  .map(([block, wrap, edits]) =>
    edits.reduce(
      (text, [at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
      wrap(block),
    ),
  );

it('never throws on a damaged page, and points only at places that it has', () => {
  const property = fc.property(damaged, fc.boolean(), (page, pasted) => {
    fc.pre(!/[\0\r]/.test(page));
    const lines = page.split('\n');
    for (const { place, faults, skip } of examplesIn(page, {}, { pasted })) {
      expect(skip?.code).not.toBe('unreadable');
      for (const { line, column } of [place, ...faults.map((fault) => fault.place)]) {
        expect(column).toBeGreaterThan(0);
        expect(column).toBeLessThanOrEqual((lines[line - 1]?.length ?? -1) + 1);
      }
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 250 });
});
