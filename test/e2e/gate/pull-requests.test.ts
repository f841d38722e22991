// Awkward but ordinary pull requests. In a row, "!" marks a change that blocks.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { useCluster } from '../../support/cluster.js';
import { commit, git } from '../../support/git.js';
import { block, brokenQueue, directive, kaiPod, pod, queue, shell } from '../../support/pages.js';
import { config, type Edits, edit, faulty, gate, pullRequest, sound } from '../../support/pull-request.js';

const { newRunner } = useCluster();

const [GOOD, BAD] = [block(sound('a')), block(faulty('a'))];
const applies = (flags: string) => shell(`kubectl apply ${flags}`);
const KILN = 'apiVersion: v2\nname: kiln\nversion: 0.1.0\n';
const HUGE = 'Mended a thing, by someone. See the notes.\n'.repeat(30_000);
const RESOURCES = block('resources:\n  limits:\n    memory: 64Mi');
const FAMILY = [block(queue('parent')), block(queue('child', { parentQueue: 'parent' }))];
const withArgs = (tail: string) => block(`${stringify(pod('b'))}      args: ["--name=$(POD_NAME)"]\n${tail}`);
const widgets = (field: string) =>
  stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      names: { kind: 'Widget', plural: 'widgets' },
      scope: 'Namespaced',
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { [field]: { type: 'integer' } } } },
        },
      ],
    },
  });
const widget = (field: string) => block(`apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n${field}: 1`);

type Case = [title: string, base: Edits, change: Edits, rows: string[]];

const judges = async (_: string, base: Edits, change: Edits, rows: string[]) => {
  const found = await gate(newRunner(), pullRequest(base, change));
  expect(found.rows).toEqual(rows);
  expect(found.exitCode).toBe(rows.some((row) => row.endsWith('!')) ? 1 : 0);
};

