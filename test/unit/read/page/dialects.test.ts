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
  'spaced.yaml': `no: part\n# --8<-- [ start : all ]\n${WHOLE}`,
  'open.yaml': `no: part\n# ANCHOR: all\n${WHOLE}`,
  'nested.yaml': `no: part\n# region all\n${HEAD}\n# region in\n# endregion in\n${NAME}\n# endregion all\nnor: this`,
  'tags.yaml': `# tag::a[]\n${HEAD}\n# tag::in[]\n  hidden: line\n# end::in[]\n# end::a[]\nno: part\n# tag::a[]\n${NAME}\n# end::a[]`,
  'untagged.yaml': `${HEAD}\n# tag::in[]\n  hidden: line\n# end::in[]\n${NAME}`,
};
const listing = (target: string) => `[source,yaml]\n----\ninclude::${target}\n----\n`;
const examplesOf = (page: string, path = 'page.md') =>
  extractPage(workspaceOf({ ...FILES, [path]: page }), path).examples;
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
  ["VitePress's nested regions", '<<< ./nested.yaml#all\n'],
  ['a region that VitePress does not find', '<<< ./a.yaml#gone\n'],
  ["mdBook's anchor with no end", fenced('{{#include open.yaml:all}}')],
  ["MyST's options in YAML", fenced('---\nlines: "1-3,5"\n---', '{literalinclude} gap.yaml')],
  ["MyST's quoted marker", fenced(':start-after: "# ANCHOR: all"', '{literalinclude} open.yaml')],
  ['a section of MkDocs with spaces in its mark', fenced('--8<-- "spaced.yaml:all"')],
  ["MyST's include", fenced(':literal:\n:start-line: 3\n:end-line: 7', '{include} marked.yaml')],
  ["MyST's eval-rst", `Kiln:\n\n${fenced('.. literalinclude:: gap.yaml\n   :lines: 1-3,5', '{eval-rst}')}`],
  ['an AsciiDoc tag that marks two regions', listing('tags.yaml[tags=a;!in]'), 'page.adoc'],
  ['an AsciiDoc tag without those in it', listing('tags.yaml[tags=a;!*]'), 'page.adoc'],
  ['all but an AsciiDoc tag', listing('untagged.yaml[tags=!in]'), 'page.adoc'],
])('reads what the site shows of %s', (_, page, path = 'page.md') => {
  const examples = examplesOf(page, path);
  expect(examples.flatMap(({ faults, skip }) => [...faults, ...(skip ? [skip] : [])])).toEqual([]);
  expect(examples.flatMap(manifestsOf).map(({ value }) => value)).toEqual([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'kiln' } },
  ]);
});

it.each([
  ['page.md', fenced('--8<-- "a.yaml:gone"')],
  ['page.md', fenced('{{#include marked.yaml:al}}')],
  ['page.md', fenced(':start-after: gone', '{literalinclude} a.yaml')],
  ['page.rst', '.. literalinclude:: a.yaml\n   :end-before: gone\n'],
  ['page.rst', '.. literalinclude:: a.yaml\n   :lines: 90-99\n'],
  ['page.adoc', listing('a.yaml[tag=gone]')],
])('fails an include in %s of a part that its file lacks: %j', (path, page) => {
  expect(examplesOf(page, path)).toMatchObject([
    { actions: [], faults: [{ rule: 'file-missing', message: expect.stringContaining('no such lines or section') }] },
  ]);
});

it.each(['gone.yaml[opts=optional]', 'tags.yaml[tag={flavor}]'])(
  'does not fail AsciiDoc that includes %s',
  (target) => {
    expect(examplesOf(listing(target), 'page.adoc')).toMatchObject([{ faults: [], skip: {} }]);
  },
);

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
