import { execa, type Options } from 'execa';
import { packagePath } from '../../harness/base/package.js';

export const CLI = packagePath('dist/cli.js');

/** Runs the built command in `cwd`. It resolves whatever the exit code. */
export function docprobe(cwd: string, args: string[], options: Pick<Options, 'env' | 'input'> = {}) {
  // A test must not write to the summary of the CI job that runs it.
  const env = { GITHUB_STEP_SUMMARY: undefined, FORCE_COLOR: undefined, ...options.env };
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, input: options.input, env });
}