describe('a break blocks', () => {
  it.each<Case>([
    [
      'under an exclude with `!`',
      { ...config({ exclude: ['docs/old/*', '!docs/old/keep.md'] }), 'docs/old/a.md': GOOD, 'docs/old/keep.md': GOOD },
      { 'docs/old/a.md': BAD, 'docs/old/keep.md': BAD },
      ['broken!'],
    ],
    ...['./a.md', '/a.md', '.\\a.md', 'docs/../a.md', '{a,b}.md'].map(
      (entry): Case => [
        `in pages: [${entry}]`,
        { ...config({ pages: [entry] }), 'a.md': GOOD },
        { 'a.md': BAD },
        ['broken!'],
      ],
    ),
    [
      'when `pages` match nothing',
      { ...config({ pages: ['dosc'] }), 'docs/a.md': GOOD },
      { 'docs/a.md': BAD },
      ['broken!'],
    ],
    [
      'behind a page that is a link',
      { ...config({ pages: ['docs'] }), 'README.md': GOOD, 'docs/index.md': { link: '../README.md' } },
      { 'README.md': BAD },
      ['broken!'],
    ],
    [
      'behind a link to a file of another name',
      { 'docs/a.md': applies('-f pod.yaml'), 'docs/pod.yaml': { link: '../real.txt' }, 'real.txt': sound('a') },
      { 'real.txt': faulty('a') },
      ['broken!'],
    ],
    [
      'when a link to a folder is turned',
      { 'a.md': applies('-f now/a.yaml'), now: { link: 'v1' }, 'v1/a.yaml': sound('a'), 'v2/a.yaml': faulty('a') },
      { now: { link: 'v2' } },
      ['broken!'],
    ],
    [
      'when the folder of -R goes',
      { 'a.md': applies('-R -f examples/'), 'examples/base/a.yaml': sound('a') },
      { examples: null },
      ['no-longer-tested!'],
    ],
    [
      'in a new subfolder under -R',
      { 'a.md': applies('-R -f examples'), 'examples/a.yaml': sound('a') },
      { 'examples/more/b.yaml': faulty('b') },
      ['broken!'],
    ],
    ...[
      ['lost -f', applies('-f a.yaml'), applies('a.yaml'), 'broken!'],
      ['mistyped verb', applies('-f a.yaml'), shell('kubectl aply -f a.yaml'), 'broken!'],
      ['wrong label', GOOD, GOOD.replace('yaml', 'json')],
      ['lost fence', GOOD, GOOD.replace('```yaml\n', '')],
    ].map(
      ([slip, before, after, row = 'no-longer-tested!']): Case => [
        `by a ${slip}`,
        { 'a.md': before, 'a.yaml': sound('a') },
        { 'a.md': after },
        [row],
      ],
    ),
    [
      'in a manifest beside a README',
      { ...config({ pages: ['examples'] }), 'examples/README.md': '# Examples\n', 'examples/a.yaml': sound('a') },
      { 'examples/a.yaml': sound('a').replace('apiVersion', 'apiversion'), 'examples/b.yaml': faulty('b') },
      ['broken!', 'added!'],
    ],
    [
      'in the file beside the one that changed',
      {
        ...config({ pages: ['examples'] }),
        'examples/pod.yaml': stringify(kaiPod('p', 'team')),
        'examples/q.yaml': stringify(queue('team')),
      },
      { 'examples/q.yaml': null },
      ['broken!', 'removed'],
    ],
    ['beside a variable', { 'a.md': GOOD }, { 'a.md': GOOD + withArgs('     env: []') }, ['unchanged', 'added!']],
    [
      'from Pending to a syntax error',
      { 'a.md': block(brokenQueue('q')) },
      { 'a.md': block(brokenQueue('q')).replace('name: q', 'name: q: r') },
      ['still-failing!'],
    ],
    ['as a second fault', { 'a.md': BAD }, { 'a.md': block(`${faulty('a')}imutable: true`) }, ['still-failing!']],
    [
      'by a CRD in a folder with brackets',
      {
        ...config({ crds: ['./config/crd (v1)/'] }),
        'config/crd (v1)/w.yaml': widgets('size'),
        'a.md': widget('size'),
      },
      { 'config/crd (v1)/w.yaml': widgets('width') },
      ['broken!'],
    ],
    [
      'on a new page of a moved folder',
      { ...config({ pages: ['docs'] }), 'docs/a.md': GOOD },
      { ...config({ pages: ['site'] }), docs: null, 'site/a.md': GOOD, 'site/b.md': block(faulty('b')) },
      ['unchanged', 'added!'],
    ],
    [
      'in a linked file that a pod needs',
      { 'a.md': `See [it](q.yaml).\n\n${block(kaiPod('p', 'team'))}`, 'q.yaml': stringify(queue('team')) },
      { 'q.yaml': stringify(queue('team', { priorty: 1 })) },
      ['no-longer-tested!', 'broken!'],
    ],
    [
      'in a manifest that a page only links to',
      { 'a.md': 'See [it](ex/a.yaml).\n', 'ex/a.yaml': sound('a') },
      { 'ex/a.yaml': faulty('a') },
      ['broken!'],
    ],
    ...['./charts/kiln', 'charts/kiln'].map(
      (path): Case => [
        `when the chart at ${path} moves`,
        { 'a.md': shell(`helm install a ${path}`), 'charts/kiln/Chart.yaml': KILN },
        { charts: null, 'deploy/kiln/Chart.yaml': KILN },
        ['no-longer-tested!'],
      ],
    ),
    [
      'by a misspelt chart beside --version',
      { 'a.md': shell('helm install a ours/kiln --version 0.1.0'), 'kiln/Chart.yaml': KILN },
      { 'a.md': shell('helm install a ours/klin --version 0.1.0') },
      ['no-longer-tested!'],
    ],
    [
      "by a chart's new helper",
      { 'a.md': shell('helm install a ./kiln'), 'kiln/Chart.yaml': KILN },
      { 'kiln/templates/_helpers.tpl': '{{ end }}' },
      ['broken!'],
    ],
    [
      'behind a longer prefix in `urls`',
      {
        ...config({ urls: { 'https://example.com/': 'ex' } }),
        'a.md': applies('-f https://example.com/x/a.yaml'),
        'ex/x/a.yaml': sound('a'),
      },
      {
        ...config({ urls: { 'https://example.com/': 'ex', 'https://example.com/x/': 'copy' } }),
        'ex/x/a.yaml': faulty('a'),
        'copy/a.yaml': sound('a'),
      },
      ['broken!'],
    ],
    [
      'on a page that moves among the proposals',
      { 'a.md': `${'Prose.\n'.repeat(20)}${GOOD}` },
      { 'a.md': null, 'proposals/a.md': `${'Prose.\n'.repeat(20)}${BAD}` },
      ['broken!'],
    ],
    [
      'on a page that only its own config takes in',
      { ...config({ pages: ['a.md'] }), 'a.md': GOOD, 'b.md': block(sound('b')) },
      { ...config({}), 'b.md': block(faulty('b')) },
      ['unchanged', 'added!'],
    ],
    [
      'when its config drops the set-up',
      { 'a.md': block(kaiPod('p', 'house')), ...config({ setup: ['s.yaml'] }), 's.yaml': stringify(queue('house')) },
      config({ exclude: ['s.yaml'] }),
      ['broken!'],
    ],
    [
      'by an old fault that its CRDs bring into a page that passed',
      { 'a.md': GOOD + widget('sise'), 'crds/w.yaml': widgets('size') },
      config({ crds: ['crds'] }),
      ['unchanged', 'uncovered!'],
    ],
    [
      'with the rule that would waive it',
      { 'a.md': GOOD },
      { ...config({ rules: { 'unknown-field': 'off' } }), 'a.md': BAD },
      ['broken!'],
    ],
    ['on a page that the base could not read', { 'a.md': HUGE + BAD }, { 'a.md': BAD }, ['added!']],
    [
      'once, for a parent and its child',
      { 'a.md': FAMILY.join('') },
      { 'a.md': block(queue('parent', { priorty: 1 })) + FAMILY[1] },
      ['broken!', 'no-longer-tested'],
    ],
    ['when a skip directive goes', { 'a.md': directive('skip') + BAD }, { 'a.md': BAD }, ['broken!']],
    [
      'under docprobe.yml',
      { 'docprobe.yml': 'exclude: [old]', 'old/a.md': GOOD, 'a.md': GOOD },
      { 'old/a.md': BAD, 'a.md': BAD },
      ['broken!'],
    ],
  ])('%s', judges);
});

