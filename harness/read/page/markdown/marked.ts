// What Markdown itself marks: fences, headings and comments.
import type { Code, Nodes } from 'mdast';
import { LIMITS } from '../../../model/source/limits.js';
import { type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
import { asShown } from '../dialects/dialects.js';
import type { CodeBlock, Marker, Span } from '../items.js';
import { maskPage } from './mask.js';
import { parseBlocks, tooDeep } from './tree.js';

export function findMarked(page: Snippet): (CodeBlock | Marker)[] {
  const masked = maskPage(page.lines);

  function* visit(node: Nodes, offset: number, depth: number): Generator<CodeBlock | Marker> {
    if (!node.position || node.type === 'paragraph') return;
    const { start, end } = node.position;
    const place = { file: page.file, line: offset + start.line, column: start.column };
    const span = { place, lastLine: offset + end.line };
    const line = page.lines[place.line - 1] ?? '';
    if (depth > LIMITS.markdownDepth) throw tooDeep(page.file, place.line);
    if (node.type === 'code') yield { ...span, ...fenceOf(node, page, masked, place.line) };
    else if (node.type === 'html') {
      const text = textOf(sliceLines(page, place.line - 1, span.lastLine)).replace(/\n(?:[ \t]{0,80}>)+/g, '\n');
      yield { ...span, type: 'comment', text };
    } else if (node.type === 'heading') {
      const words = node.children[0]?.position;
      // Several lines over a rule are prose or YAML, and an indented "# …" is a comment in code.
      if (words?.start.line !== words?.end.line || /^(?: {4}|\t)\s*#(?!#)/.test(line)) return;
      yield { ...span, type: 'heading', text: words ? line.slice(words.start.column - 1, words.end.column - 1) : '' };
    } else if ('children' in node) {
      for (const child of node.children) yield* visit(child, offset, depth + (node.type === 'list' ? 0 : 1));
    }
  }

  return [...parseBlocks(page.file, masked)].flatMap(({ node, offset }) => [...visit(node, offset, 0)]);
}

function fenceOf(node: Code, page: Snippet, masked: string[], line: number): Omit<CodeBlock, keyof Span> {
  const snippet: Snippet = { file: page.file, line: line + 1, lines: [], margins: [] };
  // The tree's text is masked, so it only tells how much of each line's start belongs to Markdown.
  for (const [index, kept] of (node.value === '' ? [] : node.value.split('\n')).entries()) {
    const [whole = '', original = ''] = [masked[line + index], page.lines[line + index]];
    // Markdown turns into spaces what an indent leaves of a tab.
    let spaces = 0;
    while (!whole.endsWith(kept.slice(spaces))) spaces++;
    const margin = whole.length - kept.length + spaces;
    snippet.lines.push(' '.repeat(spaces) + asShown(original.slice(margin)));
    snippet.margins.push(margin - spaces);
  }
  const meta = `${node.lang ?? ''} ${node.meta ?? ''}`;
  const language = /^(?:\{code(?:-block)?\}|\{)?\s*\.?(?:language-)?([\w+-]*)(?![\w=+-])/.exec(meta)?.[1] ?? '';
  return { type: 'code', language: language.toLowerCase(), meta, snippet };
}
