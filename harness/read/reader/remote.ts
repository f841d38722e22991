// A manifest or a chart that a page names by its URL.
import type { Skip } from '../../model/result/fault.js';

/** What the lock found at a URL. An install is a manifest with CRDs. */
export type RemoteFile =
  { is: 'text'; text: string } | { is: 'chart'; files: Record<string, Uint8Array> } | { is: 'install' | 'absent' };

/** Names that stand for the reader's own host. */
const RESERVED = /(?:^|\.)(?:example(?:\.(?:com|org|net))?|invalid|test|local)$/;

export function isFetchable(reference: string): boolean {
  const url = URL.parse(reference);
  return (
    url !== null && /^https?:$/.test(url.protocol) && !RESERVED.test(url.hostname) && !/[$<>{}*]|\.\.\./.test(reference)
  );
}

/** Its subject is the site, or the repository, that the URL is in. */
export function unpinned(url: string): Skip {
  const subject = /^.*?\/\/(?:(?:raw\.)?git\w+\.com\/[^/]+\/)?[^/]*/.exec(url)?.[0];
  return { code: 'remote-file', message: `${url} is a URL that no lock pins`, subject };
}