describe('nothing else blocks, such as', () => {
  const setUp = { ...config({ setup: ['test/setup.yaml'] }), 'test/setup.yaml': stringify(queue('house')) };
  const inHouse = { 'a.md': block(kaiPod('p', 'house')) };
  const urlPage = { 'a.md': applies('-f https://example.com/ex/a.yaml') };

  it.each<Case>([
    ['code beside a huge page', { 'CHANGELOG.md': HUGE, 'a.md': GOOD }, { 'main.go': '', 'ci.yaml': '' }, []],
    ['one more line on a huge page', { 'CHANGELOG.md': HUGE }, { 'CHANGELOG.md': `${HUGE}More.\n` }, []],
    [
      'a loosening that lands by itself',
      { 'a.md': GOOD + block(queue('q')) },
      config({ addons: { kai: false }, exclude: ['a.md'] }),
      ['unchanged', 'unchanged'],
    ],
    [
      "a release that raises the chart's version",
      { 'a.md': shell('helm install a ours/kiln --version 0.1.0'), 'kiln/Chart.yaml': KILN },
      { 'kiln/Chart.yaml': KILN.replace('0.1.0', '0.2.0') },
      ['no-longer-tested'],
    ],
    [
      'new CRDs with their entry and their docs',
      {},
      { ...config({ crds: ['crds'] }), 'crds/w.yaml': widgets('size'), 'a.md': widget('size') },
      ['added'],
    ],
    [
      'a moved set-up',
      { ...setUp, ...inHouse },
      { ...config({ setup: ['hack/setup.yaml'] }), test: null, 'hack/setup.yaml': setUp['test/setup.yaml'] },
      ['unchanged'],
    ],
    ['mending the set-up', { ...setUp, ...inHouse, 'test/setup.yaml': 'a: b: c' }, setUp, ['fixed']],
    ['a page beside a broken set-up', { ...setUp, 'test/setup.yaml': faulty('s') }, { 'a.md': GOOD }, ['added']],
    ['a page beside a missing set-up', config({ setup: ['gone'] }), { 'a.md': GOOD }, ['added']],
    ['a page beside a broken config', { 'docprobe.yaml': 'exclud: []' }, { 'a.md': GOOD }, ['added']],
    [
      'a moved folder of URLs',
      { ...config({ urls: { 'https://example.com/ex/': 'static' } }), ...urlPage, 'static/a.yaml': sound('a') },
      { ...config({ urls: { 'https://example.com/ex/': 'public' } }), static: null, 'public/a.yaml': sound('a') },
      ['unchanged'],
    ],
    [
      'a moved folder that is excluded',
      { ...config({ exclude: ['docs/old'] }), 'docs/old/a.md': BAD },
      { ...config({ exclude: ['docs/archive'] }), 'docs/old': null, 'docs/archive/a.md': BAD },
      [],
    ],
    [
      'an old failure that moves to a new page',
      { 'a.md': `${'Prose.\n'.repeat(20)}${block(sound('b'))}${BAD}` },
      { 'a.md': `${'Prose.\n'.repeat(20)}${block(sound('b'))}${block(sound('c'))}`, 'b.md': BAD },
      ['unchanged', 'added', 'still-failing'],
    ],
    [
      'an old failure that moves into a file',
      { 'a.md': `${'Prose.\n'.repeat(20)}${BAD}`, 'b.md': 'Prose.\n' },
      { 'a.md': 'Prose.\n'.repeat(20), 'b.md': applies('-f a.yaml'), 'a.yaml': faulty('a') },
      ['still-failing'],
    ],
    [
      'an old failure that a mended parent uncovers',
      {
        'a.md':
          block(queue('parent', { priorty: 1 })) +
          block({ ...brokenQueue('child'), spec: { parentQueue: 'parent', resources: {} } }),
      },
      { 'a.md': FAMILY[0] + block({ ...brokenQueue('child'), spec: { parentQueue: 'parent', resources: {} } }) },
      ['fixed', 'uncovered'],
    ],
    [
      'the word "chart"',
      { 'a.md': `Set it:\n\n${RESOURCES}` },
      { 'a.md': `As the chart shows:\n\n${RESOURCES}` },
      ['no-longer-tested'],
    ],
    [
      'a reworded "save as"',
      { 'a.md': `Save this as web.yaml:\n\n${GOOD}${applies('-f web.yaml')}` },
      { 'a.md': `Your file looks so:\n\n${GOOD}${applies('-f web.yaml')}` },
      ['unchanged', 'unchanged'],
    ],
    [
      'a directive on a parent',
      { 'a.md': FAMILY.join('') },
      { 'a.md': directive('skip') + FAMILY.join('') },
      ['no-longer-tested', 'no-longer-tested'],
    ],
    ['an example that is commented out', { 'a.md': GOOD }, { 'a.md': `<!--\n${GOOD}-->\n` }, ['removed']],
    ['a fault in a proposal', { 'designs/a.md': GOOD }, { 'designs/a.md': BAD }, ['no-longer-tested']],
    [
      'a fault under a waived rule',
      { ...config({ rules: { 'unknown-field': 'warning' } }), 'a.md': GOOD },
      { 'a.md': BAD },
      ['no-longer-tested'],
    ],
    ['test data', { 'README.md': '# Tool\n' }, { 'test/bad.yaml': faulty('a') }, []],
    [
      'a kustomize patch',
      { ...config({ pages: ['examples'] }), 'examples/README.md': '# Examples\n' },
      { 'examples/kustomization.yaml': 'patches: [{ path: p.yaml }]', 'examples/p.yaml': faulty('a') },
      [],
    ],
    [
      'a new field with its docs',
      { ...config({ crds: ['crds'] }), 'crds/w.yaml': widgets('size'), 'a.md': widget('size') },
      { 'crds/w.yaml': widgets('width'), 'a.md': widget('width') },
      ['unchanged'],
    ],
  ])('%s', judges);
});

