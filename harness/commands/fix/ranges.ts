import { diffArrays } from 'diff';
import { LIMITS } from '../../model/source/limits.js';
import { isInRanges } from '../../read/page/ranges.js';
import type { Page } from '../../read/reader/example.js';
import { readText, typeAt, type Workspace } from '../../read/workspace/workspace.js';

/** The first of the pages that includes some lines of `file`, and would show other lines of it after an edit. */
export function pageWithShiftedRange(
  pages: Page[],
  file: string,
  before: Workspace,
  after: Workspace,
): Page | undefined {
  const [old = [], next = []] = [before, after].map((each) => readText(each, file, LIMITS.fileBytes)?.split('\n'));
  // For each line of the old text that the edit keeps, its row in the new.
  const kept: [from: number, to: number][] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(old, next)) {
    if (!added && !removed) for (let row = 0; row < count; row++) kept.push([from + row, to + row]);
    [from, to] = [from + (added ? 0 : count), to + (removed ? 0 : count)];
  }
  return pages.find(({ ranges }) =>
    ranges.some((range) => {
      if (!typeAt(before, range.file) || before.resolve(range.file).real !== file) return false;
      const [was, is] = [range.select(old), range.select(next)];
      return kept.some(([oldRow, newRow]) => old[oldRow]?.trim() && isInRanges(oldRow, was) !== isInRanges(newRow, is));
    }),
  );
}
