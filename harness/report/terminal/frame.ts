import type { Finding } from '../../model/result/schema.js';
import { clip, plainLines } from '../text.js';
import type { Paint } from './paint.js';
import { widthOf } from './width.js';

const NARROWEST = 20;

/** The lines around a finding, with a caret under its column. */
export function drawFrame({ excerpt, line, column }: Finding, width: number, paint: Paint): string[] {
  if (!excerpt) return [];
  const digits = String(excerpt.line + excerpt.lines.length - 1).length;
  const room = Math.max(NARROWEST, width - digits - 5);
  return excerpt.lines.flatMap((source, index) => {
    const number = excerpt.line + index;
    const gutter = paint('dim', `${String(number).padStart(digits)} |`);
    if (number !== line) return [`  ${gutter} ${clip(shown(source), room)}`.trimEnd()];
    // A long line scrolls sideways, to keep the marked column in view.
    const at = Math.min(column - 1, source.length);
    const start = at > room - NARROWEST / 2 ? at - NARROWEST / 2 : 0;
    const lead = start > 0 ? '…' : '';
    const indent = ' '.repeat(widthOf(lead + shown(source.slice(start, at))));
    return [
      `${paint('red', '>')} ${gutter} ${clip(lead + shown(source.slice(start)), room)}`.trimEnd(),
      `  ${paint('dim', `${' '.repeat(digits)} |`)} ${indent}${paint('red', '^')}`,
    ];
  });
}

function shown(source: string): string {
  return plainLines(source).join(' ');
}
