// The URLs under which a project publishes its own files.
import { posix } from 'node:path';

const MANIFEST_URL = /https?:\/\/[\w.-]+\/[\w./~-]+\.ya?ml\b/g;

const CODE_HOST = /^https?:\/\/[\w.]*git(?:hub|lab)\w*\.com\//;

/** A file on a moving branch. One under a tag or a commit is not the checkout's. */
const ON_GITHUB =
  /^https:\/\/(?:raw\.githubusercontent\.com\/[^/]+\/([^/]+)|github\.com\/[^/]+\/([^/]+)\/raw)\/(?:refs\/heads\/)?(?:main|master|HEAD)\//;

/** The config's `urls`, for the URLs in `texts` that lead to one of `files`. `isOwn` tests the name of a repository. */
export function findUrls(texts: string[], files: string[], isOwn: (name: string) => boolean): Record<string, string> {
  const urls = new Set(texts.flatMap((text) => text.match(MANIFEST_URL) ?? []));
  return Object.fromEntries(
    [...urls].flatMap((url) => (CODE_HOST.test(url) ? onGitHub(url, files, isOwn) : onSite(url, files))),
  );
}

function onGitHub(url: string, files: string[], isOwn: (name: string) => boolean): [string, string][] {
  const [prefix = '', raw, viewed] = ON_GITHUB.exec(url) ?? [];
  return isOwn(raw ?? viewed ?? '') && files.includes(url.slice(prefix.length)) ? [[prefix, '.']] : [];
}

/** A site serves some folder of the repository, so a file's path ends as its URL does. Its name alone proves nothing. */
function onSite(url: string, files: string[]): [string, string][] {
  const parts = url.split('/');
  for (let start = 3; start < parts.length - 1; start++) {
    const tail = parts.slice(start).join('/');
    const file = files.find((path) => `/${path}`.endsWith(`/${tail}`));
    if (file)
      return [[`${parts.slice(0, start + 1).join('/')}/`, posix.join(file.slice(0, -tail.length), parts[start] ?? '')]];
  }
  return [];
}
