import { expect, it } from 'vitest';
import { WAIVERS } from '../../../harness/judge/waivers.js';

it('ranks the evidence as directive, command, syntax, words', () => {
  const ranks = WAIVERS.map(({ evidence }) => ['directive', 'command', 'syntax', 'words'].indexOf(evidence));
  expect(ranks).toEqual(ranks.toSorted());
});