it('refuses a second, lenient copy of a CRD', async () => {
  const base = { ...config({ crds: ['crds'] }), 'crds/w.yaml': widgets('size'), 'a.md': widget('size') };
  const root = pullRequest(base, { 'crds/z.yaml': widgets('sise'), 'a.md': widget('sise') });
  await expect(gate(newRunner(), root)).rejects.toThrow('given 2 times');
});

it('says that a loosening must land by itself', async () => {
  const root = pullRequest({ 'a.md': GOOD }, { ...config({ exclude: ['a.md'] }), 'a.md': BAD });
  expect((await gate(newRunner(), root)).warnings.join()).toMatch(/edits `exclude`.*Land that edit by itself/);
});

it('follows `proposals`, in place of the default folders', async () => {
  const root = pullRequest(config({ proposals: ['ideas'] }), { 'ideas/a.md': BAD, 'designs/b.md': block(faulty('b')) });
  expect((await gate(newRunner(), root)).rows).toEqual(['added!', 'added']);
});

it('warns of an entry that matches nothing, and counts the manifests that it leaves', async () => {
  const root = pullRequest({ ...config({ exclude: ['dosc'] }), 'a.md': GOOD }, { 'test/bad.yaml': faulty('a') });
  const { warnings, comparison } = await gate(newRunner(), root);
  expect([warnings, comparison.after.untriedManifests]).toEqual([[expect.stringContaining('`dosc` in `exclude`')], 1]);
});

