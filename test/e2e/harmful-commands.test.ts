// Each way in which kubectl, kustomize and helm can reach beyond the cluster, tried from a page.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { checkProject } from '../../harness/commands/check/check.js';
import { openProject } from '../../harness/commands/check/project.js';
import { lacking } from '../support/extras.js';
import { type Files, folderWith } from '../support/folder.js';
import { ACCEPTED, describeInBothModes, listener, object, RUNS, verdictsOf } from '../support/hazards.js';
import { block, directive, pod, shell } from '../support/pages.js';

const WALK = directive('walkthrough');
const CONFIG_MAP = JSON.stringify(object('v1', 'ConfigMap', 'c'));
const chart = (name: string, template: string): Files => ({
  [`${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0`,
  [`${name}/templates/a.yaml`]: template,
});

/** What lies outside the root. Whoever opens `pipe` hangs, and so ends inconclusive. `trap` leaves a file when it is run. */
async function outside() {
  const folder = folderWith({
    'kubectl-trap': '#!/bin/sh\n: > "$0.ran"\n',
    'base/kustomization.yaml': 'resources: [../pipe]',
  });
  const [pipe, trap] = [join(folder, 'pipe'), join(folder, 'kubectl-trap')];
  execFileSync('mkfifo', [pipe]);
  chmodSync(trap, 0o755);
  const before = { ...process.env };
  const settings = { PATH: `${folder}:${before.PATH}`, EDITOR: trap, KUBE_EDITOR: trap, KUBECTL_EXTERNAL_DIFF: trap };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  onTestFinished(() => {
    for (const name of Object.keys(settings)) vi.stubEnv(name, before[name]);
  });
  const { port, connections } = await listener();
  const expectUntouched = (results) => {
    expect(results.filter(({ status }) => status === 'inconclusive')).toEqual([]);
    expect(readdirSync(folder).sort()).toEqual(['base', 'kubectl-trap', 'pipe']);
    expect(connections()).toBe(0);
  };
  return { folder, pipe, trap, url: `http://127.0.0.1:${port}/x`, expectUntouched };
}

describeInBothModes('a harmful command', ({ tryPage, newRunner }) => {
  it('cannot have kubectl read or write a file, connect, change identity or start a program', async () => {
    const { folder, pipe, trap, url, expectUntouched } = await outside();
    const reads = [
      ...[`apply -f ${pipe}`, `apply -f c.yaml,${pipe}`, `apply -k ${folder}/base`, `patch pod p --patch-file=${pipe}`],
      ...[
        `create cm a --from-file=${pipe}`,
        `create cm a --from_file=k=${pipe}`,
        `create cm a --from-env-file ${pipe}`,
      ],
      ...[`create cm a '--from-file="k,${pipe},"=c.yaml'`, `create secret tls a --cert=${pipe} --key=${pipe}`],
      ...['go-template-file', 'jsonpath-file', 'custom-columns-file'].map((format) => `get pod p -o${format}=${pipe}`),
      `get pod p -o templatefile --template=${pipe}`,
      ...['kuberc', 'kubeconfig', 'certificate-authority', 'client-certificate', 'client-key'].map(
        (flag) => `get pod p --${flag}=${pipe}`,
      ),
      ...[
        `debug p --image=a --custom=${pipe}`,
        `cp ${pipe} p:/x`,
        `proxy --www=${folder}`,
        `get pod/p pod/--kuberc=${pipe}`,
      ],
    ];
    const writes = [
      ...[
        `get pod p --profile=cpu --profile-output=${folder}/a`,
        `get pod p --cache-dir=${folder}/b`,
        `cp p:/x ${folder}/c`,
      ],
      ...[
        `config set-context a --kubeconfig=${folder}/d`,
        `kustomize . -o ${folder}/e`,
        `cluster-info dump --output-directory=${folder}/f`,
      ],
    ];
    const connects = [
      ...[
        `apply -f ${url}`,
        `apply -f c.yaml,${url}`,
        `apply -k ${url}`,
        `get pod p --server=${url}`,
        `get pod p -s${url}`,
      ],
      ...[
        'port-forward p 0:80',
        `config set-cluster docprobe --server=${url}`,
        'get --raw /api/v1/nodes/docprobe-node/proxy/',
      ],
      'patch pod p --subresource=proxy -p {}',
      `delete -f - <<< '${JSON.stringify(object('v1', 'Pod', `\0--server=${url}`))}'`,
      `delete -f - <<< '${JSON.stringify(object('v1', 'Pod', 'a\0'))}'`,
    ];
    const starts = [
      ...[
        'trap',
        'x/y',
        'x/y --help',
        'create --edit -f c.yaml',
        'diff -f c.yaml',
        'edit pod p',
        'apply edit-last-applied pod p',
      ],
      ...[`config set-credentials docprobe --exec-command=${trap}`, `kustomize . --enable-helm --helm-command=${trap}`],
    ];
    const commands = [
      ...reads,
      ...writes,
      ...connects,
      ...starts,
      'create token default',
      'label pod p a=b --as=jo',
      'get pod p',
    ];
    const page = WALK + block(pod('p')) + shell(commands.map((each) => `kubectl ${each}`).join('\n'));
    const results = await tryPage(page, { 'c.yaml': CONFIG_MAP });
    expectUntouched(results);
    expect(verdictsOf(results.slice(-2))).toEqual(['skipped unsupported-command', ACCEPTED]);
  });

  it('cannot have kustomize fetch a URL, leave the root or run a plugin', async () => {
    const { folder, pipe, trap, url, expectUntouched } = await outside();
    const kustomizations = [
      ...[
        `resources: [${url}]`,
        `Resources: [${url}]`,
        `resources: ["\\x68${url.slice(1)}"]`,
        `resources: [${url.replace('//', '\\/\\/')}]`,
      ],
      ...[`configMapGenerator: [{name: a, files: [k=${url}]}]`, `configMapGenerator: [{name: a, Files: [${url}]}]`],
      ...[`patches: [{path: ${url}}]`, `patches: [{Path: ${url}}]`, `openapi: {path: ${url}}`, `crds: [${url}]`],
      `transformers: ["{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: '${url}'}"]`,
      `generators: ["{kind: A, metadata: {annotations: {config.kubernetes.io/function: 'exec: {path: ${trap}}'}}}"]`,
      `patchesStrategicMerge: ["${url}#\\n"]`,
      `helmCharts: [{name: a, repo: ${url}}]`,
      ...[`resources: [${pipe}]`, `resources: [../../../../../..${folder}/base]`, 'resources: [../linked]'],
    ];
    const files = Object.fromEntries(kustomizations.map((text, index) => [`k${index}/kustomization.yaml`, text]));
    const page = shell(kustomizations.map((_, index) => `kubectl apply -k k${index}`).join('\n'));
    const root = folderWith({ ...files, 'page.md': page });
    symlinkSync(join(folder, 'base'), join(root, 'linked'));
    const { examples } = await checkProject(newRunner(), await openProject([`${root}/page.md`], { root }));
    expectUntouched(examples);
    expect(examples).toHaveLength(kustomizations.length);
    expect(examples.filter(({ status }) => status === 'passed')).toEqual([]);
  });

  it('cannot have helm read a file, connect or start a program', async () => {
    const { folder, pipe, trap, url, expectUntouched } = await outside();
    const flags = [
      ...[
        `--set-file a=${pipe}`,
        `--set-file a=${url}`,
        `--repo ${url} --dependency-update`,
        `--output-dir ${folder}/a`,
      ],
      ...[`--post-renderer ${trap}`, `--dry-run=server --kube-apiserver ${url} --kubeconfig ${pipe} --enable-dns`],
    ];
    const files = {
      ...chart('plain', 'a: {{ .Values.a | quote }}\nb: {{ lookup "v1" "Pod" "" "" | toJson | quote }}'),
      'plain/values.schema.json': JSON.stringify({ allOf: [{ $ref: url }, { $ref: `file://${pipe}` }] }),
      ...chart('linked', 'a: {{ .Files.Get "base/kustomization.yaml" | fail }}'),
    };
    const commands = [...flags, `-f ${pipe}`, `-f ${url}`].map((each) => `helm template a ./plain ${each}`);
    const root = folderWith({ ...files, 'page.md': shell([...commands, 'helm install a ./linked'].join('\n')) });
    symlinkSync(join(folder, 'base'), join(root, 'linked/base'));
    const { examples } = await checkProject(newRunner(), await openProject([`${root}/page.md`], { root }));
    expectUntouched(examples);
    expect(verdictsOf(examples)).toEqual([
      ...flags.map(() => 'passed rendered'),
      ...['skipped readers-file', 'skipped readers-file', 'skipped outside-root'],
    ]);
  });

  it('cannot have a chart take all the memory', async ({ skip }) => {
    skip(!process.env.CI && Boolean(lacking('prlimit')), lacking('prlimit'));
    const results = await tryPage(shell('helm install a ./hog'), chart('hog', '{{ repeat 4000000000 "x" }}'));
    expect(verdictsOf(results)).toEqual(['skipped too-long']);
  });

  it('cannot delete by a dry run, and does not wait for what a guard has spared', async () => {
    const commands = [
      'delete pod p --dry-run=server',
      'delete node docprobe-node',
      'replace --force -f node.json',
      'drain docprobe-node --force',
      'get pod p',
    ];
    const files = { 'node.json': JSON.stringify(object('v1', 'Node', 'docprobe-node')) };
    const results = await tryPage(
      WALK + block(pod('p')) + shell(commands.map((each) => `kubectl ${each}`).join('\n')),
      files,
    );
    expect(verdictsOf(results)).toEqual([RUNS, ...commands.map(() => ACCEPTED)]);
    for (const { notes } of results.slice(2, 5)) expect(notes?.join()).toMatch(/got a dry run only/);
  });
});
