import { describe, expect, it } from 'vitest';
import { locate } from '../../../../harness/model/source/manifest.js';
import { examplesIn, fence, found, indent, manifestOf, yaml } from '../reader/read.js';

const POD = fence('yaml', yaml());

describe('a manifest is found whole, at its true place', () => {
  it.each([
    ['in a list', `1. Make it:\n\n${indent('   ', POD)}`],
    ['in a tight, nested list', `- One\n  - Two\n${indent('    ', POD)}`],
    ['on the line of a bullet', `- ${indent('  ', POD).trimStart()}`],
    ['in a list indented with tabs', `1. Make it:\n\n${indent('\t', POD)}`],
    ['in an alert', `> [!NOTE]\n${indent('> ', POD)}`],
    ['in a quote in a list', `- Note:\n${indent('  > ', POD)}`],
    ['in details with no blank line', `<details>\n<summary>Pod</summary>\n${POD}</details>`],
    ['in a MkDocs tab in an admonition', `!!! tip\n\n    === "Pod"\n\n${indent('        ', POD)}`],
    ['in a Docusaurus admonition', `:::tip[Try it]\n${POD}:::`],
    [
      'in MDX tabs',
      `import Tabs from '@theme/Tabs';\n\n<Tabs>\n  <TabItem value="a">\n${indent('    ', POD)}  </TabItem>\n</Tabs>`,
    ],
    ['in a Hugo tab', `{{< tabs >}}\n{{% tab name="Pod" %}}\n${POD}{{% /tab %}}`],
    ['in a Hugo tab of code', `{{< tab name="Pod" codelang="yaml" >}}\n${yaml()}\n{{< /tab >}}`],
    ["in Hugo's highlight", `{{< highlight yaml "linenos=table" >}}\n${yaml()}\n{{< /highlight >}}`],
    ['in pre', `<pre>\n${yaml()}\n</pre>`],
    ['in indented code', `Like so:\n\n${indent('    ', yaml())}\n\nDone.`],
    ['after front matter', `---\ntitle: Pods\nkind: guide\n---\n${POD}`],
    ['between tildes', `~~~ yaml\n${yaml()}\n~~~`],
    ['in a fence that never closes', `\`\`\`yaml\n${yaml()}`],
    ['after a long comment', `<!-- ${'note '.repeat(200)} -->\n${POD}`],
    ['after a long list', `${'- item\n'.repeat(700)}${indent('  ', POD)}`],
    ['after a long paragraph', `${'words\n'.repeat(900)}${POD}`],
    ['at the end of a long fence', fence('yaml', `${'# note\n'.repeat(900)}${yaml()}`)],
    ...[
      '',
      'yml',
      'YAML',
      'yaml title="a.yaml"',
      'yaml{2}',
      '{ .yaml .copy }',
      'title="a"',
      'ymal',
      'bash',
      'text',
    ].map((label) => [`under the label "${label}"`, fence(label, yaml())]),
  ])('%s', (_, page) => {
    const [example, ...others] = examplesIn(page);
    const manifest = manifestOf(example);
    const { line, column } = locate(manifest, ['metadata', 'name']);
    expect(others).toEqual([]);
    expect(manifest.value).toEqual({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' } });
    expect(page.split('\n')[line - 1]?.slice(column - 1)).toBe('name: web');
  });
});

it.each([
  ['a block in a comment', `<!--\n${POD}-->`, []],
  ['a block in an MDX comment', `{/*\n${POD}*/}`, []],
  ['another language', fence('go', 'kind := "Pod"'), []],
  ['a fragment with no label', fence('', 'resources:\n  limits: {}'), ['1 show fragment']],
  ['a JSON object on one line', fence('json', '{"apiVersion":"v1","kind":"Pod"}'), ['1 show Pod']],
  ['JSON with comments', fence('jsonc', '{\n"apiVersion": "v1", // core\n"kind": "Pod"\n}'), ['1 skip sketch']],
  ['a diff', fence('diff', `${yaml()}\n+  labels: {}`), ['1 skip not-a-manifest']],
  ['a template', fence('yaml', `{{- if .Values.on }}\n${yaml()}\n{{- end }}`), ['1 skip template']],
  ["a chart's values", `Give Helm these:\n${fence('yaml', 'replicas: 2')}`, ['2 skip helm-values']],
  ["a server's output", fence('yaml', `${yaml()}\n  uid: abc`), ['1 skip output']],
  ['an empty block', '```yaml\n```', ['1 skip not-a-manifest']],
  ['a repeated key', fence('yaml', `${yaml()}\n  name: db`), ['1 yaml-syntax at 6:3']],
  ['a tab for an indent', fence('yaml', yaml().replace('  ', '\t')), ['1 yaml-syntax at 5:1']],
  ['dots after a text in a list', fence('yaml', 'env:\n- value: |\n    a\n  ...\n  name: a'), ['1 show fragment']],
])('accounts for %s', (_, page, expected) => {
  expect(found(page)).toEqual(expected);
});

it.each([
  ['## A *fast* `Pod` [here](a.md) ##', 'A fast Pod here'],
  ['## Pods {#pods}', 'Pods'],
  ['## Pods { #pods }', 'Pods'],
  ['## <a name="pods"></a>Pods', 'Pods'],
  ['Pods\n----', 'Pods'],
  ['# 파드 만들기', '파드 만들기'],
  [`# Pods\n${fence('sh', '# a comment')}`, 'Pods'],
  ['# Pods\n\n    # a comment\n    make', 'Pods'],
])('reads the heading of %j', (before, heading) => {
  expect(examplesIn(`${before}\n\n${POD}`)[0]?.heading).toBe(heading);
});
