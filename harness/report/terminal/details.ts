// What follows the table. Messages and quotes are never wrapped, so that they can be searched for and copied.
import type { Finding, Report } from '../../result/schema.js';
import { blockersOf, doubtsOf, fixedErrorsOf, oldErrorsOf, placeOf, warningsOf } from '../findings.js';
import type { ShownRow } from '../rows.js';
import { plain, plainLines } from '../text.js';
import { probesOf, whyBlocking } from '../verdict.js';
import { drawFrame } from './frame.js';
import type { Paint, Style } from './paint.js';

/** Paragraphs, the most pressing first. */
export function drawDetails(report: Report, entries: ShownRow[], width: number, paint: Paint): string[][] {
  const briefly = (title: string, style: Style, findingsOf: (entry: ShownRow) => Finding[]): string[] => {
    // Examples that share a parent share its findings.
    const lines = new Set(entries.flatMap(findingsOf).map((finding) => `  ${drawLine(finding, paint)}`));
    return lines.size > 0 ? [paint(style, title), ...lines] : [];
  };
  return [
    ...entries.filter((entry) => entry.blocking).map((entry) => drawBlocker(report, entry, width, paint)),
    briefly(report.kind === 'run' ? 'Known failures' : 'Still failing', 'yellow', oldErrorsOf),
    briefly('Inconclusive', 'yellow', doubtsOf),
    briefly('Warnings', 'yellow', (entry) => warningsOf(entry.after)),
    briefly('Fixed. What was wrong before:', 'green', fixedErrorsOf),
    ...entries.filter((entry) => entry.probesDiffer).map((entry) => drawProbes(entry, paint)),
  ];
}

function drawLine(finding: Finding, paint: Paint): string {
  const rule = paint('dim', `(${plain(finding.rule)})`);
  return `${paint('cyan', plain(placeOf(finding)))} ${plain(finding.message)} ${rule}`;
}

function drawBlocker(report: Report, entry: ShownRow, width: number, paint: Paint): string[] {
  const why = report.kind === 'run' ? ' fails' : ` blocks: ${whyBlocking(entry)}`;
  const body = blockersOf(entry).flatMap((finding) => [
    drawLine(finding, paint),
    ...(finding.quote ? plainLines(finding.quote) : []).map(
      (line, index) => `${paint('dim', index === 0 ? 'The cluster said:' : ' ')} ${line}`,
    ),
    ...drawFrame(finding, width - 2, paint),
  ]);
  const title = `${paint('red', '✗')} ${paint('bold', plain(entry.name))}${paint('red', why)}`;
  return [title, ...body.map((line) => `  ${line}`)];
}

function drawProbes({ name, before, after }: ShownRow, paint: Paint): string[] {
  return [
    paint('yellow', `The probes differ for ${plain(name)}`),
    `  Before: ${plain(probesOf(before).join('; ')) || 'none'}`,
    `  After:  ${plain(probesOf(after).join('; ')) || 'none'}`,
  ];
}
