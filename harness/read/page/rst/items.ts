// reStructuredText, as Sphinx reads it. A block is whatever is indented under the line that opens it.
import { placeAt, type Snippet, sliceLines, stripPrefix, textOf } from '../../../model/source/snippet.js';
import type { Marker, Piece, Span } from '../items.js';
import { literalInclude } from './literal-include.js';

/** Up to where a line's text starts, past any list markers. */
const MARGIN = /^[ \t]*(?:(?:[-*+]|(?:#|\d{1,9})[.)]) +){0,3}/;
const DIRECTIVE = /^\.\. +([\w:-]{1,40}?) ?::(?: +(.*))?$/;
/** Any other explicit markup is a comment, but for targets, footnotes and substitutions. */
const COMMENT = /^\.\.(?: +(?![_[|\s])|$)/;
const OPTION = /^\s+:([\w-]{1,40}):(?: +(.*))?$/;
const UNDERLINE = /^([=\-~^"'`#*+.:_])\1{2,}$/;
const CODE_DIRECTIVES = ['code-block', 'code', 'sourcecode', 'code-tab', 'prompt'];

/** The code, includes, headings and comments of a page, in order. Other directives, such as tabs, are looked into. */
export function* rstItems(page: Snippet): Generator<Piece | Marker> {
  for (let row = 0; row < page.lines.length; row++) {
    const item = itemAt(page, row);
    if (!item) continue;
    yield item;
    row = item.lastLine - page.line;
  }
}

function itemAt(page: Snippet, row: number): Piece | Marker | undefined {
  const line = page.lines[row]?.trimEnd() ?? '';
  const column = MARGIN.exec(line)?.[0].length ?? 0;
  const text = line.slice(column);
  const place = placeAt(page, row, column);
  const indented = (): [Span, Snippet] => {
    const end = endOfIndent(page.lines, row, column);
    return [{ place, lastLine: page.line + end - 1 }, sliceLines(page, row + 1, end)];
  };

  const [, name, argument = ''] = DIRECTIVE.exec(text) ?? [];
  if (name === 'literalinclude' || name === 'include') {
    const [span, body] = indented();
    const options = optionsIn(body);
    const isPage = name === 'include' && !options.has('literal') && !options.has('code');
    return { ...span, type: 'include', includes: [{ ...literalInclude(argument, options), isPage }] };
  }
  if (name === 'parsed-literal') {
    const [span, body] = indented();
    return codeOf(span, { ...body, lines: body.lines.map((each) => each.replace(/\*\*(?=\S)([^*]+)\*\*/g, '$1')) }, '');
  }
  if (name) return CODE_DIRECTIVES.includes(name) ? codeOf(...indented(), argument) : undefined;
  if (COMMENT.test(text)) {
    const [span, body] = indented();
    return { ...span, type: 'comment', text: `<!-- ${text.slice(2)} ${textOf(body)} -->` };
  }
  if (text === '' || UNDERLINE.test(text)) return undefined;
  if (UNDERLINE.test(page.lines[row + 1]?.trimEnd() ?? ''))
    return { place, lastLine: place.line + 1, type: 'heading', text: line };
  if (!text.endsWith('::')) return undefined;
  // The paragraph introduces its literal block, so the block starts after it.
  const [span, body] = indented();
  return body.lines.length > 0 ? codeOf({ ...span, place: placeAt(page, row + 1) }, body, '') : undefined;
}

/** The row after the last one that is indented past `column`. */
function endOfIndent(lines: string[], start: number, column: number): number {
  let end = start + 1;
  for (let row = end; row < lines.length; row++) {
    const indent = lines[row]?.replace(/^\t+/, (tabs) => ' '.repeat(8 * tabs.length)).search(/\S/) ?? -1;
    if (indent > column) end = row + 1;
    else if (indent >= 0) break;
  }
  return end;
}

function optionsIn({ lines }: Snippet): Map<string, string> {
  const options = new Map<string, string>();
  for (const line of lines) {
    const [, name, value = ''] = OPTION.exec(line.trimEnd()) ?? [];
    if (!name) break;
    options.set(name, value);
  }
  return options;
}

function codeOf(span: Span, body: Snippet, argument: string): Piece {
  const options = optionsIn(body);
  const start = body.lines.findIndex((line, row) => row >= options.size && line.trim() !== '');
  const code = sliceLines(body, start < 0 ? body.lines.length : start);
  const margin = code.lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), 1000);
  const snippet = stripPrefix(code, new RegExp(String.raw`^[ \t]{0,${margin}}`));
  const language = argument.split(' ')[0]?.toLowerCase() ?? '';
  return { ...span, type: 'code', language, meta: options.get('caption') ?? '', snippet };
}
