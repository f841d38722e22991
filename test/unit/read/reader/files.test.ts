import { describe, expect, it } from 'vitest';
import { locate } from '../../../../harness/model/source/manifest.js';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { examplesIn, fence, found, manifestOf, PAGE, workspaceOf, yaml } from './read.js';

const FILES = {
  'docs/near.yaml': yaml('near'),
  'examples/trainer.yaml': yaml('trainer'),
  'examples/two words.yaml': yaml('spaced'),
  'static/examples/site.yaml': `# --8<-- [start:one]\n${yaml('one')}\n# --8<-- [end:one]\n---\n${yaml('two')}`,
};
const apply = (path: string) => fence('sh', `kubectl apply -f ${path}`);
const last = (page: string, options = {}) =>
  found(page, FILES, options)
    .at(-1)
    ?.replace(/^\d+ | at .*/g, '');
const POD = fence('yaml', yaml());

it.each([
  ['./near.yaml', 'apply near'],
  ['examples/trainer.yaml', 'apply trainer'],
  ['"../examples/two words.yaml"', 'apply spaced'],
  ['examples/', 'apply trainer, apply spaced'],
  ['examples/absent.yaml', 'file-missing'],
  ['mine.yaml', 'skip readers-file'],
  ['https://other.example/a.yaml', 'skip remote-file'],
  ['https://docs.example/files/two%20words.yaml?raw=1', 'apply spaced'],
  ['https://docs.example/files/absent.yaml', 'file-missing'],
  ['https://docs.example/files-old/trainer.yaml', 'skip remote-file'],
])('applying %s gives %s', (path, expected) => {
  expect(last(apply(path), { urls: { 'https://docs.example/files': 'examples' } })).toBe(expected);
});

it('follows cd, within a block and to the next', () => {
  expect(last(fence('sh', 'cd examples && kubectl apply -f trainer.yaml'))).toBe('apply trainer');
  expect(last(fence('sh', 'cd examples') + apply('trainer.yaml'))).toBe('apply trainer');
  expect(last(fence('sh', 'cd /examples\nkubectl apply -f trainer.yaml'))).toBe('skip outside-root');
});

describe('a file that the reader makes', () => {
  const DB = fence('yaml', yaml('db'));
  it.each([
    ['named before its block', `Put this in \`pod.yaml\`:\n${POD}`],
    ['named after its block', `${POD}Save it as pod.yaml, then run:\n`],
    ['named between two blocks', `${POD}Save the above as pod.yaml. Save this as db.yaml:\n${DB}`],
    [
      'named beside another',
      `Save this as pod.yaml:\n${POD}Unlike pod.yaml, it has a disk. Save it as db.yaml:\n${DB}`,
    ],
    ['named by its fence', fence('yaml title="pod.yaml"', yaml())],
    ['named by a comment', fence('yaml', `# pod.yaml\n${yaml()}`)],
    ['named in Chinese', `将以下内容保存为pod.yaml文件：\n${POD}`],
    ['named in Korean', `${POD}위 내용을 pod.yaml로 저장합니다.\n`],
    ['written by cat', fence('sh', `cat > pod.yaml <<EOF\n${yaml()}\nEOF`)],
    ['written by tee', fence('sh', `cat <<EOF | sudo tee pod.yaml >/dev/null\n${yaml()}\nEOF`)],
  ])('%s is applied', (_, before) => expect(last(before + apply('pod.yaml'))).toBe('apply web'));

  it("hides the repository's file only if the page surely makes it", () => {
    expect(last(`Save this as near.yaml:\n${POD}${apply('near.yaml')}`)).toBe('apply web');
    expect(last(`A part of near.yaml:\n${POD}${apply('near.yaml')}`)).toBe('apply near');
  });

  it('is told from another of the same name', () => {
    const write = (path: string, name: string) => `cat > ${path} <<EOF\n${yaml(name)}\nEOF\n`;
    expect(last(fence('sh', write('/tmp/a/x.yaml', 'a') + write('/tmp/b/x.yaml', 'b')) + apply('/tmp/a/x.yaml'))).toBe(
      'apply a',
    );
  });

  it.each(['helm template . > near.yaml', 'sed -i /a/d near.yaml'])('is not known after %s', (command) => {
    expect(last(fence('sh', command) + apply('near.yaml'))).toBe('skip unsupported-command');
  });

  it('is not blamed for being shown in part', () => {
    expect(last(`Add this to pod.yaml:\n${fence('yaml', 'spec: {}')}${apply('pod.yaml')}`)).toBe('skip excerpt');
  });

  it('is the input of the patch that names it, and no example of its own', () => {
    const page = (body: string) =>
      fence('sh', `cat > /tmp/x.yaml <<EOF\n${body}\nEOF\nkubectl patch cm a --patch-file /tmp/x.yaml`);
    expect(found(page('data:\n  a: |\n    apiVersion: v1\n    kind: Config'))).toEqual(['8 patch cm a']);
    expect(found(page(yaml()))).toEqual(['2 skip excerpt', '8 patch cm a']);
  });
});

