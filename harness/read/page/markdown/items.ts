import type { Snippet } from '../../../model/source/snippet.js';
import { type Includes, includesOf } from '../dialects/dialects.js';
import type { CodeBlock, Marker, Piece } from '../items.js';
import { findLoose } from './loose.js';
import { findMarked } from './marked.js';

/** The code, includes, headings and comments of a Markdown page, in order. */
export function markdownItems(page: Snippet, pasted: boolean): (Piece | Marker)[] {
  const includes = includesOf(page.lines);
  const marked = findMarked(page).map((item) => (item.type === 'code' ? withIncludes(item, includes) : item));
  const { code, inline } = findLoose(page, marked, includes, pasted);
  return [...code, ...marked, ...inline].sort((a, b) => a.place.line - b.place.line);
}

/** A fence that holds nothing but includes stands for their files. */
function withIncludes(fence: CodeBlock, includes: Includes): Piece {
  const { place, lastLine, meta, snippet } = fence;
  const lines = snippet.lines.filter((line) => !/^\s*(?:#|$|---\s*$)/.test(line));
  const found = lines.length === 0 ? [includes.of(meta)] : lines.map(includes.on);
  return found.every((each) => each !== undefined) ? { type: 'include', includes: found, place, lastLine } : fence;
}
