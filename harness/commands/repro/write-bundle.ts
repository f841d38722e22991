import { chmodSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { create } from 'tar';
import { DocprobeError, EnvironmentError, InputError, messageOf } from '../../base/errors.js';
import { destinationOf, writeUserFile } from '../../read/workspace/write-file.js';

const DEFAULT_FOLDER = 'docprobe-repro';

const archiveOf = (folder: string): string => `${folder}.tar.gz`;

/** A link to nothing takes its name too. */
const isTaken = (folder: string): boolean =>
  [folder, archiveOf(folder)].some((path) => lstatSync(path, { throwIfNoEntry: false }));

/** A folder for a bundle that overwrites nothing. */
export function bundleFolder(root: string, given: string | undefined): string {
  const folder = given?.replace(/(.)[/\\]+$/, '$1');
  if (folder && isTaken(folder)) throw new InputError('BUNDLE', `${folder} or its archive exists. Give a new name.`);
  let free = folder ?? DEFAULT_FOLDER;
  for (let number = 2; isTaken(free); number++) free = `${DEFAULT_FOLDER}-${number}`;
  destinationOf(root, archiveOf(free));
  return free;
}

/** Writes the folder, and an archive of it to attach: both or neither. */
export function writeBundle(
  root: string,
  given: string | undefined,
  files: Map<string, string>,
): { folder: string; archive: string } {
  const folder = bundleFolder(root, given);
  const archive = archiveOf(folder);
  try {
    // Only one run can make the folder. Another goes on to the next name.
    if (mkdirSync(folder, { recursive: true }) === undefined) return writeBundle(root, given, files);
  } catch (cause) {
    throw cause instanceof InputError ? cause : unwritable(folder, cause);
  }
  try {
    for (const [path, text] of files) writeUserFile(root, join(folder, path), text);
    chmodSync(join(folder, 'repro.sh'), 0o755);
    // Portable leaves out the user's name.
    const pack = create({ sync: true, gzip: true, portable: true, cwd: dirname(resolve(folder)) }, [
      basename(folder).replace(/^@/, './@'),
    ]);
    writeUserFile(root, archive, pack.read() ?? '');
    return { folder, archive };
  } catch (cause) {
    rmSync(folder, { recursive: true, force: true });
    throw cause instanceof DocprobeError ? cause : unwritable(folder, cause);
  }
}

const unwritable = (folder: string, cause: unknown): EnvironmentError =>
  new EnvironmentError('BUNDLE', `cannot write ${folder}: ${messageOf(cause)}. Try --bundle DIR.`, { cause });
