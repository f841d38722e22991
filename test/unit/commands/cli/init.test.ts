import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { addonFileSchema } from '../../../../harness/addons/own/schema.js';
import { addonSpec, builtIn } from '../../../../harness/cluster/addon-spec.js';
import { defaultVersions } from '../../../../harness/cluster/versions.js';
import { exclusionsFor } from '../../../../harness/commands/init/pages.js';
import { parseConfig } from '../../../../harness/read/config/parse.js';
import { docprobe } from '../../../support/cli.js';
import { folderWith } from '../../../support/folder.js';
import { block, pod } from '../../../support/pages.js';
import { fence, yaml } from '../../read/reader/read.js';

const WORKFLOW = '.github/workflows/docprobe.yml';
const POD = fence('yaml', yaml());
const object = (apiVersion: string, kind: string) =>
  fence('yaml', `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: a}`);
const crd = (group: string, extra = '') =>
  `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: kilns.${group}\n${extra}spec:\n  group: ${group}\n  versions: [{name: v1, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n`;

it('writes a config and a workflow for the repository, and says what it lacks', async () => {
  const root = folderWith({
    'README.md': POD,
    'docs/own.md': object('pottery.example/v1', 'Kiln') + object('glaze.example/v1', 'Kiln'),
    'docs/others.md': object('ray.io/v1', 'RayCluster') + object('gateway.networking.k8s.io/v1', 'Gateway'),
    'docs/url.md': fence('sh', 'kubectl apply -f https://pottery.example/files/a.yaml'),
    'docs/zh-cn/own.md': object('kai.scheduler/v1', 'Topology'),
    'docs/design/a.md': POD,
    'docs/old.org': '',
    'static/files/a.yaml': yaml(),
    'config/crd/bases/kilns.yaml': crd('pottery.example'),
    'chart/Chart.yaml': 'name: a',
    'chart/README.md': POD,
    'chart/crds/kilns.yaml': crd('pottery.example'),
    'chart/templates/glaze.yaml': crd('glaze.example', '  {{- include "labels" . }}\n'),
  });
  const { exitCode, stdout } = await docprobe(root, ['init']);
  const text = readFileSync(join(root, 'docprobe.yaml'), 'utf8');
  expect(exitCode).toBe(0);
  expect(parseConfig(text, 'docprobe.yaml')).toEqual({
    pages: ['/README.md', '/chart/**/*.md', '/docs'],
    exclude: ['/docs/zh-cn'],
    proposals: ['design/'],
    crds: ['config/crd/bases'],
    addons: { kai: false, ray: addonSpec(builtIn('ray')).version },
    versions: { kubernetes: defaultVersions.local.kubernetes, k3s: defaultVersions.k3s.k3s },
    urls: { 'https://pottery.example/files/': 'static/files' },
  });
  expect(text).toContain('#   chart\n');
  expect(stdout).toMatch(
    /gateway.networking.k8s.io.*glaze.example \(1 example\): chart\/templates\/glaze.yaml.*docprobe lock.*docs\/old.org/s,
  );
  expect(parse(readFileSync(join(root, WORKFLOW), 'utf8')).on.push.branches).toEqual(['main']);
  expect((await docprobe(root, ['list'])).stdout).toContain('8 examples on 6 of 6 pages');
});

it('overwrites nothing', async () => {
  const root = folderWith({ 'a.md': POD, 'docprobe.yml': 'mine', [WORKFLOW]: 'mine' });
  const { exitCode, stdout } = await docprobe(root, ['init']);
  expect([exitCode, stdout.match(/^Kept/gm)?.length]).toEqual([0, 2]);
  expect(existsSync(join(root, 'docprobe.yaml'))).toBe(false);
  expect(readFileSync(join(root, WORKFLOW), 'utf8')).toBe('mine');
});

