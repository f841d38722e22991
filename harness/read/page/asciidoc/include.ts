import type { Include } from '../dialects/dialect.js';
import { type Range, rangeOf } from '../ranges.js';

export const INCLUDE = /^include::([^[\]]+)\[(.*)\]\s*$/;
const TAG_MARK = /\b(tag|end)::(\S{1,100}?)\[\]/;

/** Antora's `example$` and its like are folders of the page's module. */
export function includeIn(line: string): Include | undefined {
  const [, target, settings = ''] = INCLUDE.exec(line) ?? [];
  // An attribute could name any part of the file.
  if (!target || /\b(?:lines|tags?)=[^,]*[{<]/.test(settings)) return undefined;
  const path = target.replace(/^(?:\w+:)?(example|partial|attachment)\$/, '$1s/');
  const setting = (name: string): string[] | undefined =>
    new RegExp(`\\b${name}=(?:"([^"]*)"|([^,]*))`).exec(settings)?.slice(1).find(Boolean)?.split(/[;,]/);
  const [ranges, tags] = [setting('lines'), setting('tags?')];
  const select = (lines: string[]): Range[] =>
    ranges?.map((range) => rangeOf(range.includes('..') ? range.replace('..', ':') : `${range}:${range}`, lines)) ??
    taggedRanges(tags ?? [], lines);
  return {
    path,
    folders: ['.'],
    select: (ranges ?? tags) && select,
    isOptional: setting('opts')?.includes('optional'),
  };
}

/** Regions nest, and a tag may mark several. `!` leaves one out, `*` is any other region, and `**` the whole file. */
function taggedRanges(tags: string[], lines: string[]): Range[] {
  const choices = new Map(tags.map((tag) => [tag.replace(/^!/, ''), !tag.startsWith('!')]));
  const shown = [choices.get('**') ?? ![...choices.values()].includes(true)];
  const ranges: Range[] = [];
  let start = 0;
  for (const [row, line] of lines.entries()) {
    const [, edge, name = ''] = TAG_MARK.exec(line) ?? [];
    if (!edge) continue;
    if (shown.at(-1)) ranges.push([start, row]);
    start = row + 1;
    if (edge === 'tag') shown.push(choices.get(name) ?? choices.get('*') ?? shown.at(-1) === true);
    else if (shown.length > 1) shown.pop();
  }
  return shown.at(-1) ? [...ranges, [start, lines.length]] : ranges;
}
