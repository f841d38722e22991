import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { EnvironmentError, messageOf } from '../runtime/errors.js';

/** Writes a file whole or not at all. A link to it stays a link, and its mode and owner are kept. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  requireReplaceable(path);
  writing(path, () => writeFileAtomic.sync(path, Buffer.from(content)));
}

/** A rename would replace even a read-only file, so its mode is checked beforehand. */
export function requireReplaceable(path: string): void {
  if (!existsSync(path)) return;
  writing(path, () => {
    for (const each of [path, dirname(realpathSync(path))]) accessSync(each, constants.W_OK);
  });
}

function writing(path: string, write: () => void): void {
  try {
    write();
  } catch (cause) {
    throw new EnvironmentError('WRITE', `cannot write ${path}: ${messageOf(cause)}. Make room or grant access there.`, {
      cause,
    });
  }
}
