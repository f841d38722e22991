// AsciiDoc, by Asciidoctor's own parser. It is given no directive to follow, so it reads no file.
import { createRequire } from 'node:module';
import type { AbstractBlock, Asciidoctor, Block } from '@asciidoctor/core';
import type { Snippet } from '../../../model/source/snippet.js';
import { placeAt, sliceLines } from '../../../model/source/snippet.js';
import type { Marker, Piece, Span } from '../items.js';
import { Attributes } from './attributes.js';
import { INCLUDE, includeIn } from './include.js';

/** Every branch is read, since each is shown on some site. */
const CONDITIONAL = /^(?:ifn?def|ifeval|endif)::/;
const CALLOUTS = /(?: *(?:#|\/\/))?(?: *<(?:\d{1,2}|\.)>)+ *$/;
const DELIMITER = /^(?:-{4,}|\.{4,}|```.*|--)$/;

let asciidoctor: Asciidoctor | undefined;

/** It takes a third of a second to load, and few sites need it. */
function parser(): Asciidoctor {
  if (!asciidoctor) {
    asciidoctor = createRequire(import.meta.url)('@asciidoctor/core')() as Asciidoctor;
    asciidoctor.LoggerManager.setLogger(asciidoctor.NullLogger.create());
  }
  return asciidoctor;
}

export function asciiDocItems(page: Snippet): (Piece | Marker)[] {
  const masked = page.lines.map((line) => (CONDITIONAL.test(line) ? '//' : line.replace(/^include::/, '// include ')));
  const document = parser().load(masked.join('\n'), { sourcemap: true, safe: 'secure' });
  const attributes = new Attributes(page.lines);
  const spanAt = (row: number, lastLine = row + 1): Span => ({ place: placeAt(page, row), lastLine });

  const blocks = document.findBy((block: AbstractBlock) =>
    ['section', 'listing', 'literal'].includes(block.getContext()),
  );
  const items = blocks.flatMap((block): (Piece | Marker)[] => {
    const row = (block.getLineNumber() ?? 1) - 1;
    if (block.getContext() === 'section')
      return [{ ...spanAt(row), type: 'heading', text: page.lines[row]?.replace(/^[=#]+ */, '') ?? '' }];
    const start = row + Number(DELIMITER.test(page.lines[row]?.trimEnd() ?? ''));
    const body = sliceLines(page, start, start + (block as Block).getSourceLines().length);
    const span = spanAt(row, start + body.lines.length + (start - row));
    const expands = block.getSubstitutions().includes('attributes');
    const lines = withOneBranch(body.lines).map((line) => {
      const shown = line.replace(CALLOUTS, '');
      const plain = block.getSubstitutions().includes('quotes') ? withoutQuotes(shown) : shown;
      return expands ? attributes.expand(plain, row) : plain;
    });
    const includes = lines.filter((line) => line.trim() && line !== '---').map(includeIn);
    if (includes.length > 0 && includes.every((each) => each !== undefined))
      return [{ ...span, type: 'include', includes }];
    // An include among other lines is a gap.
    const snippet = { ...body, lines: lines.map((line) => (INCLUDE.test(line) ? '...' : line)) };
    const language = String(block.getAttribute('language') ?? '').toLowerCase();
    return [
      {
        ...span,
        type: 'code',
        language,
        meta:
          page.lines
            .slice(Math.max(row - 2, 0), row)
            .find((line) => /^\.\w/.test(line))
            ?.slice(1) ?? '',
        snippet,
      },
    ];
  });
  const comments = page.lines.flatMap((line, row): Marker[] =>
    /^\/\/ *docprobe/.test(line) ? [{ ...spanAt(row), type: 'comment', text: `<!-- ${line.slice(2)} -->` }] : [],
  );
  return [...items, ...comments].sort((a, b) => a.place.line - b.place.line);
}

/** No site shows both the `ifdef` and the `ifndef` of one attribute, so only the first is kept. */
function withOneBranch(lines: string[]): string[] {
  const tests = new Map<string, string>();
  let isHidden = false;
  return lines.map((line) => {
    const [, test, name = ''] = /^(ifn?def)::(.*)\[\]/.exec(line) ?? [];
    if (test && !tests.has(name)) tests.set(name, test);
    if (CONDITIONAL.test(line)) isHidden = test !== undefined && tests.get(name) !== test;
    return isHidden || CONDITIONAL.test(line) ? '' : line;
  });
}

/** In a block with inline markup, italics mark what the reader is to replace. */
const withoutQuotes = (line: string): string =>
  line
    .replace(/(?<!\w)_{1,2}<?([^\s_<>][^<>]{0,80}?)>?_{1,2}(?!\w)/g, '<$1>')
    .replace(/(?<![\w*])\*{1,2}([^\s*][^*]{0,200}?)\*{1,2}(?![\w*])/g, '$1');
