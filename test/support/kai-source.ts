import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { cacheFolder } from '../../harness/base/cache.js';
import { GO_FLAGS } from '../../harness/cluster/programs/packages.js';
import { bundle, KAI_VERSION } from './bundles.js';

const kai = KAI_VERSION;
const KAI_MODULE = bundle('kai', kai).module;

/** KAI's source, in Go's module cache. */
async function kaiSourceFolder(): Promise<string> {
  const { stdout } = await execa('go', ['mod', 'download', '-json', `${KAI_MODULE}@${kai}`], { cwd: tmpdir() });
  return JSON.parse(stdout).Dir;
}

export const kaiChartFolder = async (): Promise<string> => join(await kaiSourceFolder(), 'deployments/kai-scheduler');

/** KAI's real operator. With the flags of the other programs, it takes seconds to build once they are built. */
export async function kaiOperator(): Promise<string> {
  const folder = join(cacheFolder(), 'tests', `kai-${kai}`);
  if (!existsSync(join(folder, 'operator'))) {
    const env = { CGO_ENABLED: '0', GOGC: '400', GOBIN: folder };
    await execa('go', ['install', ...GO_FLAGS, `${KAI_MODULE}/cmd/operator@${kai}`], { cwd: tmpdir(), env });
  }
  return join(folder, 'operator');
}
