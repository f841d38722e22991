import { describe, expect, it } from 'vitest';
import { manifestsOf } from '../../../harness/extract/example.js';
import { examplesIn, fence, found, manifestOf, yaml } from './read.js';

const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: NodePort';
const POD = `${yaml()}\nspec:\n  containers: [{name: a, image: b}]`;
const UNSELECTED = `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}
spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}}`;
const POLICY = 'apiVersion: a.example/v1\nkind: MutatingRule\nmetadata: {name: a}\nspec: {kinds: [Service]}';

function rolesOfLast(page: string): string {
  const example = examplesIn(page).at(-1);
  if (!example) return 'none';
  return (
    example.faults[0]?.rule ??
    example.skip?.code ??
    manifestsOf(example)
      .map(({ role }) => role)
      .join(' ')
  );
}

it.each([
  ['A Service such as this:', SERVICE, 'shown'],
  ['Create a Service:', SERVICE, 'applied'],
  ['Create a cluster first. Names come from the Service:', SERVICE, 'shown'],
  ['## Create a Service\nNames come from it:', SERVICE, 'shown'],
  ['A pod such as this:', POD, 'applied'],
  ['The relevant parts are:', POD, 'outline'],
  ['Add this to your cluster:', POD, 'applied'],
  ['Add the label:', UNSELECTED, 'outline'],
  ['A Deployment:', UNSELECTED, 'applied'],
  ['Create a pod:', yaml(), 'outline'],
  ['Create a Service:', `${SERVICE}\n  ...`, 'outline'],
  ['The output is similar to:', POD, 'output'],
  ['You should see:', `${POD}\n broken: [`, 'output'],
  [fence('yaml', POLICY), SERVICE, 'completed'],
  [fence('yaml', POLICY), POD, 'applied'],
  ['The following pod is invalid:', POD, 'counter-example'],
  ['## Invalid example', POD, 'applied'],
  ['', `# before\n${POD}\n# after\n${POD}`, 'counter-example applied'],
  ['Apply this, and you should see it start:', POD, 'applied'],
  ['The following pod is invalid:', `${POD}\n broken: [`, 'counter-example'],
  ['', `# a.yaml\n${POD}\n# b.yaml\n${POD}`, 'yaml-syntax'],
  ['', 'apiVersion: v1\nkind: Pod\n..\nspec: {}', 'outline'],
  ['', 'apiVersion: v1\nkind: Pod [1]\nmetadata: [2]\n  name: web [3]', 'outline'],
  ['', '    volumeMounts: []\n  volumes: []', 'excerpt'],
  ['The rule above results in this pod:', POD, 'result'],
  ['The following results in one pod:', POD, 'applied'],
  ['For example, either one of the following would produce a record:', POD, 'applied'],
  ['Use the Secret that you made previously in this pod:', POD, 'applied'],
  ['Using the claim from the previous step, create a pod:', POD, 'applied'],
  ['This manifest produces a pod with one container:', POD, 'applied'],
  ['To use the generated key that is in the Secret, apply this:', POD, 'applied'],
  ['Run the following example, and you will see the pod start:', POD, 'applied'],
  ['To get a response like the one above, deploy this pod:', POD, 'applied'],
  ['After the rule is applied, the pod will be:', POD, 'result'],
  ['This will create a pod:', POD, 'applied'],
  ['', `${POD}\n---\n# will create:\n${SERVICE}`, 'applied result'],
  ['If you are still using the first API:', POD, 'counter-example'],
  ['## Upgrading\nThe second release took:', 'resources: {}', 'counter-example'],
  ['## Upgrading\nCreate this pod:', POD, 'applied'],
  ['', '- name: Test\n     run: make', 'not-a-manifest'],
  ['', 'resources: {}', 'piece'],
  ['', '# In the pod:\nresources: {}\n\n# Or in its Job:\nresources: {}', 'piece piece'],
  ['', `${POD}\n---\ncoach: {strict: true}`, 'applied'],
  ['', `${POD}\n---\nresources: {}`, 'applied piece'],
  ['', '  gold: 3\nsilver: 2\n   tin: 1', 'not-a-manifest'],
  ['', 'resources:\n    limits: {}\n  requests: {}', 'yaml-syntax'],
  ["The chart's values:", 'a:\n    b: 1\n  c: 2', 'yaml-syntax'],
])('after %j, %j is %s', (lead, body, expected) => {
  expect(rolesOfLast(`${lead}\n\n${fence('yaml', body)}`)).toBe(expected);
});

