import { expect, it } from 'vitest';
import { directive } from '../../../support/pages.js';
import { examplesIn, fence, found, indent, yaml } from '../reader/read.js';

const POD = fence('yaml', yaml());

it.each([
  '<!-- docprobe: skip reason="needs a disk" -->',
  "<!--docprobe:skip reason='needs a disk'-->\n\nSome prose.\n",
  '<!--\n  docprobe: skip\n  reason=“needs a disk”\n-->',
  '<!-- docprobe skip reason="needs a disk" -->',
  '{/* docprobe: skip reason="needs a disk" */}',
  'Like so: <!-- docprobe: skip reason="needs a disk" -->',
  '> <!-- docprobe: skip\n> reason="needs a disk" -->',
])('%j skips the next block only, however broken', (comment) => {
  const skips = examplesIn(`${comment}\n${fence('yaml', 'a: b: c')}${POD}`).map(({ skip, faults }) => [skip, faults]);
  expect(skips).toEqual([
    [{ code: 'directive', message: 'needs a disk' }, []],
    [undefined, []],
  ]);
});

it.each(['Write `<!-- docprobe: skip -->`.', fence('md', directive('skip')), '<!-- docprobe checks this page -->'])(
  '%j is no directive',
  (text) => expect(found(`${text}\n${POD}`)).toEqual([expect.stringContaining('show web')]),
);

it('gathers the directives before a block in a list', () => {
  const comments = ['id web', 'needs db', 'expect running node=n1 qos=Guaranteed pods=2'].map(directive).join('');
  expect(examplesIn(`1. Run:\n${indent('   ', comments + POD)}`)[0]?.directives).toMatchObject({
    id: 'web',
    needs: [{ id: 'db', place: { line: 3, column: 4 } }],
    expect: [{ outcome: 'running', node: 'n1', qos: 'Guaranteed', pods: 2 }],
  });
});

it('holds a claim against the last command of a block', () => {
  const page = directive('expect accepted') + fence('sh', 'kubectl create ns a\nkubectl create ns b');
  expect(examplesIn(page).map(({ directives }) => directives.expect.length)).toEqual([0, 1]);
});

it('keeps a walkthrough until it is ended', () => {
  const page = POD + directive('walkthrough') + POD + POD + directive('walkthrough end') + POD;
  expect(examplesIn(page).map(({ directives }) => directives.walkthrough)).toEqual([undefined, 7, 7, undefined]);
});

it.each([
  ['skpi', 'did you mean `skip`?'],
  ['constructor', 'unknown directive'],
  ['skip for now', 'skip reason='],
  ['id', 'id NAME'],
  ['expect pending', 'must name its reason'],
  ['expect preempted', 'of=NAME'],
  ['expect running qos=High', 'Guaranteed'],
  ['expect running pods=0', 'above 0'],
  ['expect running nod=a', 'no setting `nod`'],
  ['expect accepted node=a', 'about pods'],
])('refuses %j', (text, advice) => {
  expect(examplesIn(directive(text) + POD)[0]?.faults).toMatchObject([
    { rule: 'bad-directive', message: expect.stringContaining(advice), place: { line: 1 } },
  ]);
});

it('refuses a claim that no example follows', () => {
  expect(found(POD + directive('expect running'))).toEqual(['1 show web', '7 bad-directive at 7:1']);
});
