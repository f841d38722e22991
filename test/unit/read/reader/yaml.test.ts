import { expect, it } from 'vitest';
import { parseYaml } from '../../../../harness/read/reader/yaml/parse.js';

it('reads a quoted string that goes on at the margin, as kubectl does', () => {
  expect(parseYaml("a: '[\n  1,\n]'\nb: 2\n")[0].value).toEqual({ a: '[ 1, ]', b: 2 });
});

it('blames a quote that is never closed on its own line', () => {
  expect(() => parseYaml('a: "one\nb: 2\nc: "three"\n')).toThrow(expect.objectContaining({ offset: 7 }));
});
