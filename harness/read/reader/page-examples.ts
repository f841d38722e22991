// From a page's blocks to its examples, under their headings and directives.

import { InputError } from '../../base/errors.js';
import { type Fault, internalError } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import { type Snippet, sliceLines, textOf, wholeFile } from '../../model/source/snippet.js';
import { type Block, findBlocks } from '../page/blocks.js';
import { type Directives, readDirectives } from '../page/directives.js';
import { hintsOf, isAlternative, says, speaksOfMistake } from '../page/hints.js';
import type { Surroundings } from './applied-files.js';
import { type Content, type Example, emptyContent, type Placed } from './example.js';
import { readBlock } from './read-block.js';
import { mutatorIn, substitutedIn, withRoles } from './role.js';
import { shownOutputOf } from './shell/shown-output.js';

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
  for (const [at, { block, placed, asides }] of read.entries()) {
    const { directives, faults } = readDirectives(block.comments, walkthrough);
    walkthrough = directives.walkthrough;
    const shown = block.type === 'code' ? block.snippet : sliceLines(source, block.place.line - 1, block.lastLine);
    // What a sentence calls wrong may be a command as well as a manifest.
    const excuse = around.pasted ? undefined : hintsOf(block.lead, '').wrong;
    const setting = {
      heading: placed.length + asides.length > 0 ? block.heading() : '',
      blockLine: block.place.line,
      section: block.section,
      tab: block.tab,
      isAlternative: isAlternative(block.lead, textOf(shown)),
      isNextStep: says('nextStep', block.lead),
      speaksOfGone: says('gone', block.lead),
    };
    const above = examples.at(-1);
    const isPrinted = block.type === 'code' && block.lead === '' && above?.shownOutput?.line === block.snippet.line;
    const printedBy = isPrinted ? above?.source.lines[0]?.trim() : undefined;
    // A block of several commands is named and judged by its last, and by one that only reads if it has no other.
    const last = placed.at(-1) ?? asides.at(-1);
    for (const [index, each] of [...placed, ...asides].entries()) {
      const { place, content: written, source } = each;
      const excused = source ? { ...written, excuse: written.excuse ?? excuse } : written;
      const content = written.isAside
        ? excused
        : withRoles(excused, { ...page, mutators, printedBy, lead: source ? undefined : block.lead });
      mutators.push(...mutatorIn(content));
      const own = each === last ? directives : { ...directives, id: undefined, expect: [] };
      examples.push({
        ...underDirectives(content, own, index === 0 ? faults : []),
        ...setting,
        place,
        source: source ?? shown,
        directives: written.isAside && each !== last ? { ...own, needs: [] } : own,
        mayBeLesson: speaksOfMistake(setting.heading, block.lead, textOf(shown)),
        shownOutput: source && shownOutputOf(source, block, blocks[at + 1]),
      });
    }
    if (!last) examples.push(...strayDirectives(directives, faults, block.heading));
  }
  const { directives, faults } = readDirectives(trailing);
  return [...examples, ...strayDirectives(directives, faults, blocks.at(-1)?.heading)];
}

/** All blocks are read before any is given a role, since a later command may tell what an earlier block is. */
function readBlocks(blocks: Block[], around: Surroundings): { block: Block; placed: Placed[]; asides: Placed[] }[] {
  let count = 0;
  return blocks.map((block) => {
    around.saved.noteProse(block.lead, block.type === 'code' && /^(?:ya?ml|json)/.test(block.language));
    around.folder.startBlock(block.section);
    around.kubeconfig.startBlock(block.tab);
    if (says('emptyCluster', block.lead)) around.kubeconfig.emptySince ??= block.place.line;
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
  return skip === undefined
    ? content
    : { ...content, faults: [], warnings: [], skip: { code: 'directive', message: skip } };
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
