import { InputError } from '../base/errors.js';
import { readPackageFile } from '../base/package.js';
import { isBefore } from './environment-data.js';

/** By program or add-on. */
export type Versions = Record<string, string | undefined>;

export const defaultVersions: {
  local: Record<'kubernetes' | 'etcd' | 'kwok', string>;
  k3s: Record<'k3s' | 'fakeGpuOperator' | 'kwok', string>;
  tools: Record<'helm', string>;
} = JSON.parse(readPackageFile('environments/versions.json'));

/** The defaults with the user's choices over them, each spelt as its default is: with a leading "v" or without. */
export function chooseVersions<T extends Record<string, string>>(defaults: T, chosen: Versions = {}): T {
  const entries = Object.entries(defaults).map(([name, pinned]) => [
    name,
    (chosen[name] ?? pinned).replace(/^v?/, pinned.startsWith('v') ? 'v' : ''),
  ]);
  return Object.fromEntries(entries);
}

const OLDEST_KUBERNETES = 'v1.34.0';

export function requireSupported(kubernetes: string): void {
  if (isBefore(kubernetes, OLDEST_KUBERNETES))
    throw new InputError(
      'VERSION',
      `docprobe cannot run Kubernetes ${kubernetes}. Choose ${OLDEST_KUBERNETES} or later.`,
    );
}

export const isSameVersion = (a: string, b: string): boolean => a.replace(/^v/, '') === b.replace(/^v/, '');

/** One version for each program, from places that may each give one. `where` names them in the error. */
export function oneVersionEach(given: [name: string, version: string | undefined][], where: string): Versions {
  const versions: Versions = {};
  for (const [name, version] of given) {
    if (version === undefined) continue;
    const earlier = versions[name] ?? version;
    if (!isSameVersion(earlier, version))
      throw new InputError('VERSION', `${where} give ${name} two versions, ${earlier} and ${version}. Keep one.`);
    versions[name] = earlier;
  }
  return versions;
}