it.each([
  ['{{< include "examples/site.yaml" "yaml" >}}', 'show one, show two'],
  ['{{% code_sample file="trainer.yaml" %}}', 'show trainer'],
  ['{{< readfile near.yaml >}}', 'show near'],
  ['{{< include "examples/absent.yaml" >}}', 'file-missing'],
  ['Write `{{< include "near.yaml" >}}` for that.', undefined],
  [fence('yaml', '--8<-- "static/examples/site.yaml:one"'), 'show one'],
  [fence('yaml', '--8<-- "static/examples/site.yaml:8:11"'), 'show two'],
  [fence('yaml', '--8<-- "near.yaml"\n---\n{! examples/trainer.yaml !}'), 'show near, show trainer'],
  [fence('yaml', `${yaml()}\n--8<-- "near.yaml"`), 'skip template'],
  [fence('yaml file=./near.yaml', ''), 'show near'],
  ["import A from '!!raw-loader!@site/examples/trainer.yaml';\n\n<CodeBlock>\n  {A}\n</CodeBlock>", 'show trainer'],
])('reads the include %j', (page, expected) => expect(last(page)).toBe(expected));

it('places a field of an included section in its own file', () => {
  const [example] = examplesIn(fence('yaml', '--8<-- "static/examples/site.yaml:one"'), FILES);
  expect(locate(manifestOf(example), ['metadata', 'name'])).toEqual({
    file: 'static/examples/site.yaml',
    line: 5,
    column: 3,
  });
});

it('takes a YAML file as one example', () => {
  const { examples } = extractPage(workspaceOf(FILES), 'static/examples/site.yaml');
  expect(examples).toMatchObject([
    { id: 'static/examples/site.yaml:1', actions: [{ verb: 'show' }, { verb: 'show' }] },
  ]);
});

it('reads linked files, and remembers those that it missed', () => {
  const page = extractPage(workspaceOf({ ...FILES, [PAGE]: `[a](near.yaml) [b](gone.yaml)\n${POD}` }), PAGE);
  expect(page.linked).toMatchObject([{ value: { metadata: { name: 'near' } } }]);
  expect(page.inputs.paths).toContain('docs/gone.yaml');
});

it("takes a URL for the file that the site's static folder has at that path", () => {
  const page = ['examples/pod.yaml', 'pod.yaml', 'examples/other.yaml']
    .map((path) => fence('sh', `kubectl apply -f https://docs.example/${path}`))
    .join('');
  const pod = 'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n';
  const examples = examplesIn(page, { 'static/examples/pod.yaml': pod, 'static/pod.yaml': pod });
  expect(examples.map(({ files, skip }) => skip?.code ?? files[0])).toEqual([
    'static/examples/pod.yaml',
    'remote-file',
    'remote-file',
  ]);
});
