// A manifest or a chart that a page names by its URL.
import type { Skip } from '../../model/result/fault.js';
import type { Workspace } from '../workspace/workspace.js';
import { inside, overlay } from '../workspace/workspace.js';
import type { Content } from './example.js';
import { skipped } from './example.js';

/** What the lock found at a URL. An install is a manifest with CRDs. */
export type RemoteFile =
  | { is: 'text'; text: string }
  | { is: 'chart' | 'folder'; files: Record<string, Uint8Array> }
  | { is: 'install'; documentsNamed(name: string): string[] }
  | { is: 'absent' };

const NOTHING: Workspace = { resolve: (real) => ({ real, links: [] }), read: () => undefined, list: () => undefined };

export const workspaceWith = (files: Record<string, Uint8Array>): Workspace =>
  overlay(NOTHING, new Map(Object.entries(files)));

/** A kustomization's address in one spelling, as `URL//PATH?ref=REF`. Undefined if it is none that the lock can pin. */
export function gitFolderOf(reference: string): string | undefined {
  const [address = '', query] = reference.replace(/^(?!https?:)/, 'https://').split('?');
  const [, repository, path = ''] =
    /^(https?:\/\/.+?)(?:\.git)?\/\/(.*)$/.exec(address) ??
    /^(https:\/\/git(?:hub|lab)\.com\/[^/]+\/[^/]+?)(?:\.git)?(?:\/(.*))?$/.exec(address) ??
    [];
  const ref = new URLSearchParams(query).get('ref') ?? new URLSearchParams(query).get('version');
  const folder = inside(path || '.');
  if (
    !repository ||
    !folder ||
    !isFetchable(repository) ||
    !/^[\w./-]+$/.test(folder) ||
    !/^\w[\w./+-]*$/.test(ref ?? 'HEAD')
  )
    return undefined;
  return `${repository}//${folder}${ref ? `?ref=${ref}` : ''}`;
}

export const installed = (url: string): Content =>
  skipped('', 'remote-install', `${url} is an install: its CRDs are served, and its workloads are not run`);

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
