import { expect, it } from 'vitest';
import { manifestsOf } from '../../../../harness/read/reader/example.js';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { found, workspaceOf, yaml } from '../reader/read.js';

const [HEAD, NAME] = ['apiVersion: v1\nkind: Namespace\nmetadata:', '  name: kiln'];
const WHOLE = `${HEAD}\n${NAME}`;
const FILES = {
  'a.yaml': WHOLE,
  '_includes/b.yaml': WHOLE,
  'gap.yaml': `${HEAD}\n  hidden: line\n${NAME}`,
  'marked.yaml': `no: part\n# ANCHOR: all\n#region all\n${WHOLE}\n#endregion all\n# ANCHOR_END: all\nnor: this`,
};
const fenced = (text: string, info = 'yaml') => `\`\`\`${info}\n${text}\n\`\`\`\n`;

it.each([
  ["Docusaurus's magic comment", fenced(`${HEAD}\n  // highlight-next-line\n${NAME}`)],
  ["Hugo's shortcode that ends on its last line", `{{< highlight yaml >}}\n${WHOLE}{{< /highlight >}}\n\nDone: yes\n`],
  ["several ranges of MkDocs's", fenced('--8<-- "gap.yaml:1:3,5:5"')],
  ["MyST's options", fenced(`:caption: A kiln\n:linenos:\n\n${WHOLE}`, '{code-block} yaml')],
  ["a fence in MyST's tabs", `\`\`\`\`\`{tab-set}\n\`\`\`\`{tab-item} One\n${fenced(WHOLE)}\`\`\`\`\n\`\`\`\`\`\n`],
  ["MyST's literalinclude", fenced(':language: yaml\n:lines: 1-3,5', '{literalinclude} gap.yaml')],
  ["Jekyll's highlight", `{% highlight yaml linenos %}\n${WHOLE}\n{% endhighlight %}\n`],
  ["Jekyll's include", fenced('{% include b.yaml %}')],
  ["Jekyll's include_relative", fenced('{% include_relative a.yaml %}')],
  ['raw tags', fenced(`{% raw %}\n${WHOLE}\n{% endraw %}`)],
  ["mdBook's anchor", fenced('{{#include marked.yaml:all}}')],
  ["mdBook's range", fenced('{{#include marked.yaml:4:7}}')],
  ["VitePress's snippet", '<<< @/a.yaml{2}\n'],
  ["VitePress's region", '<<< ./marked.yaml#all\n'],
])('reads what the site shows of %s', (_, page) => {
  const { examples } = extractPage(workspaceOf({ ...FILES, 'page.md': page }), 'page.md');
  expect(examples.flatMap(({ faults, skip }) => [...faults, ...(skip ? [skip] : [])])).toEqual([]);
  expect(examples.flatMap(manifestsOf).map(({ value }) => value)).toEqual([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'kiln' } },
  ]);
});

it("leaves out the bold type of Sphinx's parsed-literal", () => {
  const page = `.. parsed-literal::\n\n${`${HEAD}\n  **name: kiln**`.replace(/^/gm, '   ')}\n`;
  const { examples } = extractPage(workspaceOf({ 'page.rst': page }), 'page.rst');
  expect(examples.flatMap(manifestsOf)).toMatchObject([{ value: { metadata: { name: 'kiln' } } }]);
});

it.each([
  ['```yaml file=./two.yaml#L6-\n```', '1 show b'],
  ['```yaml\n--8<-- "two.yaml:-4:"\n```', '1 show b'],
  ['```yaml\n--8<--\ntwo.yaml\n--8<--\n```', '1 show a, show b'],
  ['```yaml\n{% include "two.yaml" start="---" %}\n```', '1 show b'],
  [`:::{code-block} yaml\n${yaml()}\n:::`, '1 show web'],
])('takes the lines that the site shows for %j', (page, summary) => {
  expect(found(page, { 'docs/two.yaml': `${yaml('a')}\n---\n${yaml('b')}` })).toEqual([summary]);
});
