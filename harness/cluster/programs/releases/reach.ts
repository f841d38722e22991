// Which addresses a stranger's text may lead to.
import { type LookupAddress, lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { isLoopback } from './loopback.js';

const isPublic = (address: string): boolean => ipaddr.process(address).range() === 'unicast';

/** Why `url` may not be asked, going by its text. `hosts` are those that the user vouches for. */
export function whyOutOfReach(url: URL, hosts: string[]): string | undefined {
  if (url.username || url.password) return 'it holds a credential';
  if (!['https:', 'http:'].includes(url.protocol)) return 'it is not an HTTP address';
  if (hosts.includes(url.hostname)) return undefined;
  const literal = url.hostname.replace(/^\[|\]$/g, '');
  if (isLoopback(url) || (ipaddr.isValid(literal) && !isPublic(literal))) return notPublic(url.hostname);
  return url.protocol === 'https:' ? undefined : `it is not HTTPS, and \`hosts\` does not name ${url.hostname}`;
}

const notPublic = (host: string): string => `${host} is not a public address, and \`hosts\` does not name it`;

/** The socket's own look-up is checked, since a name may give another address each time that it is asked. */
export const publicLookup: LookupFunction = (hostname, options, callback) =>
  lookup(hostname, { ...options, all: true }, (error, found: LookupAddress[]) => {
    if (error) return callback(error, []);
    if (!found.every(({ address }) => isPublic(address))) return callback(new Error(notPublic(hostname)), []);
    return options.all ? callback(null, found) : callback(null, found[0]?.address ?? '', found[0]?.family);
  });
