import { withPlainSpaces } from '../../reader/yaml/spaces.js';
import { DIALECTS } from '../dialects/dialects.js';

/** A line's start settles what it is, and the parser is slow on long lines. */
const WIDTH = 300;

/** A page as plain Markdown, to be parsed for its structure only. Each line starts where it did, and may be cut short. */
export function maskPage(lines: string[]): string[] {
  const body = bodyStart(lines);
  const whole = DIALECTS.reduce((page, dialect) => dialect.maskPage?.(page) ?? page, lines);
  return withLessProse(whole).map((line, row) => {
    if (row < body || line === '') return '';
    const masked = DIALECTS.reduce((text, dialect) => dialect.mask?.(text) ?? text, withPlainSpaces(line));
    if (masked.length <= WIDTH) return masked;
    return masked.slice(0, WIDTH) + (masked.includes('-->', WIDTH - 2) ? '-->' : '');
  });
}

/**
 * Parsing prose is most of the cost of a page. Of a run of unindented paragraphs only the ends can close or open anything,
 * so the one-line paragraphs between them are blanked.
 */
function withLessProse(lines: string[]): string[] {
  const isParagraph = lines.map(
    (line, row) => /^[A-Za-z][^>{}]*$/.test(line) && lines[row - 1] === '' && lines[row + 1] === '',
  );
  return lines.map((line, row) => (isParagraph[row - 2] && isParagraph[row] && isParagraph[row + 2] ? '' : line));
}

/** The row after the front matter. Text between two rules is none if it holds a fence or a manifest. */
function bodyStart(lines: string[]): number {
  const rule = /^(---|\+\+\+)\s*$/.exec(lines[0] ?? '')?.[1];
  const end = rule ? lines.findIndex((line, row) => row > 0 && line.trimEnd() === rule) + 1 : 0;
  return lines.slice(0, end).some((line) => /^(```|~~~|apiVersion:)/.test(line)) ? 0 : end;
}
