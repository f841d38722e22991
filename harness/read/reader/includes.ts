import { posix } from 'node:path';
import { type Place, type Snippet, sliceLines } from '../../model/source/snippet.js';
import { type Include, isInRanges } from '../page/dialects/dialect.js';
import { guarded, readFile, type Surroundings } from './applied-files.js';
import { type Content, faulty, skipped } from './example.js';
import { isUrl } from './files.js';

/** The lines between two ranges are emptied, so that each line keeps its number. */
export function selectedIn(whole: Snippet, include: Include): Snippet {
  const { before = [], after = [] } = include;
  const { file, line, lines } = rangesIn(whole, include);
  return { file, line: line - before.length, lines: [...before, ...lines, ...after], margins: [] };
}

function rangesIn(whole: Snippet, { select }: Include): Snippet {
  const ranges = select?.(whole.lines);
  if (!ranges) return whole;
  const lines = whole.lines.map((line, row) => (isInRanges(row, ranges) ? line : ''));
  return sliceLines(
    { ...whole, lines },
    Math.min(...ranges.map(([start]) => start)),
    Math.max(...ranges.map(([, end]) => end)),
  );
}

/** The file that a site's tool would put at `place`. */
export function readInclude(include: Include, place: Place, { files, saved }: Surroundings): Content {
  const { path } = include;
  return guarded(place, () => {
    const candidates = files.includeCandidates(include);
    const whole = files.open(candidates);
    if (whole) {
      const file = selectedIn(whole, include);
      saved.addShown(file, [posix.basename(file.file)]);
      return readFile(file, { verb: 'show' });
    }
    if (candidates.length === 0)
      return skipped('', isUrl(path) ? 'remote-file' : 'outside-root', `${path} is not under the root`);
    if (!files.hasIncludeFolder() && !candidates.some((each) => files.hasManifests(posix.dirname(each))))
      return skipped('', 'outside-root', `the folder of ${path} is not under the root; set --root to the site's`);
    return faulty('', { rule: 'file-missing', message: `the included file \`${path}\` does not exist`, place });
  });
}
