// A page of any format, as blocks with the prose, heading and directives that stand before each.
import type { Snippet } from '../../model/source/snippet.js';
import { type Comment, commentsIn } from './directives.js';
import { formatOf } from './formats.js';
import type { Piece } from './items.js';
import { headingText } from './markdown/tree.js';
import type { Tab } from './tabs.js';
import { tabsOf } from './tabs.js';

export type Block = Piece & {
  heading: () => string;
  /** The line of that heading. */
  section: number;
  tab?: Tab;
  /** The prose just before it. */
  lead: string;
  comments: Comment[];
};

const LEAD_LINES = 6;
const LEAD_CHARACTERS = 2000;

/** The blocks of a page in order, and the directives that no block follows. With `pasted`, YAML needs no fence. */
export function findBlocks(
  page: Snippet,
  pasted: boolean,
  format = formatOf(page.file),
): { blocks: Block[]; trailing: Comment[] } {
  const blocks: Block[] = [];
  let heading = (): string => '';
  let comments: Comment[] = [];
  let [proseStart, section] = [0, 0];
  const tabs = tabsOf(page.lines);
  for (const item of format(page, pasted)) {
    const row = item.place.line - page.line;
    if (item.type === 'comment') {
      for (const comment of commentsIn(item.text, item.place)) comments.push(comment);
    } else if (item.type === 'heading') {
      // A comment in loose YAML looks like a heading.
      if (row < proseStart) continue;
      heading = once(() => headingText(item.text));
      [proseStart, section] = [row, item.place.line];
    } else {
      const prose = page.lines.slice(proseStart, row).filter((line) => line.trim());
      const lead = prose.slice(-LEAD_LINES).join('\n').slice(-LEAD_CHARACTERS);
      blocks.push({ ...item, heading, section, tab: tabs[row], comments, lead });
      [comments, proseStart] = [[], item.lastLine - page.line + 1];
    }
  }
  return { blocks, trailing: comments };
}

/** Inline Markdown is slow to parse, and most headings have no example. */
function once(compute: () => string): () => string {
  let value: string | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
