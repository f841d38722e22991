import { type Snippet, sliceLines } from '../../../model/source/snippet.js';
import { type Includes, includesOf } from '../dialects/dialects.js';
import type { CodeBlock, Marker, Piece } from '../items.js';
import { rstItems } from '../rst/items.js';
import { findLoose } from './loose.js';
import { findMarked } from './marked.js';

/** The code, includes, headings and comments of a Markdown page, in order. */
export function markdownItems(page: Snippet, pasted: boolean): (Piece | Marker)[] {
  const includes = includesOf(page.lines);
  const marked = findMarked(page).map((item) => (item.type === 'code' ? withIncludes(item, includes) : item));
  const { code, inline } = findLoose(page, marked, includes, pasted);
  const items = [...code, ...marked.flatMap((item) => withRstRead(item, page)), ...inline];
  return items.sort((a, b) => a.place.line - b.place.line);
}

/** MyST's `eval-rst` holds reStructuredText. */
function withRstRead(item: Piece | Marker, page: Snippet): (Piece | Marker)[] {
  if (item.type !== 'code' || !item.meta.startsWith('{eval-rst}')) return [item];
  return [...rstItems(sliceLines(page, item.place.line, item.place.line + item.snippet.lines.length))];
}

/** A fence that holds nothing but includes stands for their files. */
function withIncludes(fence: CodeBlock, includes: Includes): Piece {
  const { place, lastLine, meta, snippet } = fence;
  const lines = snippet.lines.filter((line) => !/^\s*(?:#|$|---\s*$)/.test(line));
  const isOnlyOptions = lines.length === 0 || meta.startsWith('{literalinclude}');
  const found = isOnlyOptions ? [includes.of(meta)] : lines.map(includes.on);
  return found.every((each) => each !== undefined) ? { type: 'include', includes: found, place, lastLine } : fence;
}
