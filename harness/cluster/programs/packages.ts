import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { EnvironmentError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { isBefore } from '../environment-data.js';
import type { Bundle, Source } from './bundles.js';
import { findOnPath } from './find-on-path.js';
import { build, copyFolders } from './go.js';
import { runTool } from './run-tool.js';

const findConda = (): string | undefined => findOnPath(['micromamba', 'mamba', 'conda']);
const findGo = (): string | undefined => findOnPath(['go']);

/** The most that a default program's go.mod asks for. An older Go would first download another, or refuse. */
const GO_VERSION = '1.26.8';

/** Whether this source can give every default program, with the tools as they stand. */
export async function canBuild(): Promise<boolean> {
  // conda-forge has etcd 3.4 for no other.
  if (process.platform !== 'linux' || process.arch !== 'x64') return false;
  const go = findGo();
  if (!go || !findConda()) return false;
  const { stdout } = await execa(go, ['env', 'GOVERSION'], { cwd: '/', env: { GOTOOLCHAIN: 'local' }, reject: false });
  return stdout.startsWith('go') && !isBefore(stdout, GO_VERSION);
}

/** conda-forge for what it has, and Go's module proxy for the rest. */
export const packages: Source = {
  name: 'packages',
  check: (bundle) => void toolsFor(bundle),
  async install(bundle, folder, task) {
    const { conda, go } = toolsFor(bundle);
    try {
      if (conda) return await fromConda(conda, bundle, folder, task);
    } catch (error) {
      if (!go || !(error instanceof EnvironmentError)) throw error;
    }
    if (go) await (bundle.files.some((file) => file.folder) ? copyFolders : build)(go, bundle, folder, task);
  },
};

function toolsFor(bundle: Bundle): { conda?: string; go?: string } {
  const tools = { conda: bundle.conda && findConda(), go: bundle.module && findGo() };
  if (tools.conda || tools.go) return tools;
  const howToGet = bundle.module
    ? `Go ${GO_VERSION} or later. Install it (https://go.dev/doc/install)`
    : 'micromamba, mamba or conda. Install one (https://mamba.readthedocs.io)';
  const otherwise = 'or use --source releases, or give the programs with --bin-dir.';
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
