// A manifest or a chart that a page names by its URL.
import type { Skip } from '../../model/result/fault.js';
import type { Workspace } from '../workspace/workspace.js';
import { overlay } from '../workspace/workspace.js';
import type { Content } from './example.js';
import { skipped } from './example.js';

/** What the lock found at a URL. An install is a manifest with CRDs. */
export type RemoteFile =
  | { is: 'text'; text: string }
  | { is: 'chart'; files: Record<string, Uint8Array>; sha256: string }
  | { is: 'folder'; files: Record<string, Uint8Array> }
  | { is: 'install'; documentsNamed(name: string): string[] }
  | { is: 'absent' };

const NOTHING: Workspace = { resolve: (real) => ({ real, links: [] }), read: () => undefined, list: () => undefined };

export const workspaceWith = (files: Record<string, Uint8Array>): Workspace =>
  overlay(NOTHING, new Map(Object.entries(files)));

export const installed = (url: string): Content =>
  skipped('', 'remote-install', `${url} is an install: its CRDs are served, and its workloads are not run`);

/** Names that stand for the reader's own host. */
const RESERVED = /(?:^|\.)(?:example(?:\.(?:com|org|net))?|invalid|test|local)$/;

/** Marks, and parts of a path that stand for the reader's own. */
const BLANK =
  /[$<>{}*]|\.\.\.|\/(?:(?:your|YOUR)[-_][\w-]+|my-?(?:org|repo|user(?:name)?)|USER(?:NAME)?|ORG|REPO|VERSION)\//;

export function isFetchable(reference: string): boolean {
  const url = URL.parse(reference);
  return url !== null && /^https?:$/.test(url.protocol) && !RESERVED.test(url.hostname) && !BLANK.test(reference);
}

/** Its subject is the site, or the repository, that the URL is in. */
export function unpinned(url: string): Skip {
  const subject = /^.*?\/\/(?:(?:raw\.)?git\w+\.com\/[^/]+\/)?[^/]*/.exec(url)?.[0];
  return { code: 'remote-file', message: `${url} is a URL that no lock pins`, subject };
}