it('holds a command to its whole file, whatever the prose called the block', () => {
  const page = `An excerpt of shop.yaml:\n${fence('yaml', SERVICE)}${fence('sh', 'kubectl apply -f shop.yaml')}`;
  expect(examplesIn(page).map((each) => manifestOf(each).role)).toEqual(['outline', 'applied']);
});

describe('apply -f NAME', () => {
  const last = (page: string, name: string, files = {}) =>
    found(page + fence('sh', `kubectl apply -f ${name}`), files)
      .at(-1)
      ?.replace(/^\d+ | at .*/g, '');
  const [shown, between] = [fence('yaml', POD), fence('sh', 'kubectl get pods')];

  it('means the block just above, or one that the file is named after', () => {
    expect(last(shown, 'first.yaml')).toBe('apply web');
    expect(last(shown + between, 'web.yaml')).toBe('apply web');
  });

  it("does not mean a block that is further up, has another name, or is not the reader's own", () => {
    expect(last(shown + between, 'first.yaml')).toBe('skip readers-file');
    expect(last(`Save this as a.yaml:\n${shown}`, 'first.yaml')).toBe('skip readers-file');
    expect(last(`${shown}Then apply your own:\n`, 'first.yaml')).toBe('skip readers-file');
  });

  it('fails for another letter case', () => {
    expect(last(`Save this as myPod.yaml:\n${shown}`, 'mypod.yaml')).toBe('file-missing');
  });

  it('means a linked file whose path ends in it', () => {
    expect(last('[a](../tools/samples/a.yaml)\n', 'samples/a.yaml', { 'tools/samples/a.yaml': POD })).toBe('apply web');
  });
});

describe('dialects', () => {
  const tabs = (pane: string, tab: string, body: string) =>
    `{{< tabpane ${pane}>}}\n{{< tab header="A" ${tab}>}}\n${body}\n{{< /tab >}}\n{{< /tabpane >}}`;

  it.each([
    [tabs('', 'lang="yaml" ', 'resources: {}'), ['2 show fragment']],
    [tabs('lang="yaml" ', '', yaml()), ['2 show web']],
    [tabs('', '', fence('yaml', yaml())), ['3 show web']],
    [tabs('text=true ', 'lang="yaml" ', 'note: this is prose'), []],
    [fence('script', `kubectl apply -f - <<EOF\n${yaml()}\nEOF`), ['2 apply web']],
  ])('reads %j', (page, expected) => expect(found(page)).toEqual(expected));

  it('takes the delimiters and the include folder from mkdocs.yml', () => {
    const mkdocs = `emoji: !!python/name:a.b
plugins:
  - macros:
      include_dir: parts
      j2_block_start_string: '[[%'
      j2_block_end_string: '%]]'
      j2_variable_start_string: '[['
      j2_variable_end_string: ']]'`;
    const files = { 'mkdocs.yml': mkdocs, 'parts/a.yaml': yaml('part') };
    expect(found(fence('yaml', "[[% include 'a.yaml' %]]"), files)).toEqual(['1 show part']);
    expect(found(fence('yaml', yaml('[[ name ]]')), files)).toEqual([expect.stringMatching(/^1 show <x+>$/)]);
  });
});

it("takes as placeholders the config's words, and those that the page replaces with sed", () => {
  const page = fence('yaml', POD) + fence('sh', 'sed s/_ID_/1/g a.yaml | sed s/web/db/');
  expect(manifestOf(examplesIn(page, {}, { placeholders: ['FILL'] })[0]).placeholders).toEqual(['FILL', '_ID_']);
});

it('skips a file that would take its page over a limit, and still reads a small one', () => {
  const large = `${yaml('large')}\n${'# a line\n'.repeat(60_000)}`;
  const page = ['large', 'large', 'small'].map((name) => fence('sh', `kubectl apply -f ${name}.yaml`)).join('');
  const examples = examplesIn(page, { 'large.yaml': large, 'small.yaml': POD });
  expect(examples.map(({ skip, faults }) => skip?.code ?? faults.length)).toEqual([0, 'too-large', 0]);
});
