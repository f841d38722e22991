import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import { EnvironmentError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { isBefore } from '../environment-data.js';
import type { Bundle, Source } from './bundles.js';
import { findOnPath } from './find-on-path.js';
import { runTool } from './run-tool.js';

/** No debug data and no inlining shorten the build by a third. A change here discards Go's build cache. */
export const GO_FLAGS = ['-gcflags=all=-dwarf=false -l', '-ldflags=-s -w'];

const findConda = (): string | undefined => findOnPath(['micromamba', 'mamba', 'conda']);
const findGo = (): string | undefined => findOnPath(['go']);

/** The most that a default program's go.mod asks for. An older Go would first download another, or refuse. */
const GO_VERSION = '1.26.3';

/** Whether this source can give every default program, with the tools as they stand. */
export async function canBuild(): Promise<boolean> {
  // conda-forge has etcd 3.4 for no other.
  if (process.platform !== 'linux' || process.arch !== 'x64') return false;
  const go = findGo();
  if (!go || !findConda()) return false;
  const { stdout } = await execa(go, ['env', 'GOVERSION'], { cwd: '/', env: { GOTOOLCHAIN: 'local' }, reject: false });
  return stdout.startsWith('go') && !isBefore(stdout, GO_VERSION);
}

export function isBuildable({ version, buildableBefore }: Bundle): boolean {
  return buildableBefore === undefined || isBefore(version, buildableBefore);
}

/** conda-forge for what it has, and Go's module proxy for the rest. */
export const packages: Source = {
  name: 'packages',
  check: (bundle) => void toolFor(bundle),

  async install(bundle, folder, task) {
    const tool = toolFor(bundle);
    if (bundle.conda) return fromConda(tool, bundle, folder, task);
    if (bundle.files.some((file) => file.folder)) return copyFolders(tool, bundle, folder, task);
    return build(tool, bundle, folder, task);
  },
};

function toolFor(bundle: Bundle): string {
  const otherwise = 'or use --source releases, or give the programs with --bin-dir.';
  if (!isBuildable(bundle)) {
    const message = `Go cannot install ${bundle.name} ${bundle.version}. Choose a version before ${bundle.buildableBefore}`;
    throw new EnvironmentError('NOT_BUILDABLE', `${message}, ${otherwise}`);
  }
  const [tool, howToGet] = bundle.conda
    ? [findConda(), 'micromamba, mamba or conda. Install one (https://mamba.readthedocs.io)']
    : [findGo(), `Go ${GO_VERSION} or later. Install it (https://go.dev/doc/install)`];
  if (tool) return tool;
  throw new EnvironmentError('TOOL_NOT_FOUND', `getting ${bundle.name} from packages needs ${howToGet}, ${otherwise}`);
}

async function fromConda(
  tool: string,
  { name, version, files, conda = [] }: Bundle,
  folder: string,
  task: Task,
): Promise<void> {
  const prefix = join(folder, 'prefix');
  const specs = conda.map((each) => `${each}==${version.slice(1)}`);
  const command = [tool, 'create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...specs];
  await runTool(`Installing ${name} ${version} from conda-forge`, command, folder, task);
  // The caller names a file that the package lacks.
  for (const file of files.filter((each) => existsSync(join(prefix, 'bin', each.name)))) {
    await copyFile(join(prefix, 'bin', file.name), join(folder, file.name));
  }
}

async function build(
  go: string,
  { name, version, files, module = '', buildMinutes, onlyFrom }: Bundle,
  folder: string,
  task: Task,
): Promise<void> {
  const cost = buildMinutes ? `takes about ${buildMinutes} minutes on two cores` : 'may take a minute';
  task.notice(
    `Building ${name} ${version} ${cost}.${onlyFrom ? '' : ' To download it instead, use --source releases.'}`,
  );
  const paths = files.map((file) => posix.join(module, file.package ?? ''));
  // A build that is killed leaves its scratch files, and in `folder` the next install removes them.
  const env = { CGO_ENABLED: '0', GOGC: '400', GOBIN: folder, GOTMPDIR: folder, GOOS: '', GOARCH: '', GOWORK: 'off' };
  const command = [go, 'install', '-v', ...GO_FLAGS, ...paths.map((path) => `${path}@${version}`)];
  await runTool(`Building ${name} ${version}`, command, folder, task, env);
  // Go names a program after its package, which may be just `cmd`.
  for (const [index, file] of files.entries()) {
    const built = join(folder, posix.basename(paths[index] ?? ''));
    if (existsSync(built)) await rename(built, join(folder, file.name));
  }
}

async function copyFolders(
  go: string,
  { name, version, files, module }: Bundle,
  folder: string,
  task: Task,
): Promise<void> {
  const command = [go, 'mod', 'download', '-json', `${module}@${version}`];
  const { Dir } = JSON.parse(await runTool(`Getting ${name} ${version}`, command, folder, task));
  for (const file of files) {
    const source = join(Dir, file.folder ?? '');
    if (!existsSync(source)) continue;
    await mkdir(join(folder, file.name));
    for (const each of file.members ?? (await readdir(source)).filter((entry) => entry.endsWith('.yaml'))) {
      // Not copyFile, which would keep the module cache's read-only mode.
      await writeFile(join(folder, file.name, each), await readFile(join(source, each)));
    }
  }
}
