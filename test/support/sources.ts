import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../harness/base/package.js';

/** Holds npm to what its cache has from this checkout's own `npm ci`, so that no test contacts a registry. */
export const OFFLINE = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };

const FOLDERS = ['action', 'environments', 'harness', 'schemas', 'scripts'];
const FILES = ['.gitignore', '.npmrc', 'LICENSE', 'package.json', 'package-lock.json', 'tsconfig.json'];

/** Copies what docprobe is built from, with nothing installed or built. */
export function copySources(folder: string): void {
  for (const path of [...FOLDERS, ...FILES].filter((each) => existsSync(packagePath(each)))) {
    cpSync(packagePath(path), join(folder, path), { recursive: true });
  }
}
