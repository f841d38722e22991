// Gets programs and manifests from Go modules.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Task } from '../../base/task.js';
import { type Bundle, KUBERNETES_MODULE } from './bundles.js';
import { runTool } from './run-tool.js';

/** Debug data only lengthens a build. Inlining does too, but without it the API server needs 40% more CPU. */
const COMPILER_FLAGS = '-gcflags=all=-dwarf=false';

interface GoMod {
  Replace?: { Old: { Path: string }; New: { Version?: string } }[];
  Tool?: { Path: string }[];
}

async function download(go: string, { name, version, module }: Bundle, folder: string, task: Task): Promise<string> {
  const command = [go, 'mod', 'download', '-json', `${module}@${version}`];
  return JSON.parse(await runTool(`Getting ${name} ${version}`, command, folder, task)).Dir;
}

/** Not copyFile, which would keep the module cache's read-only mode. */
const copy = async (from: string, to: string): Promise<void> => writeFile(to, await readFile(from));

/** `go install` refuses a module with `replace` lines. So a copy of its go.mod, under another name, requires it. */
export async function build(go: string, bundle: Bundle, folder: string, task: Task): Promise<void> {
  const { name, version, files, module = '', buildMinutes, onlyFrom } = bundle;
  const cost = buildMinutes ? `takes about ${buildMinutes} minutes on two cores` : 'may take a minute';
  const otherwise = onlyFrom ? '' : ' To download it instead, use --source releases.';
  task.notice(`Building ${name} ${version} ${cost}.${otherwise}`);
  const source = await download(go, bundle, folder, task);
  for (const file of ['go.mod', 'go.sum'].filter((each) => existsSync(join(source, each))))
    await copy(join(source, file), join(folder, file));
  // A build that is killed leaves its scratch files, and in `folder` the next install removes them.
  const env = { CGO_ENABLED: '0', GOGC: '400', GOTMPDIR: folder, GOOS: '', GOARCH: '', GOWORK: 'off' };
  const run = (...args: string[]): Promise<string> =>
    runTool(`Building ${name} ${version}`, [go, ...args], folder, task, env);
  const edits = editsOf(JSON.parse(await run('mod', 'edit', '-json')), bundle);
  await run('mod', 'edit', '-module=docprobe.invalid/build', `-require=${module}@${version}`, ...edits);
  const paths = files.map((file) => posix.join(module, file.package ?? ''));
  await run('build', '-v', '-mod=mod', '-o=built/', COMPILER_FLAGS, `-ldflags=-s -w ${stampsOf(bundle)}`, ...paths);
  // Go names a program after its package, which may be just `cmd`, less a major version.
  for (const [index, file] of files.entries()) {
    const built = join(folder, 'built', posix.basename(paths[index]?.replace(/\/v\d+$/, '') ?? ''));
    if (existsSync(built)) await rename(built, join(folder, file.name));
  }
}

/** A module's download lacks its nested modules. Those of Kubernetes v1.N are published as v0.N. */
function editsOf({ Replace, Tool }: GoMod, { module, version }: Bundle): string[] {
  const nested = (Replace ?? []).filter(({ New }) => !New.Version).map(({ Old }) => Old.Path);
  return [
    ...nested.map((path) =>
      module === KUBERNETES_MODULE
        ? `-replace=${path}=${path}@${version.replace('v1.', 'v0.')}`
        : `-dropreplace=${path}`,
    ),
    ...(Tool ?? []).map(({ Path }) => `-droptool=${Path}`),
  ];
}

/** Kubernetes chooses its features by the version that is linked in. */
function stampsOf({ module, version }: Bundle): string {
  if (module !== KUBERNETES_MODULE) return '';
  const [gitMajor, gitMinor] = version.slice(1).split('.');
  return ['k8s.io/component-base/version', 'k8s.io/client-go/pkg/version']
    .flatMap((each) =>
      Object.entries({ gitVersion: version, gitMajor, gitMinor }).map(([key, value]) => `-X ${each}.${key}=${value}`),
    )
    .join(' ');
}

export async function copyFolders(go: string, bundle: Bundle, folder: string, task: Task): Promise<void> {
  const root = await download(go, bundle, folder, task);
  for (const file of bundle.files) {
    const source = join(root, file.folder ?? '');
    if (!existsSync(source)) continue;
    await mkdir(join(folder, file.name));
    for (const each of file.members ?? (await readdir(source)).filter((entry) => entry.endsWith('.yaml')))
      await copy(join(source, each), join(folder, file.name, each));
  }
}
