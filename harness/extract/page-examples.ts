// From a page's blocks to its examples, under their headings and directives.

import { kindOf } from '../kube/objects.js';
import { type Fault, internalError } from '../result/fault.js';
import { InputError } from '../runtime/errors.js';
import { LIMITS } from '../source/limits.js';
import { type Snippet, sliceLines, wholeFile } from '../source/snippet.js';
import type { Surroundings } from './applied-files.js';
import { type Directives, readDirectives } from './directives.js';
import { type Content, type Example, emptyContent } from './example.js';
import { type Block, findBlocks } from './markdown/blocks.js';
import { readBlock } from './read-block.js';
import type { Placed } from './shell/read.js';

export const overLimit = (path: string, what: string): InputError =>
  new InputError('TOO_LARGE', `${path} is over a limit: it has ${what}. Split or exclude it.`);

export type UnnamedExample = Omit<Example, 'id'>;

export function examplesOf(source: Snippet, around: Surroundings): UnnamedExample[] {
  const { blocks, trailing } = findBlocks(source, around.pasted);
  const examples: UnnamedExample[] = [];
  let walkthrough: number | undefined;
  for (const block of blocks) {
    const { directives, faults } = readDirectives(block.comments, walkthrough);
    walkthrough = directives.walkthrough;
    around.saved.noteProse(block.lead, block.type === 'code' && /^(?:ya?ml|json)/.test(block.language));
    const placed = readSafely(block, around);
    if (examples.length + placed.length > LIMITS.examplesPerPage)
      throw overLimit(source.file, `more than ${LIMITS.examplesPerPage} examples`);
    const shown = block.type === 'code' ? block.snippet : sliceLines(source, block.place.line - 1, block.lastLine);
    for (const [index, { place, content, source = shown }] of placed.entries()) {
      // A block of several commands is named and judged by its last.
      const own = index === placed.length - 1 ? directives : { ...directives, id: undefined, expect: [] };
      const where = { place, source, heading: block.heading(), blockLine: block.place.line };
      examples.push({ ...underDirectives(content, own, index === 0 ? faults : []), ...where, directives: own });
    }
    if (placed.length === 0) examples.push(...strayDirectives(directives, faults, block.heading));
  }
  const { directives, faults } = readDirectives(trailing);
  const patches = around.saved.patches();
  return [
    ...examples.map((example) => asPatch(example, patches)),
    ...strayDirectives(directives, faults, blocks.at(-1)?.heading),
  ];
}

/** A patch that names its kind is still no whole object, so only the command that sends it can judge it. */
function asPatch(example: UnnamedExample, patches: Set<Snippet>): UnnamedExample {
  const isPatch = example.actions.some(
    (action) => action.verb === 'show' && patches.has(action.manifest.snippet) && kindOf(action.manifest.value),
  );
  const skip = { code: 'excerpt', message: 'it is a patch, and is tried by the command that sends it' } as const;
  return isPatch ? { ...example, actions: [], skip: example.skip ?? skip } : example;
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
