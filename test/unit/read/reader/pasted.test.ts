import { expect, it } from 'vitest';
import { examplesIn, fence, found, indent, manifestOf, yaml } from './read.js';

const PASTED = { pasted: true };
const LOG = 'I0102 10:00:00.1 1 run.go:9] no node: 0/1 fit\nerror: timed out waiting';
const OUTPUT = `${yaml()}\n  uid: abc\n  resourceVersion: "7"\nspec:\n  nodeName: n1\n  hostname: a\nstatus:\n  phase: Pending`;

it.each([
  [
    'an issue template',
    `### What happened?\n\n<!-- Paste YAML -->\n${yaml()}\n\n### Logs\n\n    ${LOG}\n\n_No response_`,
    ['4 show web'],
  ],
  ['documents with no fence', `Hello,\n${yaml('a')}\n---\n${yaml('b')}\nThanks: me`, ['2 show a', '7 show b']],
  ['a quoted mail', `They wrote:\n${indent('> ', yaml())}`, ['2 show web']],
  ['logs around a manifest', fence('', `${LOG}\n${yaml()}\n${LOG}`), ['4 show web']],
  ['logs after a manifest', fence('yaml', `${yaml()}\n${LOG}`), ['2 show web']],
  ['a session', fence('shell', `$ kubectl get pod -o yaml\n${OUTPUT}\n$ kubectl logs a\n${LOG}`), ['3 show web']],
  [
    'a command beside output',
    fence('', `$ kubectl cordon n1\n$ kubectl get po -oyaml\n${OUTPUT}`),
    ['2 cordon node n1', '4 show web'],
  ],
  [
    'commands with no fence',
    `I ran\n$ kubectl cordon n1\nkubectl apply -f - <<EOF\n${yaml()}\nEOF\nand waited.`,
    ['2 cordon node n1', '3 apply web'],
  ],
  [
    'a List',
    `apiVersion: v1\nitems:\n${['a', 'b'].map((name) => `- ${indent('  ', yaml(name)).trimStart()}\n`).join('')}kind: List`,
    ['1 show a, show b'],
  ],
  ['broken YAML', fence('yaml', `${yaml()}\n  name: db`), ['2 yaml-syntax at 6:3']],
  ['logs alone', fence('', LOG), []],
])('reads %s', (_, page, expected) => expect(found(page, {}, PASTED)).toEqual(expected));

it('drops what the server filled in', () => {
  expect(manifestOf(examplesIn(OUTPUT, {}, PASTED)[0]).value).toEqual({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: { hostname: 'a' },
  });
});

it('keeps a misspelt key, and a comment that looks like a heading', () => {
  const [example, next] = examplesIn(`# Bug\n${yaml()}\n# the pod\nsepc:\n  a: 1\n\nAnd:\n${yaml()}`, {}, PASTED);
  expect(manifestOf(example).value).toHaveProperty('sepc.a', 1);
  expect(next?.heading).toBe('Bug');
});

it('leaves YAML with no fence alone in docs', () => expect(found(yaml())).toEqual([]));
