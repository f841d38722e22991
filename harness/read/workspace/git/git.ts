import { spawnSync } from 'node:child_process';
import { codeOf, InputError } from '../../../base/errors.js';

/** Git's output, or undefined if it fails. */
export function tryGit(cwd: string, args: string[], input?: string): Buffer | undefined {
  // Its messages are matched below, so they must be in English.
  const env = { ...process.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
  const { error, status, stdout, stderr } = spawnSync('git', args, { cwd, env, input, maxBuffer: 2 ** 30 });
  if (codeOf(error) === 'ENOENT')
    throw new InputError('NO_GIT', `git is needed to tell which files of ${cwd} are the repository's. Install it.`);
  const [, refusal] = /^fatal: ((?:not a git repository|detected dubious ownership)[\s\S]*)/.exec(`${stderr}`) ?? [];
  if (refusal) {
    const said = refusal.replace(/\s+/g, ' ').trim();
    throw new InputError('NO_REPOSITORY', `docprobe needs a git work tree at ${cwd}, but git says: ${said}`);
  }
  return status === 0 ? stdout : undefined;
}

export function git(cwd: string, args: string[], input?: string): Buffer {
  const output = tryGit(cwd, args, input);
  if (!output) throw new InputError('GIT', `\`git ${args.join(' ')}\` failed. Run it in ${cwd} to see why.`);
  return output;
}

/** The fields of what a command prints with `-z`. */
export const fieldsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);
