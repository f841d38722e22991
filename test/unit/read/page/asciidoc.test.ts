import { expect, it } from 'vitest';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { summaryOf, workspaceOf, yaml } from '../reader/read.js';

const FILES = { 'docs/examples/pods.yaml': `# tag::a[]\n${yaml('a')}\n# end::a[]\n---\n${yaml('b')}\n` };
const read = (text: string) =>
  extractPage(workspaceOf({ ...FILES, 'docs/pages/a.adoc': text }), 'docs/pages/a.adoc').examples;
const listing = (settings: string, body: string) => `[${settings}]\n----\n${body}\n----\n`;

it.each([
  [listing('source,yaml', `${yaml()} # <1>`), '2 show web'],
  [`. Run:\n+\n${listing('source,shell', '$ kubectl delete pod web')}`, '5 delete pod web'],
  [`:pod: kettle\n\n${listing('source,yaml,subs="attributes+"', yaml('{pod}'))}`, '4 show kettle'],
  [listing('source,shell,subs="+quotes"', 'kubectl delete pod _<pod_name>_'), '3 delete pod <pod_name>'],
  [listing('source,yaml', 'include::example$pods.yaml[tag=a]'), '2 show a'],
  [listing('source,yaml', 'include::../examples/pods.yaml[lines=8..-1]'), '2 show b'],
  [listing('source,yaml', 'include::example$pod.yaml[]'), '2 file-missing at 2:1'],
  [`ifdef::other[]\n${listing('source,yaml', yaml())}endif::[]`, '3 show web'],
  [`:a: pot\n:pod: {a}-1\n\n${listing('source,yaml,subs="attributes+"', yaml('{pod}'))}\n:pod: late`, '5 show pot-1'],
  [
    listing('source,yaml', yaml('a').replace(/.*name: a/, 'ifdef::x[]\n$&\nendif::[]\nifndef::x[]\n$&b\nendif::[]')),
    '2 show a',
  ],
  [`// docprobe: skip\n${listing('source,yaml', yaml())}`, '3 skip directive'],
  [`////\n${listing('source,yaml', yaml())}////`, ''],
])('reads %j as %s', (text, summary) => {
  expect(read(text).map(summaryOf).join()).toBe(summary);
});

it('gives an example its heading', () => {
  expect(read(`= Guide\n\n== Start a pod\n\n${listing('source,yaml', yaml())}`)[0].heading).toBe('Start a pod');
});
