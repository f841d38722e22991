import { existsSync, lstatSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EnvironmentError, InputError } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import type { SOURCE_NAMES } from '../names.js';
import type { Versions } from '../versions.js';
import type { Bundle, BundleFile } from './bundles.js';
import { cachedFolder, fileNameOf, isCached } from './cached.js';
import { findOnPath } from './find-on-path.js';
import { ProgramError } from './program-error.js';

export interface ProgramOptions {
  source?: (typeof SOURCE_NAMES)[number];
  /** Whether nothing may be downloaded or built. */
  offline?: boolean;
  /** A folder of programs to use before any other. */
  binDir?: string;
  versions?: Versions;
}

/** The path of each program, or folder of manifests, by name. */
export type Programs = Record<string, string>;

/** The files of the bundles: from --bin-dir, else the cache, which is filled from a source. */
export async function getPrograms(bundles: Bundle[], options: ProgramOptions, task: Task): Promise<Programs> {
  const paths: Programs = {};
  const missing = new Set<Bundle>();
  for (const bundle of bundles) {
    for (const file of bundle.files) {
      const given = findGiven(file, options);
      paths[file.name] = given ?? join(cachedFolder(bundle), fileNameOf(file));
      if (!given && !isCached(bundle)) missing.add(bundle);
    }
  }
  if (missing.size > 0) {
    const names = [...missing].map(({ name }) => name).join(', ');
    if (options.offline)
      throw new ProgramError('OFFLINE', `the cache lacks ${names}. Run \`docprobe setup\` without --offline.`);
    const { installBundles } = await import('./install.js');
    await installBundles([...missing], options.source ?? 'auto', task).catch((cause) => {
      throw cause instanceof EnvironmentError ? new ProgramError(cause.code, cause.message, { cause }) : cause;
    });
  }
  return paths;
}

/** The file's path in --bin-dir, if it is there. */
export function findGiven(file: BundleFile, options: ProgramOptions): string | undefined {
  if (options.binDir === undefined) return undefined;
  const binDir = resolve(options.binDir);
  if (!existsSync(binDir) || !statSync(binDir).isDirectory()) {
    throw new InputError('BIN_DIR', `--bin-dir ${binDir} is not a folder. Give the folder that holds the programs.`);
  }
  const path = join(binDir, fileNameOf(file));
  if (!existsSync(path)) {
    // Taking the cache's instead would give verdicts from a program that the user did not choose.
    if (isLink(path)) throw new InputError('BIN_DIR', `${path} is a link to nothing. Mend it or remove it.`);
    return undefined;
  }
  if (statSync(path).isFile() && !findOnPath([path]))
    throw new InputError('BIN_DIR', `${path} cannot be run. Try: chmod +x ${path}`);
  return path;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
