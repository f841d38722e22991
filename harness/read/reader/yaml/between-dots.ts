// YAML that does not parse as a whole, since dots stand for some of its levels, is parsed a part at a time.

import type { Snippet } from '../../../model/source/snippet.js';
import { sliceLines, textOf } from '../../../model/source/snippet.js';
import { isDotsLine } from './marks.js';
import { parseYaml, YamlProblem } from './parse.js';

const KEY = /^\s*(?:- +)?["']?[\w./-]+["']?:(?:\s|$)/;

/** The first problem that no missing line could mend. `lines` are the snippet's own, with the marks blanked. */
export function problemBetweenDots(
  snippet: Snippet,
  lines: string[],
): { part: Snippet; problem: YamlProblem } | undefined {
  // Only the server sets a time of creation, so such a block is abridged output, which nobody sends.
  if (lines.some((line) => /^\s*creationTimestamp: "?\d/.test(line))) return undefined;
  // Dots may stand for the end of a bracket or of a quote.
  if (snippet.lines.some((line) => /[[{,]\s*$/.test(line) || (/\.{3}|…/.test(line) && !isDotsLine(line))))
    return undefined;
  const starts: number[] = [];
  let first: string | undefined;
  for (const [row, line] of lines.entries()) {
    if (isDotsLine(snippet.lines[row] ?? '')) first = undefined;
    if (/^\s*(?:#|$)/.test(line)) continue;
    const [indent, margin] = [line.search(/\S/), first?.search(/\S/) ?? Number.POSITIVE_INFINITY];
    const endsList = indent === margin && first?.trimStart().startsWith('- ') && !line.trimStart().startsWith('- ');
    if (indent >= margin && !endsList) continue;
    starts.push(row);
    first = line;
  }
  for (const [index, start] of starts.entries()) {
    const part = sliceLines({ ...snippet, lines }, start, starts[index + 1]);
    try {
      if (KEY.test(part.lines[0] ?? '')) parseYaml(textOf(part));
    } catch (problem) {
      if (!(problem instanceof YamlProblem)) throw problem;
      if (problem.type === 'syntax') return { part, problem };
    }
  }
  return undefined;
}
