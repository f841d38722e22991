import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a file whole or not at all. What is at `path` is replaced, and never followed. A file keeps its mode and owner. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const old = lstatSync(path, { throwIfNoEntry: false });
  const draft = join(dirname(path), `.docprobe-${randomUUID()}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    // write-file-atomic is not used, since it renames a draft that a full disk has cut short.
    writeFileSync(draft, content, { flag: 'wx', mode: old?.isFile() ? 0o600 : undefined });
    if (old?.isFile()) chmodSync(draft, old.mode);
    if (old?.isFile() && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
