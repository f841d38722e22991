// Where a bundle's files are in the cache.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, PROGRAMS } from '../../base/cache.js';
import type { Bundle, BundleFile } from './bundles.js';

export function cachedFolder({ name, version }: Pick<Bundle, 'name' | 'version'>): string {
  return join(cacheFolder(), PROGRAMS, `${name}-${version}`);
}

export function isCached(bundle: Bundle): boolean {
  return bundle.files.every((file) => existsSync(join(cachedFolder(bundle), fileNameOf(file))));
}

export function fileNameOf({ name, folder }: BundleFile): string {
  return process.platform === 'win32' && !folder ? `${name}.exe` : name;
}
