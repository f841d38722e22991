// From a user's add-on file to data such as the built-in add-ons have.
import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Fields } from '../../base/json.js';
import type { AddonSpec } from '../../cluster/addon-schema.js';
import { digestOf } from '../../cluster/addon-spec.js';
import type { AddonDefinition } from '../../cluster/cluster.js';
import { resolve as fillIn } from '../../cluster/environment-data.js';
import type { Bundle } from '../../cluster/programs/bundles.js';
import { type AddonFile, IMAGE_PATTERN, isChartOnly } from './schema.js';

type Unversioned = Omit<Bundle, 'version'>;

const variable = (name: string): string => `\${${name}}`;

/** `folder` is the one that holds the file. */
export function definitionOf(file: AddonFile, folder: string): AddonDefinition {
  const data = spellOut(file, folder);
  // With a digest in it, one name never means two add-ons, as on the two sides of a change.
  return { name: `${file.name}-${digestOf(data)}`, data };
}

function spellOut(file: AddonFile, folder: string): Fields {
  const { name, program = name, keepsToLoopback = false } = file;
  // It keeps this add-on's cache entries and ports apart from those of another with the same name.
  const id = digestOf([program, file.module, file.package, file.image, file.imagePath]);
  const [healthPort, webhookPort] = [`healthPort${id}`, `webhookPort${id}`];
  const variables = {
    healthPort: variable(healthPort),
    webhookPort: variable(webhookPort),
    certDir: 'k8s-webhook-server/serving-certs',
  };
  const given = { args: file.args ?? [], env: file.env, files: file.files };
  const { args, env, files } = fillIn(given, { isolated: true, byHand: false, variables }) as Fields;
  const { crds, webhooks, bundles: manifestBundles } = manifestsOf(file, folder);
  const bundles = [...(isChartOnly(file) ? [] : [programBundleOf(file, `${name}-${id}`)]), ...manifestBundles];

  const hasWebhooks = Boolean(webhooks ?? file.converts);
  const health = JSON.stringify(given).includes(variable('healthPort'))
    ? [{ port: variables.healthPort, path: '/readyz' }]
    : [];
  const part = {
    name,
    bundles: bundles.map((each) => each.name),
    files,
    processes: [{ name: `${name}-${id}`, program, args, env }],
    listens: [...health, ...(hasWebhooks ? [{ port: variables.webhookPort }] : [])],
  };
  const served = {
    manifests: webhooks,
    values: file.values,
    port: variables.webhookPort,
    caBundle: variable('caBundle'),
    converts: file.converts,
  };
  // Outside the namespaces, the API server may call nothing.
  const lacking = keepsToLoopback ? hasWebhooks && `the webhooks of ${name}` : `${name} itself`;
  return {
    title: name,
    version: file.version ?? IMAGE_PATTERN.exec(file.image ?? '')?.[3] ?? 'local',
    k3s: file.chart && chartOf(file, folder),
    kinds: [],
    own: { keepsToLoopback, kinds: file.kinds ?? [] },
    bundles,
    crds,
    values: file.values,
    local: {
      ports: [healthPort, webhookPort],
      apiServerMiB: 150,
      absent: lacking ? [{ when: { isolated: false }, use: `${lacking} (no user namespaces here)` }] : [],
      parts: isChartOnly(file)
        ? []
        : [
            { when: { isolated: true }, use: { ...part, webhooks: hasWebhooks ? served : undefined } },
            ...(keepsToLoopback ? [{ when: { isolated: false }, use: part }] : []),
          ],
    },
  };
}

function chartOf(
  { name, chart = '', values = {}, namespace, images = [] }: AddonFile,
  folder: string,
): AddonSpec['k3s'] {
  const release = name.toLowerCase().replace(/[^a-z\d]/g, '-');
  const source = { folder: resolve(folder, chart), publisher: '', repository: '' };
  return {
    chart: { ...source, name: release, namespace: namespace ?? `${release}-system`, values: [values], waits: true },
    images: images.map((image) => (isArchive(image) ? resolve(folder, image) : image)),
    ready: [],
  };
}

const isArchive = (image: string): boolean => /\.tar(?:\.\w+)?$/.test(image);

function programBundleOf(file: AddonFile, name: string): Unversioned {
  const { module, program = file.name, imagePath = '/manager' } = file;
  const [, registry, repository, tag] = IMAGE_PATTERN.exec(file.image ?? '') ?? [];
  const image = repository ? { repository, tag, path: imagePath.replace(/^\//, '') } : undefined;
  return {
    name,
    module,
    publisher: `https://${registry}`,
    onlyFrom: module && image ? undefined : module ? 'packages' : 'releases',
    files: [{ name: program, package: file.package, image }],
  };
}

/** Each is its own path where that exists, and else the name of a bundle's file. */
function manifestsOf(
  { name: addon, module, crds, webhooks }: AddonFile,
  folder: string,
): { crds: string[]; webhooks?: string; bundles: Unversioned[] } {
  const bundles: Unversioned[] = [];
  const locate = (path: string, place: { folder: string; members?: string[] }): string => {
    if (existsSync(resolve(folder, path))) return resolve(folder, path);
    const name = `${addon}-manifests-${digestOf([module, path])}`;
    bundles.push({ name, module, publisher: '', onlyFrom: 'packages', files: [{ name, ...place }] });
    return name;
  };
  return {
    crds: [crds].flat().map((each) => locate(each, { folder: each })),
    webhooks: webhooks && locate(webhooks, { folder: posix.dirname(webhooks), members: [posix.basename(webhooks)] }),
    bundles,
  };
}
