import { groupBy } from '../base/group.js';
import type { Finding, Report } from '../model/result/schema.js';
import { blockersOf, doubtsOf, oldErrorsOf, warningsOf, withQuote } from './findings.js';
import { entriesOf, type ShownRow } from './rows.js';
import { headlineOf, latestRun } from './summary.js';
import { clip, plain, plainLines } from './text.js';
import { whyBlocking } from './verdict.js';

type Level = 'error' | 'warning' | 'notice';

interface Mark {
  finding: Finding;
  /** Names the example, which the line alone may not. */
  remark: string;
}

/** GitHub's own limits, in characters. */
const LONGEST_TITLE = 255;
const LONGEST_MESSAGE = 4096;

/** Workflow commands. A comparison marks only what the change did, so old faults do not bury the new one. */
export function github(report: Report): string {
  const entries = entriesOf(report);
  const marks = (findingsOf: (entry: ShownRow) => Finding[], say: (entry: ShownRow) => string): Mark[] =>
    entries.flatMap((entry) => findingsOf(entry).map((finding) => ({ finding, remark: say(entry) })));
  const isRun = report.kind === 'run';
  const errors = marks(blockersOf, (entry) => `${entry.name} ${isRun ? 'fails' : `blocks: ${whyBlocking(entry)}`}`);
  const doubts = marks(doubtsOf, ({ name }) => `${name} is inconclusive`);
  const warnings = marks(
    ({ after }) => warningsOf(after),
    ({ name }) => `Found in ${name}`,
  );
  const known = marks(oldErrorsOf, ({ name }) => `${name} is a known failure`);
  const lines = [
    ...annotate('error', errors),
    ...annotate('warning', isRun ? [...doubts, ...warnings] : doubts),
    ...annotate('notice', isRun ? known : []),
    ...(latestRun(report).warnings ?? []).map((warning) => `::warning title=docprobe::${data(plain(warning))}`),
    `docprobe: ${headlineOf(report)}`,
  ];
  return `${lines.join('\n')}\n`;
}

function annotate(level: Level, marks: Mark[]): string[] {
  const places = groupBy(marks, ({ finding }) => `${plain(finding.file)}:${finding.line}`);
  return [...places.values()].flatMap((group) => commandOf(level, group));
}

/** One annotation for all that was found on one line. */
function commandOf(level: Level, marks: Mark[]): string[] {
  const first = marks[0]?.finding;
  if (!first) return [];
  const paragraphs = new Set([
    ...marks.map(({ finding }) => withQuote(finding)),
    ...marks.map(({ remark }) => `${plain(remark)}.`),
  ]);
  const message = clip(plainLines([...paragraphs].join('\n')).join('\n'), LONGEST_MESSAGE);
  const title = clip(plain(`docprobe: ${first.rule}`), LONGEST_TITLE);
  const place = `file=${property(plain(first.file))},line=${first.line},col=${first.column}`;
  return [`::${level} ${place},title=${property(title)}::${data(message)}`];
}

function data(text: string): string {
  return text.replace(/[%\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return text.replace(/[%:,]/g, encodeURIComponent);
}
