// What stands in the prose, where Markdown sees nothing special.

import { placeAt, type Snippet, sliceLines, stripPrefix } from '../../../model/source/snippet.js';
import { findManifests } from '../../reader/yaml/unfenced.js';
import type { Includes } from '../dialects/dialects.js';
import type { CodeBlock, Marker, Piece } from '../items.js';

const TAKEN = '¶';
const INDENT = /^(?: {4}| {0,3}\t)[ \t]*/;
const COMMAND = /^[ \t]*(?:[$%] +)?(?:(?:sudo +)?kubectl |(?:cat|tee)\b.{0,200}<<)/;
/** A tag whose body is shown as code. */
const OPENS_CODE = /<(?:pre|code|CodeBlock)\b/;

/** Includes, comments within a line, and code with no fence. With `pasted`, that needs no indent either. */
export function findLoose(
  page: Snippet,
  marked: (Piece | Marker)[],
  includes: Includes,
  pasted: boolean,
): { code: Piece[]; inline: (Piece | Marker)[] } {
  const lines = [...page.lines];
  const take = <T extends Piece | Marker>(items: T[]): T[] => {
    for (const { type, place, lastLine } of items) if (type !== 'heading') lines.fill(TAKEN, place.line - 1, lastLine);
    return items;
  };
  take(marked);
  const prose = { ...page, lines };
  const isCode = (row: number): boolean =>
    pasted || INDENT.test(lines[row] ?? '') || OPENS_CODE.test(lines[row - 1] ?? '');
  const commands = take(findCommands(prose, isCode).map((snippet) => codeOf(snippet, 'sh')));
  const manifests = findManifests(prose, pasted).filter(({ line }) => isCode(line - 1));
  const code: Piece[] = [...commands, ...take(manifests.map((snippet) => codeOf(snippet, 'yaml')))];
  const inline = lines.flatMap((line, row): (Piece | Marker)[] => {
    // In a code span, an include or a directive is only mentioned.
    const text = line.replace(/(`{1,3})[^`]+\1/g, '');
    const span = { place: placeAt(page, row, Math.max(line.search(/\S/), 0)), lastLine: row + 1 };
    const include = includes.on(text);
    if (include) return [{ ...span, type: 'include', includes: [include] }];
    return text.includes('docprobe') ? [{ ...span, type: 'comment', text }] : [];
  });
  return { code, inline };
}

function codeOf(snippet: Snippet, language: string): CodeBlock {
  const lastLine = snippet.line + snippet.lines.length - 1;
  return { type: 'code', language, meta: '', snippet, place: placeAt(snippet, 0), lastLine };
}

/** Each command, with its continued lines and its heredoc. */
function findCommands(prose: Snippet, isCode: (row: number) => boolean): Snippet[] {
  const { lines } = prose;
  const found: Snippet[] = [];
  for (let row = 0; row < lines.length; row++) {
    const [start, first = ''] = [row, lines[row]];
    if (!COMMAND.test(first) || !isCode(row)) continue;
    const goesOn = (): boolean => (lines[row + 1] ?? TAKEN) !== TAKEN;
    while (lines[row]?.endsWith('\\') && goesOn()) row++;
    const delimiter = /<<-? ?["']?(\w+)/.exec(lines.slice(start, row + 1).join('\n'))?.[1];
    while (delimiter && lines[row]?.trim() !== delimiter && goesOn()) row++;
    const indent = new RegExp(String.raw`^[ \t]{0,${first.search(/\S/)}}`);
    found.push(stripPrefix(sliceLines(prose, start, row + 1), indent));
  }
  return found;
}
