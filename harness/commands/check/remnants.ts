// An example can be broken so that it no longer reads as one. It is then still on the page, and was not removed.
import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../base/group.js';
import type { Comparison, Result, Row } from '../../model/result/schema.js';
import type { Example, Page } from '../../read/reader/example.js';
import { parseKubectl } from '../../read/reader/kubectl/parse.js';
import { byPlace } from '../../report/compare/order.js';

/** The share of an example's lines that must still be there. */
const MIN_SHARE = 0.6;
/** The share of a line's characters that may differ. */
const MAX_DIFFERENCE = 0.25;
/** Beyond this, comparing every pair of lines costs too much, and only equal lines count. */
const MAX_PAIRS = 100_000;

interface Line {
  number: number;
  text: string;
}

/** The comparison, with each `removed` row whose lines remain turned into one that is no longer tested. */
export function withRemnants(comparison: Comparison, pages: { before?: Page; after?: Page }[]): Comparison {
  const byOldPath = new Map(pages.map((pair) => [pair.before?.path, pair]));
  const appeared = new Map<Page, Line[]>();
  const remnants: Result[] = [];
  const rows = comparison.rows.map((row): Row => {
    const { before, after } = byOldPath.get(row.before?.page) ?? {};
    const example = before?.examples.find(({ id }) => id === row.before?.id);
    if (row.before?.status === 'skipped' || !before || !after || !example) return row;
    if (row.change !== 'removed') return withMovedChart(row, example, after, remnants);
    if (!appeared.has(after)) appeared.set(after, newLooseLines(before, after));
    const line = findRemnant(example, appeared.get(after) ?? []);
    if (line === undefined) return row;
    const remnant = resultAt(after, line, example);
    remnants.push(remnant);
    const blocking = row.before?.status === 'passed' && !row.before.proposal && remnant.reason?.code !== 'directive';
    return { ...row, change: 'no-longer-tested', blocking, after: remnant };
  });
  if (remnants.length === 0) return comparison;
  const replaced = new Set(
    comparison.rows.flatMap(({ after }, index) => (after === rows[index]?.after ? [] : [after])),
  );
  const others = comparison.after.examples.filter((result) => !replaced.has(result));
  return {
    ...comparison,
    rows,
    after: { ...comparison.after, examples: [...others, ...remnants].sort(byPlace) },
  };
}

/** A chart that has left the path in a command is still found by its name, but not by the reader's helm. */
function withMovedChart(row: Row, { helm, text }: Example, page: Page, remnants: Result[]): Row {
  const now = page.examples.find(({ id }) => id === row.after?.id);
  if (helm?.namedBy !== 'path' || now?.helm?.namedBy !== 'name' || now.text !== text || row.after?.status !== 'passed')
    return row;
  const reason = {
    code: 'other-chart',
    message: `its chart has moved from ${helm.chart?.folder} to ${now.helm.chart?.folder}`,
  };
  const after: Result = { ...row.after, status: 'skipped', outcome: undefined, reason };
  remnants.push(after);
  return { ...row, change: 'no-longer-tested', blocking: !after.proposal, after };
}

/** The lines of a page that are in no example and no comment. */
function looseLines({ path, texts, examples }: Page): Line[] {
  const shown = (texts.get(path) ?? '').replace(/<!--(?:(?!<!--)[\s\S])*?-->/g, (comment) =>
    comment.replace(/[^\n]/g, ''),
  );
  const lines = shown.split('\n').map((text, row) => ({ number: row + 1, text: bare(text) }));
  const taken = new Set(examples.flatMap(({ source }) => source.lines.map((_, row) => source.line + row)));
  return lines.filter(({ number, text }) => text !== '' && !taken.has(number));
}

/** A line without its indent, quote marks or prompt. A comment has nothing left. */
const bare = (line: string): string => line.replace(/^[\s>]*(?:\$ |#.*)?/, '').trimEnd();

function newLooseLines(before: Page, after: Page): Line[] {
  const old = groupBy(looseLines(before), ({ text }) => text);
  return looseLines(after).filter(({ text }) => old.get(text)?.pop() === undefined);
}

/** The number of the first line that remains of the example. Those lines are taken out of `loose`. */
function findRemnant({ source }: Example, loose: Line[]): number | undefined {
  const own = source.lines.map(bare).filter((text) => text !== '');
  const allowsSlips = own.length * loose.length <= MAX_PAIRS;
  const left = [...loose];
  const found = own.flatMap((text) => {
    const equal = left.findIndex((line) => line.text === text);
    const index = equal < 0 && allowsSlips ? left.findIndex((line) => isSlipFor(line.text, text)) : equal;
    return index < 0 ? [] : left.splice(index, 1);
  });
  if (found.length === 0 || found.length < own.length * MIN_SHARE) return undefined;
  loose.splice(0, loose.length, ...left);
  return Math.min(...found.map(({ number }) => number));
}

function isSlipFor(line: string, original: string): boolean {
  // In backticks, the command has become part of a sentence.
  if (line.includes('`') || distance(line, original) > original.length * MAX_DIFFERENCE) return false;
  const [was, is] = [original, line].map((text) => parseKubectl(text.split(/\s+/)));
  if (!was || !is) return true;
  // Another verb, or a dry run, is another command and no slip.
  return [was.verb, ''].includes(is.verb) && !is.flags.has('dry-run') && !is.flags.has('help');
}

function resultAt({ path, texts }: Page, line: number, { heading }: Example): Result {
  const above = (texts.get(path) ?? '').split('\n').slice(Math.max(0, line - 5), line - 1);
  const reason = above.some((text) => /docprobe:? *skip\b/.test(text))
    ? { code: 'directive', message: 'a skip directive stands before it' }
    : {
        code: 'unrecognized',
        message:
          'its lines are still here, but no longer read as an example. Check the fence, its label, and the verb and flags of a command',
      };
  return { id: `${path}:${line}`, page: path, line, heading, status: 'skipped', reason, findings: [] };
}
