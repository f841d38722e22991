import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { ADDON_NAMES } from '../../../harness/addons/names.js';
import { readPackageFile } from '../../../harness/base/package.js';
import { addonSchema } from '../../../harness/cluster/addon-schema.js';
import { addonSpec, builtIn } from '../../../harness/cluster/addon-spec.js';
import { addonsOf, readAddonFiles } from '../../../harness/commands/check/own-addons.js';
import { parseConfig } from '../../../harness/read/config/parse.js';
import { JOBSET_FILE } from '../../support/bundles.js';
import { folderWith } from '../../support/folder.js';

const task = { signal: new AbortController().signal, progress() {}, notice() {} };

const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  spec: {
    group: 'example.com',
    names: { kind: 'Kettle', plural: 'kettles' },
    versions: [{ name: 'v1', storage: true }],
  },
};
const SOUND = {
  name: 'kettle',
  image: 'images.example.com/tea/kettle:v1.2.3',
  crds: 'crd.yaml',
  args: [`--health=\${healthPort}`],
};

async function definitionWith(changes: object, binDir?: string) {
  const folder = folderWith({
    'addon.yaml': stringify({ ...SOUND, ...changes }),
    'crd.yaml': stringify(CRD),
    'empty.yaml': '',
  });
  return (await readAddonFiles([join(folder, 'addon.yaml')], binDir))[0];
}

const addonsFor = async (changes: object) =>
  addonsOf({ env: 'local', addons: [], ownAddons: [await definitionWith(changes)] }, task);

it.each([
  [{ webhook: 'hooks.yaml' }, /addon.yaml:6: unknown key `webhook`; did you mean `webhooks`/],
  [{ crds: undefined }, /`crds` is not valid.*docs\/addon-file.md/],
  [{ crds: 'absent' }, /absent does not exist/],
  [{ crds: 'empty.yaml' }, /hold no CRD/],
  [{ image: undefined }, /Give --bin-dir a folder that holds kettle/],
  [{ image: 'kettle' }, /REGISTRY\/REPOSITORY:TAG/],
  [{ module: 'example.com/kettle' }, /needs a `version`/],
  [{ module: '-toolexec=x', version: 'v1.0.0' }, /the path of a Go module/],
  [{ args: [] }, /nothing would tell when it is ready/],
  [{ args: [`\${healthport}`] }, /healthport\} is none of/],
  [{ env: { PORT: `\${port}` } }, /`env` is not valid/],
  [{ webhooks: 'crd.yaml' }, /serve its webhooks on/],
  [{ files: { '../kubeconfig': {} } }, /with no folder/],
  [{ program: 'scheduler' }, /another add-on has a program named scheduler/],
  [{ kinds: [{ kind: 'Ketle' }] }, /no CRD of the kind Ketle. Its kinds are Kettle/],
])('refuses %j as bad input', async (changes, message) => {
  await expect(addonsFor(changes)).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(message) });
});

it('stores the kinds of its CRDs, but for those that get a dry run', async () => {
  const kettle = { apiVersion: 'example.com/v1', kind: 'Kettle' };
  expect((await addonsFor({})).owns(kettle)).toBe(true);
  expect((await addonsFor({ kinds: [{ kind: 'Kettle', dryRun: true }] })).owns(kettle)).toBe(false);
});

it("takes a program from its image's own registry", async () => {
  const { version, bundles } = addonSpec(await definitionWith({}));
  const image = { repository: 'tea/kettle', tag: 'v1.2.3', path: 'manager' };
  expect(version).toBe('v1.2.3');
  expect(bundles).toMatchObject([
    { publisher: 'https://images.example.com', onlyFrom: 'releases', files: [{ image }] },
  ]);
});

it('has the shape of the built-in add-ons', async () => {
  const own = await definitionWith({ webhooks: 'crd.yaml', args: [`--port=\${webhookPort}`] });
  for (const addon of [...ADDON_NAMES.map(builtIn), own]) {
    const { version, local } = addonSpec(addon);
    const variables = Object.fromEntries((local.ports ?? []).map((name) => [name, 8443]));
    for (const isolated of [true, false])
      expect(addonSchema.safeParse(addonSpec(addon, { version, isolated, variables })).error).toBeUndefined();
  }
});

it('cannot be named by the config', () => {
  expect(() => parseConfig('addons: [./addon.yaml]', 'docprobe.yaml')).toThrow(/`addons.*` is not valid/);
});

it('stands in the how-to as it is tested', () => {
  expect(readPackageFile('docs/how-to/operator.md').replace(/^ {3}/gm, '')).toContain(
    readFileSync(JOBSET_FILE, 'utf8'),
  );
});
