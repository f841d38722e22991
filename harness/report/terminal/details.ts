// What follows the table. Messages and quotes are never wrapped, so that they can be searched for and copied.
import type { Finding, Report } from '../../model/result/schema.js';
import { blockersOf, doubtsOf, fixedErrorsOf, oldErrorsOf, placeOf, warningsOf, withoutRepeats } from '../findings.js';
import type { ShownRow } from '../rows.js';
import { count, plain, plainLines } from '../text.js';
import { probesOf, whyBlocking } from '../verdict.js';
import { drawFrame } from './frame.js';
import type { Paint, Style } from './paint.js';

/** The rules whose message has all that the server's own words say. */
const PLAIN_RULES = ['unknown-field', 'wrong-type', 'invalid-field'];

/** Paragraphs, the most pressing first. With `isBrief`, a failure gets only its marked line. */
export function drawDetails(
  report: Report,
  entries: ShownRow[],
  width: number,
  paint: Paint,
  isBrief: boolean,
): string[][] {
  const briefly = (title: string, style: Style, findingsOf: (entry: ShownRow) => Finding[]): string[] => {
    const lines = withoutRepeats(entries, findingsOf).flatMap(([, findings]) =>
      findings.map((finding) => `  ${drawLine(finding, paint)}`),
    );
    return lines.length > 0 ? [paint(style, title), ...lines] : [];
  };
  const blockers = withoutRepeats(entries, blockersOf);
  const repeats = entries.filter(({ blocking }) => blocking).length - blockers.length;
  return [
    ...blockers.map(([entry, findings]) =>
      drawBlocker(report, entry, isBrief ? findings.map(shortened) : findings, width, paint),
    ),
    repeats > 0
      ? [
          paint(
            'dim',
            `${count(repeats, 'more example')} ${repeats === 1 ? 'has' : 'have'} a fault that is shown above.`,
          ),
        ]
      : [],
    briefly(report.kind === 'run' ? 'Known failures' : 'Still failing', 'yellow', oldErrorsOf),
    briefly('Inconclusive', 'yellow', doubtsOf),
    briefly('Warnings', 'yellow', (entry) => warningsOf(entry.after)),
    briefly('Fixed. What was wrong before:', 'green', fixedErrorsOf),
    ...entries.filter((entry) => entry.probesDiffer).map((entry) => drawProbes(entry, paint)),
  ];
}

function shortened({ excerpt, quote, ...finding }: Finding): Finding {
  const marked = excerpt?.lines[finding.line - excerpt.line];
  return {
    ...finding,
    quote: PLAIN_RULES.includes(finding.rule) ? undefined : quote,
    excerpt: marked === undefined ? undefined : { line: finding.line, lines: [marked] },
  };
}

function drawLine(finding: Finding, paint: Paint): string {
  const rule = paint('dim', `(${plain(finding.rule)})`);
  return `${paint('cyan', plain(placeOf(finding)))} ${plain(finding.message)} ${rule}`;
}

function drawBlocker(report: Report, entry: ShownRow, findings: Finding[], width: number, paint: Paint): string[] {
  const why = report.kind === 'run' ? ' fails' : ` blocks: ${whyBlocking(entry)}`;
  const body = findings.flatMap((finding) => [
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
