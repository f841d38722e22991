import { readPackageFile } from '../runtime/package.js';

/** By program or add-on. */
export type Versions = Record<string, string | undefined>;

export const defaultVersions: {
  local: Record<'kubernetes' | 'etcd' | 'kwok', string>;
  k3s: Record<'k3s' | 'fakeGpuOperator', string>;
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
