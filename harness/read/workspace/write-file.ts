// The one way in which docprobe writes a file of the user's.
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { EnvironmentError, InputError, messageOf } from '../../base/errors.js';
import { writeWhole } from '../../base/write-whole.js';
import { diskWorkspace, pathFrom } from './disk.js';
import { workTreeOf } from './root.js';

/** These are written as they come. Behind one there may be a file that the shell has open. */
const STREAM = /^\/dev\/(?:std(?:out|err)|fd\/\d+)$/;

const isStream = (path: string): boolean => {
  const found = statSync(path, { throwIfNoEntry: false });
  return STREAM.test(path) || (found !== undefined && !found.isFile() && !found.isDirectory());
};

/** Writes the file whole or not at all. A link that stays in its checkout stays a link. */
export function writeUserFile(root: string, path: string, content: string | Uint8Array): void {
  const real = destinationOf(root, path);
  try {
    if (isStream(path)) appendFileSync(path, content);
    else writeWhole(real, content);
  } catch (cause) {
    throw new EnvironmentError('WRITE', `cannot write ${path}: ${messageOf(cause)}. Make room or grant access there.`, {
      cause,
    });
  }
}

/** The real path that a write to `path` would replace. Throws if it must not, or could not, be written. */
export function destinationOf(root: string, path: string): string {
  try {
    const real = followed(root, resolve(path));
    if (!isStream(path)) requireAccess(real);
    return real;
  } catch (cause) {
    throw new InputError('OUTPUT', `cannot write ${path}: ${messageOf(cause)}. Choose another path.`, { cause });
  }
}

/** A link in a checkout may be a stranger's, so it is followed only as far as a page's would be. */
function followed(root: string, path: string): string {
  if (dirname(path) === path) return path;
  const here = join(followed(root, dirname(path)), basename(path));
  if (!lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink()) return here;
  const checkout = pathFrom(root, here) === undefined ? workTreeOf(dirname(here)) : root;
  if (checkout === undefined) return existsSync(here) && !isStream(here) ? realpathSync(here) : here;
  try {
    return join(checkout, diskWorkspace(checkout).resolve(pathFrom(checkout, here) ?? '.').real);
  } catch (cause) {
    throw new Error(`${basename(here)} is a link that leads out of the root`, { cause });
  }
}

/** A rename would replace even a read-only file, so its mode is checked too. */
function requireAccess(real: string): void {
  const found = statSync(real, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new Error('it is a folder');
  if (found) accessSync(real, constants.W_OK);
  let folder = dirname(real);
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(folder, constants.W_OK);
}

/** Runs `update`, which reads the file and writes it, while no other run does the same. */
export async function whileLocked(root: string, path: string, update: () => Promise<void>): Promise<void> {
  const real = destinationOf(root, path);
  mkdirSync(dirname(real), { recursive: true });
  const { lock } = await import('proper-lockfile');
  const retries = { retries: 300, minTimeout: 20, maxTimeout: 100 };
  const release = await lock(real, { realpath: false, retries }).catch((cause) => {
    throw new EnvironmentError('WRITE', `cannot lock ${path}: ${messageOf(cause)}. Wait for the other run.`, { cause });
  });
  await update().finally(release);
}
