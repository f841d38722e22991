import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { bundle, KAI_VERSION } from './bundles.js';

const kai = KAI_VERSION;
const KAI_MODULE = bundle('kai', kai).module;

/** KAI's source, in Go's module cache. */
async function kaiSourceFolder(): Promise<string> {
  const { stdout } = await execa('go', ['mod', 'download', '-json', `${KAI_MODULE}@${kai}`], { cwd: tmpdir() });
  return JSON.parse(stdout).Dir;
}

export const kaiChartFolder = async (): Promise<string> => join(await kaiSourceFolder(), 'deployments/kai-scheduler');
