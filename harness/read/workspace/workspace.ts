import { posix } from 'node:path';
import { InputError } from '../../base/errors.js';
import { decode } from './encoding.js';

export interface FolderEntry {
  name: string;
  type: 'file' | 'folder' | 'link';
}

/** Where a path leads. */
export interface Resolved {
  /** The path with every link followed. */
  real: string;
  /** The links that were followed on the way. */
  links: string[];
  /** Undefined when nothing is there. */
  type?: 'file' | 'folder';
}

/**
 * The files under one root. Paths are POSIX and relative to it. Each method throws `Unreadable` for a path that leads
 * out of the root.
 */
export interface Workspace {
  resolve(path: string): Resolved;
  /** Undefined when there is no such file. */
  read(path: string, maxBytes: number): Uint8Array | undefined;
  /** Undefined when there is no such folder. */
  list(folder: string): FolderEntry[] | undefined;
}

export class Unreadable extends InputError {
  static outside(path: string): Unreadable {
    return new Unreadable('OUTSIDE_ROOT', `${path} is outside the root, so it is not read. Move it, or set --root.`);
  }

  static withheld(path: string, why: string): Unreadable {
    return new Unreadable('WITHHELD', `${path} is not read, since ${why}. Add it to git, or name it in the command.`);
  }

  static tooLarge(path: string, maxBytes: number): Unreadable {
    return new Unreadable(
      'TOO_LARGE',
      `${path} is larger than the limit of ${maxBytes / 2 ** 20} MB. Split or exclude it.`,
    );
  }
}

/** Nearly every path is one, and a large repository has too many to tidy each. */
const PLAIN_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;

/** `path` tidied, or undefined if it leaves the root. */
export function inside(path: string): string | undefined {
  if (PLAIN_PATH.test(path)) return path;
  const tidy = posix.normalize(path).replace(/(.)\/$/, '$1');
  return /^(\/|\.\.(\/|$))/.test(tidy) || tidy.includes('\0') ? undefined : tidy;
}

/** The folders that hold `path`, from the nearest up to the root. */
export function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export const isWithin = (path: string, folder: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

/** What is at `path`. A path that leads out of the root, or to what is withheld, holds nothing. */
export function typeAt(workspace: Workspace, path: string): Resolved['type'] {
  try {
    return workspace.resolve(path).type;
  } catch (error) {
    if (error instanceof Unreadable && ['OUTSIDE_ROOT', 'WITHHELD'].includes(error.code)) return undefined;
    throw error;
  }
}

/** A file's text with LF line ends, however it was saved. */
export function readText(workspace: Workspace, path: string, maxBytes: number): string | undefined {
  const bytes = workspace.read(path, maxBytes);
  if (!bytes) return undefined;
  const text = decode(bytes);
  if (text.includes('\0'))
    throw new Unreadable(
      'BINARY',
      `${path} has NUL bytes: it is UTF-16 with no byte order mark, or not text. Save it as UTF-8, or exclude it.`,
    );
  return text.replace(/\r\n?/g, '\n');
}

/** `base` with some files replaced or added. `files` is by real path, so that every link to a file sees its edit. */
export function overlay(base: Workspace, files: ReadonlyMap<string, Uint8Array>): Workspace {
  return {
    resolve(path) {
      const resolved = base.resolve(path);
      return files.has(resolved.real) ? { ...resolved, type: 'file' } : resolved;
    },
    read(path, maxBytes) {
      const bytes = files.size > 0 ? files.get(base.resolve(path).real) : undefined;
      if (bytes && bytes.length > maxBytes) throw Unreadable.tooLarge(path, maxBytes);
      return bytes ?? base.read(path, maxBytes);
    },
    list: (folder) => base.list(folder),
  };
}
