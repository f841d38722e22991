import { posix } from 'node:path';
import { type Place, sliceLines } from '../source/snippet.js';
import { guarded, readFile, type Surroundings } from './applied-files.js';
import type { Include } from './dialects/dialect.js';
import { type Content, faulty, skipped } from './example.js';
import { isUrl } from './files.js';

/** The file that a site's tool would put at `place`. */
export function readInclude(include: Include, place: Place, { files, saved }: Surroundings): Content {
  const { path, select } = include;
  return guarded(place, () => {
    const candidates = files.includeCandidates(include);
    const whole = files.open(candidates);
    if (whole) {
      const file = select ? sliceLines(whole, ...select(whole.lines)) : whole;
      saved.addShown(file, [posix.basename(file.file)]);
      return readFile(file, { verb: 'show' });
    }
    if (candidates.length === 0)
      return skipped('', isUrl(path) ? 'remote-file' : 'outside-root', `${path} is not under the root`);
    if (!candidates.some((each) => files.hasManifests(posix.dirname(each))))
      return skipped('', 'outside-root', `the folder of ${path} is not under the root; set --root to the site's`);
    return faulty('', { rule: 'file-missing', message: `the included file \`${path}\` does not exist`, place });
  });
}
