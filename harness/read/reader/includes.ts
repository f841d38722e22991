import { posix } from 'node:path';
import type { Place, Snippet } from '../../model/source/snippet.js';
import type { Include } from '../page/dialects/dialect.js';
import { isInRanges } from '../page/ranges.js';
import { guarded, readFile, type Surroundings } from './applied-files.js';
import { type Content, faulty, skipped } from './example.js';
import { isUrl } from './files.js';

/** What the site shows of a file, if anything. The lines between two ranges are emptied, so that each keeps its number. */
export function selectedIn(whole: Snippet, { select, before = [], after = [] }: Include): Snippet | undefined {
  const ranges = select?.(whole.lines) ?? [[0, whole.lines.length]];
  const isShown = whole.lines.map((_, row) => isInRanges(row, ranges));
  const [first, last] = [isShown.indexOf(true), isShown.lastIndexOf(true)];
  if (first < 0) return undefined;
  const lines = whole.lines.map((line, row) => (isShown[row] ? line : '')).slice(first, last + 1);
  return { ...whole, line: whole.line + first - before.length, lines: [...before, ...lines, ...after] };
}

const lacksPart = ({ path }: Include, place: Place): Content =>
  faulty('', { rule: 'file-missing', message: `the included file \`${path}\` has no such lines or section`, place });

/** The file that a site's tool would put at `place`. */
export function readInclude(include: Include, place: Place, { files, saved }: Surroundings): Content {
  const { path } = include;
  return guarded(place, () => {
    const candidates = files.includeCandidates(include);
    const whole = files.open(candidates);
    if (whole) {
      const file = selectedIn(whole, include);
      if (!file) return lacksPart(include, place);
      saved.addShown(file, [posix.basename(file.file)]);
      return readFile(file, { verb: 'show' });
    }
    if (include.isOptional) return skipped('', 'outside-root', `${path} is optional, and is not under the root`);
    if (candidates.length === 0)
      return skipped('', isUrl(path) ? 'remote-file' : 'outside-root', `${path} is not under the root`);
    if (!files.hasIncludeFolder() && !candidates.some((each) => files.hasManifests(posix.dirname(each))))
      return skipped('', 'outside-root', `the folder of ${path} is not under the root; set --root to the site's`);
    return faulty('', { rule: 'file-missing', message: `the included file \`${path}\` does not exist`, place });
  });
}
