import { readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { unzipSync } from 'fflate';
import { extract, ReadEntry } from 'tar';
import { EnvironmentError, messageOf } from '../../../base/errors.js';

/** The name under which to save the file at `path` in an archive, or undefined to leave it. */
export type Choose = (path: string) => string | undefined;

/**
 * Saves the chosen regular files of a tar or zip archive in `folder`, and resolves to their names.
 * Nothing is written under a path from the archive, and no link is made. `label` names the archive in errors.
 */
export async function unpack(archive: string, label: string, folder: string, choose: Choose): Promise<string[]> {
  const saved: string[] = [];
  let escaping: string | undefined;
  const consider: Choose = (path) => {
    if (path.split(/[/\\]/).includes('..')) escaping ??= path;
    const name = escaping ? undefined : choose(posix.join('/', path).slice(1));
    if (name) saved.push(name);
    return name;
  };
  try {
    await (archive.endsWith('.zip') ? unzip : untar)(archive, folder, consider);
  } catch (cause) {
    // A full disk is not the archive's fault.
    if (cause instanceof Error && 'syscall' in cause) throw cause;
    throw new EnvironmentError('ARCHIVE', `cannot unpack ${label}: ${messageOf(cause)}`, { cause });
  }
  if (!escaping) return saved;
  throw new EnvironmentError('ARCHIVE', `${label} has a path that leaves its folder: ${JSON.stringify(escaping)}`);
}

function untar(file: string, cwd: string, choose: Choose): Promise<void> {
  const filter = (path: string, entry: unknown): boolean => {
    if (!(entry instanceof ReadEntry) || entry.type !== 'File') return false;
    const name = choose(path);
    if (name) Object.assign(entry, { path: name, mode: 0o644 });
    return name !== undefined;
  };
  return extract({ file, cwd, filter, strict: true, preserveOwner: false, noMtime: true });
}

async function unzip(file: string, folder: string, choose: Choose): Promise<void> {
  const names = new Map<string, string | undefined>();
  const filter = ({ name }: { name: string }): boolean => names.set(name, choose(name)).get(name) !== undefined;
  for (const [path, bytes] of Object.entries(unzipSync(await readFile(file), { filter }))) {
    await writeFile(join(folder, names.get(path) ?? ''), bytes);
  }
}
