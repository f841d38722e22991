// From a page's blocks to its examples, under their headings and directives.

import { InputError } from '../../base/errors.js';
import { type Fault, internalError } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import { type Snippet, sliceLines, textOf, wholeFile } from '../../model/source/snippet.js';
import { type Block, findBlocks } from '../page/blocks.js';
import { type Directives, readDirectives } from '../page/directives.js';
import { hintsOf, speaksOfMistake } from '../page/hints.js';
import type { Surroundings } from './applied-files.js';
import { type Content, type Example, emptyContent, type Placed } from './example.js';
import { readBlock } from './read-block.js';
import { mutatorIn, substitutedIn, withRoles } from './role.js';

export const overLimit = (path: string, what: string): InputError =>
  new InputError('TOO_LARGE', `${path} is over a limit: it has ${what}. Split or exclude it.`);

export type UnnamedExample = Omit<Example, 'id'>;

export function examplesOf(source: Snippet, around: Surroundings, siteWords: string[] = []): UnnamedExample[] {
  const { blocks, trailing } = findBlocks(source, around.unfenced);
  const read = readBlocks(blocks, around);
  const placeholders = [...siteWords, ...substitutedIn(source)];
  const isInChart = around.files.isBeside('Chart.yaml');
  const page = {
    patches: around.saved.patches(),
    staticPods: around.saved.staticPods(),
    isPasted: around.pasted,
    isInChart,
    placeholders,
  };
  const mutators: string[] = [];
  const examples: UnnamedExample[] = [];
  let walkthrough: number | undefined;
  for (const { block, placed, asides } of read) {
    const { directives, faults } = readDirectives(block.comments, walkthrough);
    walkthrough = directives.walkthrough;
    const shown = block.type === 'code' ? block.snippet : sliceLines(source, block.place.line - 1, block.lastLine);
    // What a sentence calls wrong may be a command as well as a manifest.
    const excuse = around.pasted ? undefined : hintsOf(block.lead, '').wrong;
    for (const [index, { place, content: written, source }] of placed.entries()) {
      const content = withRoles(source ? { ...written, excuse } : written, {
        ...page,
        mutators,
        lead: source ? undefined : block.lead,
      });
      mutators.push(...mutatorIn(content));
      // A block of several commands is named and judged by its last.
      const own = index === placed.length - 1 ? directives : { ...directives, id: undefined, expect: [] };
      const where = { place, source: source ?? shown, heading: block.heading(), blockLine: block.place.line };
      examples.push({
        ...underDirectives(content, own, index === 0 ? faults : []),
        ...where,
        directives: own,
        mayBeLesson: speaksOfMistake(block.heading(), block.lead, textOf(shown)),
      });
    }
    if (placed.length === 0) examples.push(...strayDirectives(directives, faults, block.heading));
    for (const { place, content, source = shown } of asides) {
      const own = { ...directives, id: undefined, needs: [], expect: [] };
      const where = { place, source, heading: block.heading(), blockLine: block.place.line };
      examples.push({ ...underDirectives(content, own, []), ...where, excuse, directives: own });
    }
  }
  const { directives, faults } = readDirectives(trailing);
  return [...examples, ...strayDirectives(directives, faults, blocks.at(-1)?.heading)];
}

/** All blocks are read before any is given a role, since a later command may tell what an earlier block is. */
function readBlocks(blocks: Block[], around: Surroundings): { block: Block; placed: Placed[]; asides: Placed[] }[] {
  let count = 0;
  return blocks.map((block) => {
    around.saved.noteProse(block.lead, block.type === 'code' && /^(?:ya?ml|json)/.test(block.language));
    const placed = readSafely(block, around);
    const asides = around.asides?.splice(0) ?? [];
    count += placed.length + asides.length;
    if (count > LIMITS.examplesPerPage)
      throw overLimit(block.place.file, `more than ${LIMITS.examplesPerPage} examples`);
    return { block, placed, asides };
  });
}

function readSafely(block: Block, around: Surroundings): Placed[] {
  try {
    return readBlock(block, around);
  } catch (error) {
    return [{ place: block.place, content: { ...emptyContent(''), skip: internalError(error) } }];
  }
}

function underDirectives(content: Content, { skip }: Directives, faults: Fault[]): Content {
  if (faults.length > 0) return { ...content, faults };
  return skip === undefined ? content : { ...content, faults: [], skip: { code: 'directive', message: skip } };
}

/** A faulty directive, or an expectation with no example to hold it against, must not pass unseen. */
function strayDirectives({ expect }: Directives, faults: Fault[], heading?: () => string): UnnamedExample[] {
  const unheld = expect.map(
    ({ place }): Fault => ({ rule: 'bad-directive', message: 'no example follows this `expect`', place }),
  );
  const [fault] = [...faults, ...unheld];
  if (!fault) return [];
  return [
    {
      ...emptyContent(''),
      faults: [fault],
      place: fault.place,
      heading: heading?.() ?? '',
      blockLine: fault.place.line,
      source: wholeFile(fault.place.file, ''),
      directives: { needs: [], expect: [] },
    },
  ];
}
