import { expect, it } from 'vitest';
import { fence, found, yaml } from './read.js';

it.each([
  ['an indent', fence('yaml', yaml().replace('  ', '\u00A0\u00A0')), '5:1'],
  ['an unlabelled block', fence('', yaml().replaceAll(' ', '\u00A0')), '2:12'],
  ['a wide space after a colon', fence('yaml', yaml().replace('kind: ', 'kind:\u3000')), '3:6'],
  ['the end of a value', fence('yaml', `${yaml()}\u00A0`), '5:12'],
  ['a name, with no width', fence('yaml', yaml('w\u200Beb')), '5:10'],
  ['a line after a harmless one', fence('yaml', 'a: b\u00A0c\nd:\u00A0e'), '3:3'],
  ['a command', fence('sh', 'kubectl annotate pod a b="c\u00A0d"\u00A0e=f'), '2:31'],
  ['a continued line', fence('sh', 'kubectl label node n1 \\\n\u00A0 a=b'), '3:1'],
])('an odd space in %s is a finding', (_, page, place) => {
  expect(found(page)).toEqual([expect.stringContaining(`non-breaking-space at ${place}`)]);
});

it.each([
  ['a comment', fence('yaml', `${yaml()} # 10\u00A0GB`), '1 show web'],
  ['a text', fence('yaml', `${yaml()}\nnote: 10\u00A0GB`), '1 show web'],
  ['a label', fence('yaml\u00A0', yaml()), '1 show web'],
  ['a prompt', fence('sh', '$\u00A0kubectl cordon n1'), '2 cordon node n1'],
])('an odd space in %s is harmless', (_, page, expected) => expect(found(page)).toEqual([expected]));
