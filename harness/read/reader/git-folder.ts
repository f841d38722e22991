// The address of a folder in a git repository. The lock and the config write it as `URL//PATH?ref=REF`.
import { inside } from '../workspace/workspace.js';

export interface GitFolder {
  url: string;
  path: string;
  ref?: string;
}

/** Takes kustomize's spellings too. Undefined for any other address. */
export function parseGitFolder(reference: string): GitFolder | undefined {
  const [address = '', query] = reference.replace(/^(?!https?:)/, 'https://').split('?');
  const [, url, written] =
    /^(https?:\/\/.+?)\/\/(.*)$/.exec(address) ??
    /^(https:\/\/git(?:hub|lab)\.com\/[^/]+\/[^/]+)(?:\/(.*))?$/.exec(address) ??
    [];
  const settings = new URLSearchParams(query);
  const [path, ref] = [inside(written || '.'), settings.get('ref') ?? settings.get('version') ?? undefined];
  return url && path && /^[\w./-]+$/.test(path) && /^\w[\w./+-]*$/.test(ref ?? 'HEAD') ? { url, path, ref } : undefined;
}

export const nameOfGitFolder = ({ url, path, ref }: GitFolder): string => `${url}//${path}${ref ? `?ref=${ref}` : ''}`;
