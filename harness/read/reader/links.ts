import { LIMITS } from '../../model/source/limits.js';
import type { Manifest } from '../../model/source/manifest.js';
import { placeAt, type Snippet } from '../../model/source/snippet.js';
import { isManifestFile } from '../workspace/file-types.js';
import { guarded, readFile, type Surroundings } from './applied-files.js';
import { emptyContent } from './example.js';
import { isUrl, unescaped } from './files.js';

/** Markdown's inline and reference links, Hugo's `ref`, and Sphinx's links and `doc` and `download` roles. */
const LINK =
  /(?:\]\(<?(?:\{\{[<%] ?(?:rel)?ref ")?|^\[[^\]\n]{1,200}\]: +|(?:`|:doc:`|:download:`)[^`<\n]{1,200} <|:(?:doc|download):`)([^\s()<>#?"`]{1,500})/gm;

/** Where a page's links lead. */
export function targetsIn(text: string): string[] {
  const targets = [...text.matchAll(LINK)].map(([, target = '']) => (isUrl(target) ? target : unescaped(target)));
  return [...new Set(targets)];
}

/** The manifest files that a page links to. */
export function linksIn(text: string): string[] {
  const files = targetsIn(text).filter(isManifestFile);
  return files.map((target) => target.replace(/^\//, '')).slice(0, LIMITS.filesPerPage);
}

export function linkedManifests(source: Snippet, { files, links }: Surroundings): Manifest[] {
  return links.flatMap((link) => {
    const { actions } = guarded(placeAt(source, 0), () => {
      const file = files.open(files.candidates(link));
      return file ? readFile(file, { verb: 'show' }) : emptyContent('');
    });
    return actions.map(({ manifest }) => manifest);
  });
}
