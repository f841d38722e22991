// The pages and repositories that the benchmark measures.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

const QUEUES_PER_PAGE = 20;

const fenced = (heading, object) => `## ${heading}\n\n\`\`\`yaml\n${stringify(object)}\`\`\`\n`;
const range = (length) => Array.from({ length }, (_, index) => index);

/** @param {[string, string][]} files */
function write(folder, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

function commit(folder) {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Add everything']]) {
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'ignore' });
  }
  return folder;
}

/** Pages with `count` different Queues. Every fourth omits memory, and so should fail. */
export function writeQueues(folder, count) {
  const block = (index) => {
    const resources = {
      cpu: { quota: index, limit: 1000 + index },
      gpu: { quota: 0, limit: 1 + (index % 4) },
      ...(index % 4 < 3 && { memory: { quota: 0, limit: -1 } }),
    };
    const metadata = { name: `team-${index}` };
    return fenced(`Team ${index}`, {
      apiVersion: 'scheduling.run.ai/v2',
      kind: 'Queue',
      metadata,
      spec: { resources },
    });
  };
  const page = (number) => range(QUEUES_PER_PAGE).map((offset) => block(number * QUEUES_PER_PAGE + offset));
  return write(
    folder,
    range(count / QUEUES_PER_PAGE).map((number) => [`teams-${number}.md`, page(number).join('\n')]),
  );
}

function deployment(name) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'nginx' }] } };
  const spec = { selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec };
}

function crd(index) {
  const fields = Object.fromEntries(range(10).map((field) => [`field${field}`, { type: 'string' }]));
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties: fields } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widget${index}s.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: `Widget${index}`, plural: `widget${index}s` },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

/** page.md, with one plain Deployment, and crds/, with CRDs of ten fields that it does not use. */
export function writeDeployment(folder, crds) {
  return write(folder, [
    ['page.md', fenced('Web', deployment('web'))],
    ...range(crds).map((index) => /** @type {[string, string]} */ ([`crds/${index}.yaml`, stringify(crd(index))])),
  ]);
}

/**
 * A repository of `count` committed files, in folders of 30, and one new YAML file that no page uses. Each folder has
 * 20 files of code, 5 manifests, and 5 pages that each apply one of those.
 */
export function writeRepository(folder, count) {
  const prose = 'Each release of the service is rolled out in the same way, one region after another.\n\n'.repeat(20);
  /** @returns {[string, string]} */
  const file = (index) => {
    const [place, slot] = [`part-${Math.floor(index / 900)}/topic-${Math.floor(index / 30)}`, index % 30];
    if (slot >= 10) return [`${place}/code-${slot}.go`, `package topic // ${index}\n`];
    if (slot >= 5) return [`${place}/app-${slot - 5}.yaml`, stringify(deployment(`app-${index}`))];
    const command = `\`\`\`sh\nkubectl apply -f app-${slot}.yaml\n\`\`\`\n`;
    return [`${place}/page-${slot}.md`, `${prose}${command}\n${fenced('Web', deployment(`web-${index}`))}`];
  };
  commit(write(folder, range(count).map(file)));
  return write(folder, [['part-0/topic-0/unrelated.yaml', stringify(deployment('unrelated'))]]);
}

/** A repository in which one CRD has changed. One page uses it, and `pages` others have a Deployment each. */
export function writeChangedCrd(folder, pages) {
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget0', metadata: { name: 'one' }, spec: { field0: 'a' } };
  write(folder, [
    ['docprobe.yaml', 'crds: [crds]\n'],
    ['crds/0.yaml', stringify(crd(0))],
    ['widget.md', fenced('Widget', widget)],
  ]);
  commit(
    write(
      folder,
      range(pages).map((index) => [`page-${index}.md`, fenced('Web', deployment(`web-${index}`))]),
    ),
  );
  return write(folder, [['crds/0.yaml', stringify(crd(0)).replace('field0', 'renamed')]]);
}

/** page.md, with `count` different commands. Each fifth starts a chain, in which the next two work on its object. */
export function writeCommands(folder, count) {
  const five = (index) => [
    `kubectl create configmap settings-${index} --from-literal=size=${index}`,
    `kubectl label configmap settings-${index} tier=web`,
    `kubectl get configmap settings-${index} -o yaml`,
    `kubectl create secret generic login-${index} --from-literal=user=u${index}`,
    `kubectl logs deployment/elsewhere-${index} --tail=${index}`,
  ];
  const blocks = range(count / 5)
    .flatMap(five)
    .map((command) => `\`\`\`sh\n${command}\n\`\`\`\n`);
  return write(folder, [['page.md', blocks.join('\n')]]);
}

/** `count` pages with one Deployment and 40 links each. Half of the links lead out of the site. */
export function writeLinkedPages(folder, count) {
  const link = (to, nth) => (nth % 2 ? `../part-${to % 20}/page-${to}.md` : `https://example.com/guide/${to}/`);
  const links = (index) => range(40).map((nth) => `See [the guide](${link((index + nth * 7) % count, nth)}) for more.`);
  const page = (index) => `${links(index).join('\n\n')}\n\n${fenced('Web', deployment(`web-${index}`))}`;
  return commit(
    write(
      folder,
      range(count).map((index) => [`docs/part-${index % 20}/page-${index}.md`, page(index)]),
    ),
  );
}

/** Two pages that apply the same `count` Deployments: local.md from the checkout, and remote.md from `origin`. */
export function writeRemoteFiles(folder, count, origin) {
  const names = range(count).map((index) => `app-${index}`);
  const page = (start) =>
    names.map((name) => `\`\`\`sh\nkubectl apply -f ${start}files/${name}.yaml\n\`\`\`\n`).join('\n');
  write(
    folder,
    names.map((name) => [`files/${name}.yaml`, stringify(deployment(name))]),
  );
  return write(folder, [
    ['docprobe.yaml', `pages: [remote.md]\nhosts: [${new URL(origin).hostname}]\n`],
    ['local.md', page('')],
    ['remote.md', page(`${origin}/`)],
  ]);
}
