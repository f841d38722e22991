import { diffArrays } from 'diff/lib/diff/array.js';
import type { Finding, Row } from '../../model/result/schema.js';
import { plainLines } from '../text.js';
import { type Html, h, verbatim } from './tag.js';

/** Diffing takes the square of this at worst. Past it, the example is shown as replaced whole. */
const MOST_EDITS = 1000;

export function drawExcerpt({ excerpt, line }: Finding): Html | undefined {
  if (!excerpt) return undefined;
  const lines = excerpt.lines.map((text, index) => {
    const number = excerpt.line + index;
    return number === line
      ? h`<mark data-gutter="${number}">${verbatim(text)}</mark>`
      : h`<span data-gutter="${number}">${verbatim(text)}</span>`;
  });
  return drawListing(lines);
}

/** The example's text: a diff where the two sides differ. */
export function drawSource({ before, after }: Row): Html | undefined {
  const text = (after ?? before)?.text;
  if (text === undefined) return undefined;
  if (before?.text === undefined || before.text === text) {
    return h`<h3>Example</h3>${drawListing(plainLines(text).map((line) => h`<span>${line}</span>`))}`;
  }
  const [old, now] = [plainLines(before.text), plainLines(text)];
  const changes = diffArrays(old, now, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  const lines = changes.flatMap(({ value, added, removed }) =>
    value.map((line) => {
      if (added) return h`<ins data-gutter="+">${line}</ins>`;
      return removed ? h`<del data-gutter="−">${line}</del>` : h`<span>${line}</span>`;
    }),
  );
  return h`<h3>What changed</h3>${drawListing(lines)}`;
}

// Long lines wrap, so nothing scrolls sideways, which would need a tab stop of its own.
function drawListing(lines: Html[]): Html {
  return h`<pre class="listing">${lines}</pre>`;
}