it('writes nothing through a link that leaves the root', async () => {
  const [root, outside] = [folderWith({ 'a.md': POD }), folderWith()];
  symlinkSync(outside, join(root, '.github'));
  expect((await docprobe(root, ['init'])).exitCode).toBe(2);
  expect(existsSync(join(outside, 'workflows'))).toBe(false);
});

it('writes nothing where there is no example', async () => {
  const root = folderWith({ 'a.md': '# Hello' });
  expect((await docprobe(root, ['init'])).exitCode).toBe(2);
  expect(existsSync(join(root, 'docprobe.yaml'))).toBe(false);
});

it.each([
  ['d/v1.9/a.md d/v1.10/a.md', '/d/v[0-9]*.[0-9x]*/ !/d/v1.10'],
  ['d/v1.8/a.md d/v1.9/a.md d/latest/a.md', '/d/v[0-9]*.[0-9x]*/'],
  ['api/v1/a.md api/v2/a.md', ''],
  ['docs/a.md versioned_docs/version-1.0/a.md i18n/ja/a.md', '/versioned_docs /i18n'],
  ['d/v1.9/a.md d/v1.10/a.md d/archives/v1.1/a.md d/archives/v1.2/a.md', '/d/v[0-9]*.[0-9x]*/ !/d/v1.10 /d/archives'],
  ['a.md a_zh-CN.md how-to-de.md', '*_zh-CN.md'],
  ['README.md docs/zh/a.md', ''],
])('of %s, excludes %j', (pages, patterns) => {
  expect(
    exclusionsFor(pages.split(' '))
      .map(({ pattern }) => pattern)
      .join(' '),
  ).toBe(patterns);
});

it('keeps guides whose names only look like news or a language, and says what it leaves out', async () => {
  const pages = ['docs/start.md', 'docs/news-feed.md', 'docs/pl-sql/a.md', 'docs/es/shards.md', 'docs/zh-cn/start.md'];
  const configuration = block({ apiVersion: 'config.kueue.x-k8s.io/v1beta2', kind: 'Configuration' });
  const root = folderWith(Object.fromEntries(pages.map((path) => [path, block(pod('a')) + configuration])));
  const { stdout } = await docprobe(root, ['init']);
  expect(stdout).toContain('Left out, under `exclude`:\n  /docs/zh-cn (a translation)\n\n');
  expect(stdout).not.toContain('will be skipped');
});

it("writes a kubebuilder project's add-on file, keeps its examples and guides, and names no CRD that is refused", async () => {
  const root = folderWith({
    PROJECT: 'projectName: kiln\n',
    'cmd/main.go':
      'flag.StringVar(&a, "health-probe-bind-address", "", "")\nflag.StringVar(&b, "metrics-bind-address")',
    'config/crd/bases/kilns.yaml': crd('pottery.example').replace('storage: true', 'storage: false'),
    'docs/test/guide.md': `${object('pottery.example/v1', 'Kiln')}[code](https://github.com/pottery/kiln-operator)`,
    'docs/api.gotmpl.md': POD,
    'examples/a.yaml': yaml(),
  });
  const { stdout } = await docprobe(root, ['init']);
  const config = parseConfig(readFileSync(join(root, 'docprobe.yaml'), 'utf8'), 'docprobe.yaml');
  expect([config.pages, config.exclude, config.crds]).toEqual([
    ['/docs', '/examples'],
    ['/docs/api.gotmpl.md'],
    undefined,
  ]);
  expect(stdout).toContain('https://github.com/pottery/kiln-operator//config/crd/bases?ref=TAG');
  expect(addonFileSchema.parse(parse(readFileSync(join(root, 'docprobe.addon.yaml'), 'utf8')))).toEqual({
    name: 'kiln',
    crds: 'config/crd/bases',
    args: [`--health-probe-bind-address=127.0.0.1:\${healthPort}`, '--metrics-bind-address=0'],
    env: { ENABLE_WEBHOOKS: 'false' },
  });
});
