import wrapAnsi from 'wrap-ansi';
import { disarm, plain } from '../text.js';
import type { Paint, Style } from './paint.js';
import { widthOf } from './width.js';

export interface Cell {
  text: string;
  /** Follows the text where there is room, and goes below it where there is not. */
  aside?: string;
  style?: Style;
}

/** A string is a title that spans the columns. */
export type TableRow = Cell[] | string;

const GAP = '  ';
const NARROWEST = 8;
/** Names and changes give way before the verdicts do, down to these widths. */
const SHORT_NAME = { least: 16, most: 30 };
const SHORT_CHANGE = 14;
const CHANGE_COLUMN = 3;

/** Cells wrap, and are never cut. */
export function drawTable(head: string[], body: TableRow[], width: number, paint: Paint): string[] {
  const heads = head.map((text): Cell => ({ text, style: 'bold' }));
  const widths = fitColumns([heads, ...body.filter((row) => typeof row !== 'string')], width);
  const rule = paint('dim', widths.map((size) => '─'.repeat(size)).join(GAP));
  const lines = body.flatMap((row, index) => {
    if (typeof row !== 'string') return drawRow(row, widths, paint);
    return [...(index > 0 ? [''] : []), ...wrap(plain(row), width).map((line) => paint('cyan', line))];
  });
  return [...drawRow(heads, widths, paint), rule, ...lines];
}

function inOneLine({ text, aside }: Cell): string {
  return plain(aside ? `${text} ${aside}` : text);
}

function fitColumns(rows: Cell[][], width: number): number[] {
  const widest = (column: number, textOf: (cell: Cell) => string): number =>
    rows.reduce((most, row) => Math.max(most, widthOf(textOf(row[column] ?? { text: '' }))), 0);
  const widths = (rows[0] ?? []).map((_, column) => Math.min(width, widest(column, inOneLine)));
  const excess = (): number => widths.reduce((sum, size) => sum + size + GAP.length, -GAP.length) - width;
  const names = widest(0, (cell) => plain(cell.text));
  const narrow = (column: number, floor: number): void => {
    const size = widths[column] ?? 0;
    if (size > floor && excess() > 0) widths[column] = Math.max(floor, size - excess());
  };
  narrow(CHANGE_COLUMN, SHORT_CHANGE);
  narrow(0, Math.max(SHORT_NAME.least, Math.min(names, SHORT_NAME.most)));
  while (excess() > 0 && Math.max(...widths) > NARROWEST) {
    const most = Math.max(...widths);
    widths[widths.lastIndexOf(most)] = most - 1;
  }
  return widths;
}

function drawRow(cells: Cell[], widths: number[], paint: Paint): string[] {
  const columns = cells.map((cell, column) => drawCell(cell, widths[column] ?? 0, paint));
  return Array.from({ length: Math.max(...columns.map((lines) => lines.length)) }, (_, index) =>
    columns
      .map((lines, column) => {
        const line = lines[index] ?? '';
        return line + ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(line)));
      })
      .join(GAP)
      .trimEnd(),
  );
}

function drawCell(cell: Cell, width: number, paint: Paint): string[] {
  const text = wrap(plain(cell.text), width).map((line) => paint(cell.style, line));
  if (!cell.aside) return text;
  if (widthOf(inOneLine(cell)) <= width) return [`${text.join(' ')} ${paint('dim', plain(cell.aside))}`];
  return [...text, ...wrap(plain(cell.aside), width - 2).map((line) => `  ${paint('dim', line)}`)];
}

/** Breaks between words, and inside one that is wider than the column, as Chinese sentences are. */
function wrap(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  // A break can put a workflow command at the start of a line, and disarming it takes one more column.
  const room = text.includes('::') ? width - 1 : width;
  return wrapAnsi(text, Math.max(room, 1), { hard: true }).split('\n').map(disarm);
}
