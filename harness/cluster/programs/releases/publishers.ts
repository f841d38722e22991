import { InputError } from '../../../runtime/errors.js';
import { readPackageFile } from '../../../runtime/package.js';

export type Publisher = 'kubernetes' | 'github' | 'helm' | 'ghcr' | 'kubernetes-images' | 'quay';

interface ReleaseData {
  /** `mirror` names the variable that replaces the address. */
  publishers: Record<Publisher, { address: string; mirror: string }>;
  /** SHA-256 by path. A pin outranks any checksum file. */
  pinned: Record<string, string>;
}

const data: ReleaseData = JSON.parse(readPackageFile('environments/releases.json'));

export const mirrorVariable = (publisher: Publisher): string => data.publishers[publisher].mirror;
export const addressOf = (publisher: Publisher): string => data.publishers[publisher].address;
export const pinnedHash = (path: string): string | undefined => data.pinned[path];

/** The publisher's address or its mirror's, ending in a slash. */
export function baseOf(publisher: Publisher): URL {
  const { address, mirror } = data.publishers[publisher];
  const base = URL.parse((process.env[mirror] || address).replace(/\/*$/, '/'));
  if (base && /^https?:$/.test(base.protocol) && !base.username && !base.password) return base;
  // The value is not quoted, since it may hold a password.
  throw new InputError('MIRROR', `${mirror} must be an http or https address with no password, such as ${address}.`);
}
