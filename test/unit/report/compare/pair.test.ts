import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Result } from '../../../../harness/model/result/schema.js';
import { pair } from '../../../../harness/report/compare/pair.js';
import { examplesOn, queue, runOf, SEED } from './results.js';

/** Each pair as "position before > position after". */
function positions(before: Partial<Result>[], after: Partial<Result>[]): string[] {
  const at = (result?: Result): string => result?.id.replace('example-', '') ?? '';
  return pair(runOf(before).examples, runOf(after).examples).map((row) => `${at(row.before)}>${at(row.after)}`);
}

const objects = ['g/Queue//a'];

describe('pair', () => {
  it.each<[string, Partial<Result>[], Partial<Result>[]]>([
    [
      'the id directive over text',
      [
        { name: 'x', text: 'a' },
        { name: 'y', text: 'b' },
      ],
      [
        { name: 'y', text: 'a' },
        { name: 'x', text: 'b' },
      ],
    ],
    [
      'text over files',
      [
        { text: 'a', files: ['1'] },
        { text: 'b', files: ['2'] },
      ],
      [
        { text: 'b', files: ['1'] },
        { text: 'a', files: ['2'] },
      ],
    ],
    [
      'objects, in any order, over the heading',
      [
        { objects: ['1', '2'], heading: 'A' },
        { objects: ['3'], heading: 'B' },
      ],
      [
        { objects: ['3'], heading: 'A' },
        { objects: ['2', '1'], heading: 'B' },
      ],
    ],
    [
      'files over the heading',
      [
        { files: ['1'], heading: 'A' },
        { files: ['2'], heading: 'B' },
      ],
      [
        { files: ['2'], heading: 'A' },
        { files: ['1'], heading: 'B' },
      ],
    ],
    [
      'the heading over similar text',
      [
        { text: queue('a'), heading: 'A' },
        { text: queue('b'), heading: 'B' },
      ],
      [
        { text: queue('a', 2), heading: 'B' },
        { text: queue('b', 2), heading: 'A' },
      ],
    ],
    [
      'the heading where a name repeats',
      [
        { objects, heading: 'A' },
        { objects, heading: 'B' },
      ],
      [
        { objects, heading: 'B' },
        { objects, heading: 'A' },
      ],
    ],
    [
      'the heading where a text repeats',
      [
        { text: 'a', heading: 'A' },
        { text: 'a', heading: 'B' },
      ],
      [
        { text: 'a', heading: 'B' },
        { text: 'a', heading: 'A' },
      ],
    ],
    [
      'the most similar text where all else repeats',
      [
        { objects, text: queue('a') },
        { objects, text: queue('b') },
      ],
      [
        { objects, text: queue('b', 2) },
        { objects, text: queue('a', 2) },
      ],
    ],
  ])('follows a swap by %s', (_, before, after) => {
    expect(positions(before, after)).toEqual(['1>0', '0>1']);
  });

  it('pairs identical duplicates in order', () => {
    const same = { text: 'a' };
    expect(positions([same, same], [same, same, same])).toEqual(['0>0', '1>1', '>2']);
  });

  it('takes a block inserted above an edited one as the new one', () => {
    const after = [{ text: 'kubectl label node a b=c' }, { text: queue('a', 2) }];
    expect(positions([{ text: queue('a') }], after)).toEqual(['>0', '0>1']);
  });

  it('leaves unrelated examples apart', () => {
    expect(positions([{ text: queue('a'), heading: 'A' }], [{ text: 'kind: Pod', heading: 'B' }])).toEqual([
      '0>',
      '>0',
    ]);
  });

  it('keeps removed examples near their old place', () => {
    const texts = (letters: string): Partial<Result>[] => [...letters].map((text) => ({ text }));
    expect(positions(texts('abcd'), texts('db'))).toEqual(['0>', '3>0', '1>1', '2>']);
  });

  it('pairs 5,000 edited and reversed examples under one heading, without trying every pair', () => {
    const names = Array.from({ length: 5000 }, (_, index) => `q${index}`);
    const before = names.map((name) => ({ text: queue(name) }));
    const after = names.map((name) => ({ text: queue(name, 2) })).reverse();
    const start = process.cpuUsage();
    const found = positions(before, after);
    expect(process.cpuUsage(start).user / 1e6).toBeLessThan(5);
    expect(found).toEqual(names.map((_, index) => `${4999 - index}>${index}`));
  });

  it('is one to one, and keeps the order of the new page', () => {
    const property = fc.property(examplesOn('p'), examplesOn('p'), (olds, nexts) => {
      const [before, after] = [runOf(olds).examples, runOf(nexts).examples];
      const pairs = pair(before, after);
      expect(pairs.flatMap((row) => row.after ?? [])).toEqual(after);
      expect(pairs.flatMap((row) => row.before ?? []).sort((a, b) => a.line - b.line)).toEqual(before);
    });
    fc.assert(property, SEED);
  });

  it('pairs each example of an unchanged page with itself', () => {
    const property = fc.property(examplesOn('p'), (page) => {
      expect(positions(page, page)).toEqual(page.map((_, index) => `${index}>${index}`));
    });
    fc.assert(property, SEED);
  });
});
