import { join } from 'node:path';
import { EnvironmentError, InputError, messageOf } from '../../base/errors.js';
import { LIMITS } from '../../model/source/limits.js';
import { diskWorkspace } from '../../read/workspace/disk.js';
import { destinationOf, writeUserFile } from '../../read/workspace/write-file.js';
import type { Fixed } from './fix.js';

/** Writes all the edits or none. None is written if any of their files is no longer what was tried. */
export function writeFixes(root: string, files: Fixed['files']): void {
  const disk = diskWorkspace(root);
  for (const [path, { before }] of files) {
    const now = disk.read(path, LIMITS.fileBytes);
    if (now && Buffer.compare(now, before) === 0) continue;
    throw new InputError('CHANGED', `${path} changed while it was being tried, so nothing was written. Run fix again.`);
  }
  const written: Fixed['files'] = new Map();
  try {
    for (const path of files.keys()) destinationOf(root, join(root, path));
    for (const [path, edit] of files) {
      writeUserFile(root, join(root, path), edit.after);
      written.set(path, edit);
    }
  } catch (cause) {
    const stuck = [...written].flatMap(([path, { before }]) => (restores(root, path, before) ? [] : [path]));
    const state =
      stuck.length > 0 ? `These could not be put back, and are edited: ${stuck.join(', ')}.` : 'No file was edited.';
    throw new EnvironmentError('WRITE', `${messageOf(cause)} ${state}`, { cause });
  }
}

function restores(root: string, path: string, content: Uint8Array): boolean {
  try {
    writeUserFile(root, join(root, path), content);
    return true;
  } catch {
    return false;
  }
}
