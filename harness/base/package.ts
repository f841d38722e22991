import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Found through `imports`, since this code runs at several depths: as source, compiled, and bundled.
const ROOT = dirname(createRequire(import.meta.url).resolve('#package.json'));

/** The absolute path of a file that ships in this package. */
export const packagePath = (path: string): string => join(ROOT, path);

export const readPackageFile = (path: string): string => readFileSync(packagePath(path), 'utf8');

export const toolVersion: string = JSON.parse(readPackageFile('package.json')).version;
