import { expect, it } from 'vitest';
import { locate } from '../../../../harness/model/source/manifest.js';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { indent, manifestOf, summaryOf, workspaceOf, yaml } from '../reader/read.js';

const FILES = { 'docs/pods.yaml': `${yaml('one')}\n---\n# start\n${yaml('two')}\n# end\nnot: yaml: at all` };
const examplesIn = (page: string) =>
  extractPage(workspaceOf({ ...FILES, 'docs/guide/page.rst': page }), 'docs/guide/page.rst').examples;
const block = (opening: string, body = yaml()) => `${opening}\n\n${indent('   ', body)}\n\n`;
const POD = block('.. code-block:: yaml');

it.each([
  ['a code-block', POD, 1],
  ['one with options', block('.. code-block:: yaml\n   :caption: A pod\n   :linenos:'), 1],
  ['one in a list', `#. Make it:\n\n${indent('   ', POD)}   Then wait.`, 3],
  ['one on the line of a bullet', `- ${indent('  ', POD).trimStart()}`, 1],
  ['one in a tab in a note', `.. note::\n\n   .. tab:: Pod\n\n${indent('      ', POD)}`, 5],
  ['a code directive', block('.. code:: YAML'), 1],
  ['a literal block', `${block('Like so::')}Done.`, 2],
])('finds %s, with each field at its place', (_, page, line) => {
  const [example, ...others] = examplesIn(page);
  const place = locate(manifestOf(example), ['metadata', 'name']);
  expect([summaryOf(example), ...others]).toEqual([`${line} show web`]);
  expect(page.split('\n')[place.line - 1].slice(place.column - 1)).toBe('name: web');
});

it.each([
  [':lines: 1-4', '1 show one'],
  [':start-after: # start\n   :end-before: # end', '1 show two'],
  [':start-at: # start\n   :lines: 2-5', '1 show two'],
])('includes the lines that %j selects', (options, expected) => {
  for (const path of ['../pods.yaml', '/pods.yaml']) {
    expect(examplesIn(`.. literalinclude:: ${path}\n   ${options}\n`).map(summaryOf)).toEqual([expected]);
  }
});

it('fails an include of a file that is not there', () => {
  expect(examplesIn('.. literalinclude:: ../gone.yaml\n').map(summaryOf)).toEqual(['1 file-missing at 1:1']);
});

it('reads headings, directives and captions, and not what a comment hides', () => {
  const page = [
    '====\nPods\n====\n\n',
    block('..', POD),
    '.. docprobe: skip reason="later"\n\n',
    POD,
    'The ``db`` pod\n--------------\n\n.. _label:\n\n',
    block('.. code-block:: yaml\n   :caption: db.yaml', yaml('db')),
    block('.. code-block:: console', '$ kubectl apply -f db.yaml'),
  ].join('');
  expect(examplesIn(page).map((each) => `${each.heading}: ${summaryOf(each).replace(/^\d+ /, '')}`)).toEqual([
    'Pods: skip directive',
    'The db pod: show db',
    'The db pod: apply db',
  ]);
});

it('reads several ranges of a file, and the blocks of an included one', () => {
  const files = {
    'a.yaml': 'apiVersion: v1\nkind: Pod\nleft: out\nmetadata: {name: ranged}\n',
    'part.inc':
      '.. code-block:: yaml\n\n   apiVersion: v1\n   kind: Pod\n   metadata: {name: shared}\n\n.. include:: part.inc\n',
    'page.rst': '.. literalinclude:: a.yaml\n   :lines: 1-2,4\n\n.. include:: part.inc\n',
  };
  const { examples } = extractPage(workspaceOf(files), 'page.rst');
  expect(examples.map(({ place, actions }) => [place.line, actions[0].manifest.value])).toEqual([
    [1, { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'ranged' } }],
    [4, { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'shared' } }],
  ]);
});
