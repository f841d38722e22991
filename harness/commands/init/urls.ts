// The URLs under which a project publishes its own files.
import { posix } from 'node:path';
import { groupBy } from '../../base/group.js';

const MANIFEST_URL = /https?:\/\/[\w.-]+\/[\w./~-]+\.ya?ml\b/g;

const CODE_HOST = /^https?:\/\/[\w.]*git(?:hub|lab)\w*\.com\//;

/** A file on a moving branch. One under a tag or a commit is not the checkout's. */
const ON_GITHUB =
  /^https:\/\/(?:raw\.githubusercontent\.com\/[^/]+\/([^/]+)|github\.com\/[^/]+\/([^/]+)\/raw)\/(?:refs\/heads\/)?(?:main|master|HEAD)\//;

/** The config's `urls`, for the URLs in `texts` that lead to one of `files`. `isOwn` tests the name of a repository. */
export function findUrls(texts: string[], files: string[], isOwn: (name: string) => boolean): Record<string, string> {
  const urls = [...new Set(texts.flatMap((text) => text.match(MANIFEST_URL) ?? []))];
  // One file with the same path may be chance, so most URLs under a site's prefix must lead to files.
  const isServed = ([prefix, folder]: [string, string]): boolean => {
    const paths = urls
      .filter((url) => url.startsWith(prefix))
      .map((url) => posix.join(folder, url.slice(prefix.length)));
    return paths.filter((path) => files.includes(path)).length * 2 > paths.length;
  };
  const onSites = new Map(urls.flatMap((url) => (CODE_HOST.test(url) ? [] : onSite(url, files))));
  return Object.fromEntries([...urls.flatMap((url) => onGitHub(url, files, isOwn)), ...[...onSites].filter(isServed)]);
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

/** The repository on GitHub that the pages name most, of those whose owner or name is part of an API group. */
export function findCodeRepository(texts: string[], group: string): string | undefined {
  const words = group
    .split('.')
    .slice(0, -1)
    .filter((word) => !/^(?:x-)?k8s$|^sigs$/.test(word));
  const names = texts.flatMap((text) =>
    [...text.matchAll(/https:\/\/(?:raw\.)?github(?:usercontent)?\.com\/([\w-]+\/[\w-]+)/g)].map(
      ([, name = '']) => name,
    ),
  );
  const scoreOf = ([name, { length }]: [string, string[]]): number =>
    words.filter((word) => name.toLowerCase().includes(word)).length * length;
  const isCode = (name: string): boolean =>
    !/\/(?:.*[-.])?(?:docs?|website|site|user-guide|community|charts?)$/.test(name);
  const [best] = [...groupBy(names.filter(isCode), (name) => name)].sort((a, b) => scoreOf(b) - scoreOf(a));
  return best && scoreOf(best) > 0 ? `https://github.com/${best[0]}` : undefined;
}
