import { InputError } from '../../../base/errors.js';
import { readPackageFile } from '../../../base/package.js';

/** A name in environments/releases.json, or the address of a registry that a user's own add-on names. */
export type Publisher = string;

interface ReleaseData {
  /** `mirror` names the variable that replaces the address. */
  publishers: Record<Publisher, { address: string; mirror: string }>;
  /** SHA-256 by path. A pin outranks any checksum file. */
  pinned: Record<string, string>;
}

const data: ReleaseData = JSON.parse(readPackageFile('environments/releases.json'));

const entryOf = (publisher: Publisher): { address: string; mirror: string } =>
  data.publishers[publisher] ??
  Object.values(data.publishers).find(({ address }) => address === publisher) ?? {
    address: publisher,
    mirror: 'DOCPROBE_REGISTRY_MIRROR',
  };

export const mirrorVariable = (publisher: Publisher): string => entryOf(publisher).mirror;
export const addressOf = (publisher: Publisher): string => entryOf(publisher).address;
export const pinnedHash = (path: string): string | undefined => data.pinned[path];

/** The publisher's address or its mirror's, ending in a slash. */
export function baseOf(publisher: Publisher): URL {
  const { address, mirror } = entryOf(publisher);
  const base = URL.parse((process.env[mirror] || address).replace(/\/*$/, '/'));
  if (base && /^https?:$/.test(base.protocol) && !base.username && !base.password) return base;
  // The value is not quoted, since it may hold a password.
  throw new InputError('MIRROR', `${mirror} must be an http or https address with no password, such as ${address}.`);
}