it("reads the config at the base's tip, which the branch has not merged", async () => {
  const root = pullRequest({ 'drafts/a.md': GOOD }, { 'drafts/a.md': BAD });
  git(root, 'checkout', '--quiet', 'main');
  commit(root, { 'docprobe.yaml': 'exclude: [drafts]' });
  git(root, 'checkout', '--quiet', 'change');
  expect((await gate(newRunner(), root)).rows).toEqual([]);
});

it('refuses a sparse checkout that hides a page', async () => {
  const root = pullRequest({ 'docs/a.md': GOOD }, { 'docs/a.md': BAD });
  git(root, 'sparse-checkout', 'set', 'src');
  await expect(gate(newRunner(), root)).rejects.toThrow('sparse checkout that leaves out docs/a.md');
});

describe('with a submodule', () => {
  function superproject(manifest: string) {
    const root = pullRequest({ 'a.md': applies('-f vendor/a.yaml') });
    git(root, 'checkout', '--quiet', 'main');
    git(
      root,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '--quiet',
      pullRequest({ 'a.yaml': manifest }),
      'vendor',
    );
    commit(root);
    git(root, 'checkout', '--quiet', '-B', 'change');
    return root;
  }

  it('blocks a bump that breaks its file', async () => {
    const root = superproject(sound('a'));
    commit(join(root, 'vendor'), { 'a.yaml': faulty('a') });
    commit(root);
    expect((await gate(newRunner(), root)).rows).toEqual(['broken!']);
  });

  it('blocks its removal', async () => {
    const root = superproject(sound('a'));
    git(root, 'rm', '--quiet', 'vendor');
    expect((await gate(newRunner(), root)).rows).toEqual(['no-longer-tested!']);
  });

  it('passes prose beside an old fault in it', async () => {
    const root = superproject(faulty('a'));
    edit(root, { 'a.md': `Hello.\n\n${applies('-f vendor/a.yaml')}` });
    expect((await gate(newRunner(), root)).rows).toEqual(['still-failing']);
  });
});
