import type { Snippet } from '../../source/snippet.js';
import { type Includes, includesOf } from '../dialects/dialects.js';
import { type Comment, commentsIn } from '../directives.js';
import { findLoose } from './loose.js';
import { type CodeBlock, findMarked, type Piece } from './marked.js';
import { headingText } from './tree.js';

export type Block = Piece & {
  heading: () => string;
  /** The prose just before it. */
  lead: string;
  comments: Comment[];
};

const LEAD_LINES = 6;
const LEAD_CHARACTERS = 2000;

/** The blocks of a page in order, and the directives that no block follows. With `pasted`, YAML needs no fence. */
export function findBlocks(page: Snippet, pasted: boolean): { blocks: Block[]; trailing: Comment[] } {
  const includes = includesOf(page.lines);
  const marked = findMarked(page).map((item) => (item.type === 'code' ? withIncludes(item, includes) : item));
  const { code, inline } = findLoose(page, marked, includes, pasted);
  const blocks: Block[] = [];
  let heading = (): string => '';
  let comments: Comment[] = [];
  let proseStart = 0;
  for (const item of [...code, ...marked, ...inline].sort((a, b) => a.place.line - b.place.line)) {
    if (item.type === 'comment') {
      for (const comment of commentsIn(item.text, item.place)) comments.push(comment);
    } else if (item.type === 'heading') {
      // A comment in loose YAML looks like a heading.
      if (item.place.line <= proseStart) continue;
      heading = once(() => headingText(item.text));
      proseStart = item.place.line - 1;
    } else {
      const prose = page.lines.slice(proseStart, item.place.line - 1).filter((line) => line.trim());
      blocks.push({ ...item, heading, comments, lead: prose.slice(-LEAD_LINES).join('\n').slice(-LEAD_CHARACTERS) });
      [comments, proseStart] = [[], item.lastLine];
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

/** A fence that holds nothing but includes stands for their files. */
function withIncludes(fence: CodeBlock, includes: Includes): Piece {
  const { place, lastLine, meta, snippet } = fence;
  const lines = snippet.lines.filter((line) => !/^\s*(?:#|$|---\s*$)/.test(line));
  const found = lines.length === 0 ? [includes.of(meta)] : lines.map(includes.on);
  return found.every((each) => each !== undefined) ? { type: 'include', includes: found, place, lastLine } : fence;
}
